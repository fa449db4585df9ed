package popcorn.pir.seal;

import static popcorn.pir.seal.SealException.check;

import com.sun.jna.Pointer;
import java.nio.LongBuffer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.pir.ring.Pages;

/** Has SEAL split, where there is no native kernel. The tests hold {@link NativeSplitter} to it. */
final class SealSplitter implements Splitter {
    private final SealContext seal;
    private final Scope scope;
    private final Pointer keys;
    private final Pointer[] slots;

    /** For each level, the plaintext that divides by x^(2^level). */
    private final Pointer[] shifts;

    SealSplitter(SealContext seal, Scope scope, Pointer keys, int levels) {
        this.seal = seal;
        this.scope = scope;
        this.keys = keys;
        slots = Stream.generate(scope::ciphertext)
                .limit(Splitter.evenSlot(levels))
                .toArray(Pointer[]::new);
        shifts = IntStream.range(0, levels)
                .mapToObj(level -> scope.monomial(1, Pages.DEGREE - (1 << level)))
                .toArray(Pointer[]::new);
    }

    @Override
    public void start(Pointer ciphertext) {
        slots[0] = ciphertext;
    }

    @Override
    public void split(int slot, int level) {
        SealC api = seal.api;
        Pointer even = slots[Splitter.evenSlot(level)];
        Pointer odd = slots[Splitter.oddSlot(level)];
        check(api.Evaluator_ApplyGalois(seal.evaluator, slots[slot], QueryShape.galoisElement(level), keys, odd, null));
        check(api.Evaluator_Add(seal.evaluator, slots[slot], odd, even));
        // x^N is -1, so the shift also negates; subtracting this way round undoes that.
        check(api.Evaluator_Sub(seal.evaluator, odd, slots[slot], odd));
        check(api.Evaluator_MultiplyPlain(seal.evaluator, odd, shifts[level], odd, null));
    }

    @Override
    public LongBuffer residues(int slot) {
        return seal.selectorForm.residues(scope.saveCiphertext(slots[slot]), 0);
    }
}
