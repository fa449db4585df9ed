package popcorn.pir.seal;

import static popcorn.pir.seal.SealException.check;

import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import popcorn.pir.PirQuery;
import popcorn.pir.ring.Pages;

/** Has SEAL expand a query into its selectors. Going depth first keeps a few ciphertexts alive, not one for each. */
final class Expansion {
    private final SealContext seal;
    private final QueryShape shape;
    private final Scope scope;
    private final Consumer<long[][]> selectors;
    private final List<Level> levels = new ArrayList<>();
    private final long[][] fractions = new long[2][Pages.DEGREE];
    private int given;

    /** Room for one level's work, and the plaintext that divides by x^(2^level). */
    private record Level(Pointer mirrored, Pointer half, Pointer shift) {}

    private Expansion(SealContext seal, QueryShape shape, Scope scope, Consumer<long[][]> selectors) {
        this.seal = seal;
        this.shape = shape;
        this.scope = scope;
        this.selectors = selectors;
        for (int level = 0; level < shape.levels(); level++) {
            levels.add(
                    new Level(scope.ciphertext(), scope.ciphertext(), scope.monomial(1, Pages.DEGREE - (1 << level))));
        }
    }

    /**
     * Hands over each selector in order, as {@link Selectors#set} takes it. The arrays are used again.
     *
     * @throws IllegalArgumentException if the query is malformed, before SEAL has seen any of it
     */
    static void run(SealContext seal, QueryShape shape, PirQuery query, Consumer<long[][]> selectors) {
        byte[] bytes = query.bytes();
        shape.check(bytes);
        ByteBuffer ciphertexts = WireForm.littleEndian(bytes);
        ByteBuffer keys = WireForm.littleEndian(bytes).position(shape.ciphertexts() * seal.queryForm.wireBytes());
        try (var scope = new Scope(seal)) {
            var expansion = new Expansion(seal, shape, scope, selectors);
            Pointer galoisKeys =
                    scope.loadGaloisKeys(seal.galoisForm(shape.levels()).toSeal(keys));
            Pointer ciphertext = scope.ciphertext();
            for (int i = 0; i < shape.ciphertexts(); i++) {
                scope.load(ciphertext, seal.queryForm.toSeal(ciphertexts));
                expansion.expand(ciphertext, 0, galoisKeys);
            }
        }
    }

    private void expand(Pointer ciphertext, int depth, Pointer keys) {
        if (depth == shape.levels()) {
            seal.selectorForm.toFractions(scope.saveCiphertext(ciphertext), fractions);
            given++;
            selectors.accept(fractions);
            return;
        }
        SealC api = seal.api;
        Level level = levels.get(depth);
        check(api.Evaluator_ApplyGalois(
                seal.evaluator, ciphertext, QueryShape.galoisElement(depth), keys, level.mirrored, null));
        check(api.Evaluator_Add(seal.evaluator, ciphertext, level.mirrored, level.half));
        expand(level.half, depth + 1, keys);
        if (given < shape.selectors()) {
            // x^N is -1, so the shift also negates; subtracting this way round undoes that.
            check(api.Evaluator_Sub(seal.evaluator, level.mirrored, ciphertext, level.half));
            check(api.Evaluator_MultiplyPlain(seal.evaluator, level.half, level.shift, level.half, null));
            expand(level.half, depth + 1, keys);
        }
    }
}
