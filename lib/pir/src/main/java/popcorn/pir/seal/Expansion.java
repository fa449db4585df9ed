package popcorn.pir.seal;

import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import popcorn.pir.PirQuery;
import popcorn.pir.ring.Pages;
import popcorn.pir.simd.NativeKernel;

/** Expands a query into its selectors. Going depth first keeps a few ciphertexts alive, not one for each. */
final class Expansion {
    private final QueryShape shape;
    private final Splitter splitter;
    private final Consumer<long[][]> selectors;
    private final long[][] fractions = new long[2][Pages.DEGREE];
    private int given;

    interface SplitterFactory {
        Splitter under(Scope scope, Pointer galoisKeys);
    }

    private Expansion(QueryShape shape, Splitter splitter, Consumer<long[][]> selectors) {
        this.shape = shape;
        this.splitter = splitter;
        this.selectors = selectors;
    }

    /**
     * Hands over each selector in order, as {@link Selectors#set} takes it. The arrays are used again.
     *
     * @throws IllegalArgumentException if the query is malformed, before SEAL has seen any of it
     */
    static void run(SealContext seal, QueryShape shape, PirQuery query, Consumer<long[][]> selectors) {
        run(seal, shape, query, selectors, (scope, keys) -> switch (NativeKernel.get()) {
            case NativeKernel.Loaded kernel ->
                new NativeSplitter(kernel, kernel.bestLanes(), seal, scope, keys, shape.levels());
            case NativeKernel.Absent absent -> new SealSplitter(seal, scope, keys, shape.levels());
        });
    }

    static void run(
            SealContext seal,
            QueryShape shape,
            PirQuery query,
            Consumer<long[][]> selectors,
            SplitterFactory splitters) {
        byte[] bytes = query.bytes();
        shape.check(bytes);
        ByteBuffer ciphertexts = WireForm.littleEndian(bytes);
        ByteBuffer keys = WireForm.littleEndian(bytes).position(shape.ciphertexts() * seal.queryForm.wireBytes());
        try (var scope = new Scope(seal)) {
            Splitter splitter = splitters.under(
                    scope, scope.loadGaloisKeys(seal.galoisForm(shape.levels()).toSeal(keys)));
            var expansion = new Expansion(shape, splitter, selectors);
            Pointer ciphertext = scope.ciphertext();
            for (int i = 0; i < shape.ciphertexts(); i++) {
                scope.load(ciphertext, seal.queryForm.toSeal(ciphertexts));
                splitter.start(ciphertext);
                expansion.expand(0, 0);
            }
        }
    }

    private void expand(int slot, int level) {
        if (given == shape.selectors()) {
            return;
        }
        if (level == shape.levels()) {
            Fractions.read(splitter.residues(slot), fractions);
            given++;
            selectors.accept(fractions);
            return;
        }
        splitter.split(slot, level);
        expand(Splitter.evenSlot(level), level + 1);
        expand(Splitter.oddSlot(level), level + 1);
    }
}
