package popcorn.engine.pass;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import popcorn.core.crypto.SealFinder;
import popcorn.core.layout.Layout;
import popcorn.engine.session.Selection;
import popcorn.engine.storage.ReplySink;
import popcorn.engine.storage.StoredStripe;
import popcorn.pir.batch.BatchCode;
import popcorn.pir.ring.Fourier;
import popcorn.pir.ring.Pages;
import popcorn.pir.seal.ReplyPage;
import popcorn.pir.seal.SealContext;
import popcorn.pir.seal.SealTable;
import popcorn.pir.seal.Selectors;

/** The encrypted queries of one pass. Those over the same rows share each page's transform. */
public final class HomomorphicProduct implements StripeProduct {
    private static boolean tried;

    private final Layout layout;
    private final List<Selection.Bucket> buckets;

    /** The queries' numbers, by the rows that they range over. */
    private final Collection<List<Integer>> groups;

    private record Rows(BatchCode code, int bucket) {}

    public HomomorphicProduct(Layout layout, List<Selection> selections) {
        this.layout = layout;
        buckets = selections.stream().map(Selection.Bucket.class::cast).toList();
        groups = IntStream.range(0, buckets.size())
                .boxed()
                .collect(Collectors.groupingBy(query -> new Rows(
                        buckets.get(query).expanded().scheme().code(),
                        buckets.get(query).number())))
                .values();
    }

    static synchronized void tryKernel() {
        if (!tried) {
            SealContext seal = SealFinder.get();
            SealTable.selfTest(seal);
            System.Logger log = System.getLogger(HomomorphicProduct.class.getName());
            log.log(
                    System.Logger.Level.INFO,
                    "SEAL %s; homomorphic kernel: %s"
                            .formatted(seal.version(), Fourier.best().description()));

            tried = true;
        }
    }

    @Override
    public void multiply(int stripe, StoredStripe rows, Scratch scratch, List<? extends ReplySink> replies)
            throws IOException {
        multiply(stripe, rows.verifiedPages(), scratch, replies);
    }

    /** A query is expanded here, on a thread that computes, by the first stripe to need it. */
    public void multiply(int stripe, Pages rows, Scratch scratch, List<? extends ReplySink> replies)
            throws IOException {
        int firstPage = stripe * layout.stripeTiles() / Layout.PAGE_TILES;
        byte[] piece = new byte[ReplyPage.BYTES];
        // Each stripe begins with another query, so that cores do not all wait for one expansion.
        for (int i = 0; i < buckets.size(); i++) {
            Selection.Bucket bucket = buckets.get((stripe + i) % buckets.size());
            Selectors unused = bucket.expanded().selectors(bucket.number(), scratch.ring());
        }
        try {
            for (List<Integer> group : groups) {
                Selection.Bucket bucket = buckets.get(group.getFirst());
                Selectors.select(
                        group.stream()
                                .map(query -> buckets.get(query).expanded().selectors(bucket.number(), scratch.ring()))
                                .toList(),
                        bucket.expanded().scheme().rowsOf(bucket.number(), rows),
                        Math.ceilDiv(layout.tilesIn(stripe), Layout.PAGE_TILES),
                        scratch.ring(),
                        (query, page, encrypted) -> {
                            encrypted.pack(piece, 0);
                            write(replies.get(group.get(query)), (firstPage + page) * piece.length, piece);
                        });
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private static void write(ReplySink reply, int offset, byte[] piece) {
        try {
            reply.write(offset, ByteBuffer.wrap(piece));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
