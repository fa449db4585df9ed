package popcorn.pir.seal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import popcorn.pir.ring.Pages;

/**
 * One page, encrypted, as it travels: a ciphertext switched to a power-of-two modulus, with the low bits dropped that
 * decryption can do without. Every string of this length is one, so no reply can be out of range.
 *
 * <p>Coefficients here are fractions of the modulus, in units of 2^-32. The body is SEAL's c0, and the mask its c1.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record ReplyPage(int[] body, int[] mask) {
    static final int BODY_BITS = 18;
    static final int MASK_BITS = 26;

    public static final int BYTES = Pages.DEGREE * (BODY_BITS + MASK_BITS) / Byte.SIZE;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    ReplyPage() {
        this(new int[Pages.DEGREE], new int[Pages.DEGREE]);
    }

    static ReplyPage unpack(byte[] wire, int at) {
        var page = new ReplyPage();
        unpack(wire, unpack(wire, at, BODY_BITS, page.body), MASK_BITS, page.mask);
        return page;
    }

    private static int unpack(byte[] wire, int at, int bits, int[] coefficients) {
        long pending = 0;
        int count = 0;
        for (int i = 0; i < coefficients.length; i++) {
            for (; count < bits; count += Byte.SIZE) {
                pending |= Byte.toUnsignedLong(wire[at++]) << count;
            }
            coefficients[i] = (int) pending << (Integer.SIZE - bits);
            pending >>>= bits;
            count -= bits;
        }
        return at;
    }

    /** Writes {@link #BYTES}. */
    public void pack(byte[] wire, int at) {
        pack(mask, MASK_BITS, wire, pack(body, BODY_BITS, wire, at));
    }

    private static int pack(int[] coefficients, int bits, byte[] wire, int at) {
        int dropped = Integer.SIZE - bits;
        long pending = 0;
        int count = 0;
        for (int coefficient : coefficients) {
            pending |= (long) ((coefficient + (1 << (dropped - 1))) >>> dropped) << count;
            count += bits;
            if (count >= Integer.SIZE) {
                WORDS.set(wire, at, (int) pending);
                at += Integer.BYTES;
                pending >>>= Integer.SIZE;
                count -= Integer.SIZE;
            }
        }
        return at;
    }

    /** A coefficient of the body (0) or the mask (1), switched to SEAL's first prime. */
    long residue(int polynomial, int index) {
        int fraction = (polynomial == 0 ? body : mask)[index];
        return Math.unsignedMultiplyHigh((long) fraction << Integer.SIZE, SealContext.FIRST_PRIME);
    }
}
