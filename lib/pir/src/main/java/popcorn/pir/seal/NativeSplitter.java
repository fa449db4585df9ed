package popcorn.pir.seal;

import com.sun.jna.Pointer;
import java.nio.LongBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import popcorn.pir.ring.Pages;
import popcorn.pir.simd.Exports;
import popcorn.pir.simd.NativeKernel;
import popcorn.pir.simd.NativeMemory;

/** Splits with the native kernel, to the same bits as SEAL. SEAL still grows the keys from their seeds, and checks them. */
final class NativeSplitter implements Splitter {
    // As expansion.c lays them out.
    private static final int POLYNOMIAL_BYTES = Pages.DEGREE * Long.BYTES;
    private static final int CIPHERTEXT_BYTES = 4 * POLYNOMIAL_BYTES;
    private static final int DIGITS = 2;
    private static final int KEY_BYTES = DIGITS * 6 * POLYNOMIAL_BYTES;
    private static final int SCRATCH_BYTES = 9 * POLYNOMIAL_BYTES;

    /** By lanes, the address of the tables for our primes. They last as long as the process. */
    private static final Map<Integer, Long> RINGS = new ConcurrentHashMap<>();

    private final SealContext seal;
    private final Scope scope;
    private final Exports exports;
    private final int lanes;
    private final long ring;
    private final NativeMemory keys;
    private final NativeMemory slots;
    private final NativeMemory scratch;

    /** Its memory is freed with the scope. */
    NativeSplitter(
            NativeKernel.Loaded kernel, int lanes, SealContext seal, Scope scope, Pointer galoisKeys, int levels) {
        if (!kernel.lanes().contains(lanes) || levels > QueryShape.MAX_LEVELS) {
            throw new IllegalArgumentException(
                    "the native kernel cannot do %d levels in %d lanes here".formatted(levels, lanes));
        }
        this.seal = seal;
        this.scope = scope;
        this.lanes = lanes;
        exports = kernel.exports();
        ring = RINGS.computeIfAbsent(lanes, this::newRing);
        keys = scope.own(new NativeMemory(kernel, (long) levels * KEY_BYTES));
        slots = scope.own(new NativeMemory(kernel, (long) Splitter.evenSlot(levels) * CIPHERTEXT_BYTES));
        scratch = scope.own(new NativeMemory(kernel, SCRATCH_BYTES));

        byte[] saved = scope.saveGaloisKeys(galoisKeys);
        WireForm form = WireForm.ofGaloisKeys(saved, false);
        for (int level = 0; level < levels; level++) {
            LongBuffer key = keys.view((long) level * KEY_BYTES, KEY_BYTES).asLongBuffer();
            for (int digit = 0; digit < DIGITS; digit++) {
                // SEAL orders keys by their element, which falls as the level rises.
                key.put(form.residues(saved, (levels - 1 - level) * DIGITS + digit));
            }
            exports.popcorn_prepare_key(lanes, keyOf(level), scratch.address());
        }
    }

    private long newRing(int width) {
        List<Long> primes = SealContext.PRIMES;
        long address = exports.popcorn_ring(width, primes.get(0), primes.get(1), primes.get(2));
        if (address == 0) {
            throw new IllegalStateException("the system has no memory to spare");
        }
        return address;
    }

    private long keyOf(int level) {
        return keys.address((long) level * KEY_BYTES, KEY_BYTES);
    }

    @Override
    public void start(Pointer ciphertext) {
        residues(0).put(seal.selectorForm.residues(scope.saveCiphertext(ciphertext), 0));
    }

    @Override
    public void split(int slot, int level) {
        int even = Splitter.evenSlot(level);
        exports.popcorn_split(
                lanes,
                ring,
                keyOf(level),
                level,
                slots.address((long) Objects.checkIndex(slot, even) * CIPHERTEXT_BYTES, CIPHERTEXT_BYTES),
                slots.address((long) even * CIPHERTEXT_BYTES, 2L * CIPHERTEXT_BYTES),
                scratch.address());
    }

    @Override
    public LongBuffer residues(int slot) {
        return slots.view((long) slot * CIPHERTEXT_BYTES, CIPHERTEXT_BYTES).asLongBuffer();
    }
}
