package popcorn.pir.seal;

import static popcorn.pir.seal.SealException.check;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import popcorn.pir.ring.Pages;
import popcorn.pir.simd.NativeMemory;

/** Makes SEAL objects, and frees them all when it is closed. Not safe for concurrent use. */
final class Scope implements AutoCloseable {
    private static final byte UNCOMPRESSED = 0;

    private final SealContext seal;
    private final SealC api;
    private final Deque<Runnable> destructors = new ArrayDeque<>();

    private boolean closed;

    Scope(SealContext seal) {
        this.seal = seal;
        this.api = seal.api;
    }

    /** For work with this scope's objects. SEAL would take a freed one for a live one, and bring the JVM down. */
    Scope nested() {
        if (closed) {
            throw new IllegalStateException("these SEAL objects have been freed");
        }
        return new Scope(seal);
    }

    Pointer own(ToIntFunction<PointerByReference> constructor, Consumer<Pointer> destructor) {
        Pointer object = SealContext.create(constructor);
        destructors.push(() -> destructor.accept(object));
        return object;
    }

    NativeMemory own(NativeMemory memory) {
        destructors.push(memory::close);
        return memory;
    }

    Pointer ciphertext() {
        return own(out -> api.Ciphertext_Create1(null, out), api::Ciphertext_Destroy);
    }

    Pointer plaintext(long... coefficients) {
        Pointer plaintext = own(out -> api.Plaintext_Create1(null, out), api::Plaintext_Destroy);
        if (coefficients.length > 0) {
            check(api.Plaintext_Set4(plaintext, coefficients.length, coefficients));
        }
        return plaintext;
    }

    /** The plaintext {@code coefficient} x^{@code power}. */
    Pointer monomial(long coefficient, int power) {
        long[] coefficients = new long[power + 1];
        coefficients[power] = coefficient;
        return plaintext(coefficients);
    }

    /** Takes only what {@link WireForm#toSeal} made. */
    Pointer loadCiphertext(byte[] saved) {
        Pointer ciphertext = ciphertext();
        load(ciphertext, saved);
        return ciphertext;
    }

    void load(Pointer ciphertext, byte[] saved) {
        check(api.Ciphertext_Load(ciphertext, seal.context, saved, saved.length, new long[1]));
    }

    /** All {@link Pages#DEGREE} of them. SEAL drops trailing zeros, and saves the rest last. */
    long[] coefficientsOf(Pointer plaintext) {
        long[] count = new long[1];
        check(api.Plaintext_CoeffCount(plaintext, count));
        long[] size = new long[1];
        check(api.Plaintext_SaveSize(plaintext, UNCOMPRESSED, size));
        byte[] saved = new byte[(int) size[0]];
        check(api.Plaintext_Save(plaintext, saved, saved.length, UNCOMPRESSED, size));
        long[] coefficients = new long[Pages.DEGREE];
        WireForm.littleEndian(saved)
                .position((int) (size[0] - count[0] * Long.BYTES))
                .asLongBuffer()
                .get(coefficients, 0, (int) count[0]);
        return coefficients;
    }

    /** Takes only what {@link WireForm#toSeal} made. */
    Pointer loadGaloisKeys(byte[] saved) {
        Pointer keys = own(api::KSwitchKeys_Create1, api::KSwitchKeys_Destroy);
        check(api.KSwitchKeys_Load(keys, seal.context, saved, saved.length, new long[1]));
        return keys;
    }

    byte[] saveCiphertext(Pointer ciphertext) {
        long[] size = new long[1];
        check(api.Ciphertext_SaveSize(ciphertext, UNCOMPRESSED, size));
        byte[] saved = new byte[(int) size[0]];
        check(api.Ciphertext_Save(ciphertext, saved, saved.length, UNCOMPRESSED, size));
        return size[0] == saved.length ? saved : Arrays.copyOf(saved, (int) size[0]);
    }

    byte[] saveGaloisKeys(Pointer keys) {
        long[] size = new long[1];
        check(api.KSwitchKeys_SaveSize(keys, UNCOMPRESSED, size));
        byte[] saved = new byte[(int) size[0]];
        check(api.KSwitchKeys_Save(keys, saved, saved.length, UNCOMPRESSED, size));
        return Arrays.copyOf(saved, (int) size[0]);
    }

    @Override
    public void close() {
        closed = true;
        while (!destructors.isEmpty()) {
            destructors.pop().run();
        }
    }
}
