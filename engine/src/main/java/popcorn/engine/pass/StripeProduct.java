package popcorn.engine.pass;

import java.io.IOException;
import java.util.List;
import popcorn.core.layout.Layout;
import popcorn.engine.kernel.Batch;
import popcorn.engine.kernel.Kernel;
import popcorn.engine.session.Selection;
import popcorn.engine.storage.ReplySink;
import popcorn.engine.storage.StoredStripe;

/** The queries of one pass, ready to be multiplied by each stripe of a slice. Safe for concurrent use. */
sealed interface StripeProduct extends AutoCloseable permits StripeProduct.Xor, HomomorphicProduct {
    /** Writes each query's piece of its reply, and throws if the stripe was not what was packed. */
    void multiply(int stripe, StoredStripe rows, Scratch scratch, List<? extends ReplySink> replies) throws IOException;

    /** Once no stripe is being multiplied. */
    @Override
    default void close() {}

    /** Loads, tunes or tries the layout's kernel, the first time, before anyone is served. */
    static void prepareKernel(Layout layout) {
        switch (layout.pirKind()) {
            case XOR -> {
                Kernel unused = Kernel.best();
            }
            case HOMOMORPHIC -> HomomorphicProduct.tryKernel();
        }
    }

    static StripeProduct of(Layout layout, List<Selection> selections) {
        return switch (layout.pirKind()) {
            case XOR ->
                new Xor(
                        layout,
                        Kernel.best()
                                .prepare(
                                        selections.stream()
                                                .map(share -> share.query().bytes())
                                                .toList(),
                                        layout));
            case HOMOMORPHIC -> new HomomorphicProduct(layout, selections);
        };
    }

    record Xor(Layout layout, Batch batch) implements StripeProduct {
        @Override
        public void multiply(int stripe, StoredStripe rows, Scratch scratch, List<? extends ReplySink> replies)
                throws IOException {
            int offset = stripe * layout.stripeTiles() * Layout.TILE_BYTES;
            batch.multiply(
                    rows.rows(),
                    scratch.xor(),
                    (query, at, piece) -> replies.get(query).write(offset + at, piece));
            rows.verify();
        }

        @Override
        public void close() {
            batch.close();
        }
    }
}
