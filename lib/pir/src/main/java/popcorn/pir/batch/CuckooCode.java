package popcorn.pir.batch;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.random.RandomGenerator;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * For any records, after mPIR (Angel, Chen, Laine and Setty, 2018): each is in three of 1.5 k buckets. The reader draws the
 * seed of the hashes for each batch, so whoever made the table cannot have chosen them to fail one set.
 *
 * @param seed 16 bytes in hexadecimal
 */
public record CuckooCode(int records, int size, String seed) implements BatchCode {
    private static final int HASHES = 3;
    private static final int SEED_BYTES = 16;

    /** A smaller batch gets further buckets. With 1.5 k alone, one of 8 would fail once in 2,000. */
    private static final int LARGE = 64;

    private static final int FURTHER_BUCKETS = 6;

    public CuckooCode {
        if (records < 1 || size < 2 || !seed.matches("[0-9a-f]{%d}".formatted(2 * SEED_BYTES))) {
            throw new IllegalArgumentException(
                    "a hashed batch has at least two records, and a seed of 32 hexadecimal digits");
        }
    }

    public static CuckooCode fresh(int records, int size, RandomGenerator random) {
        byte[] seed = new byte[SEED_BYTES];
        random.nextBytes(seed);
        return new CuckooCode(records, size, HexFormat.of().formatHex(seed));
    }

    @Override
    public int buckets() {
        return size + Math.ceilDiv(size, 2) + (size > HASHES && size < LARGE ? FURTHER_BUCKETS : 0);
    }

    @Override
    public int copies() {
        return HASHES;
    }

    /** The second hash picks among the buckets that the first has left, and the third among those that both have. */
    @Override
    public int[] choices() {
        int[] choices = new int[HASHES * records];
        ByteBuffer.wrap(keystream(choices.length * Integer.BYTES)).asIntBuffer().get(choices);
        for (int at = 0; at < choices.length; at += HASHES) {
            int first = Integer.remainderUnsigned(choices[at], buckets());
            int second = Integer.remainderUnsigned(choices[at + 1], buckets() - 1);
            int third = Integer.remainderUnsigned(choices[at + 2], buckets() - 2);
            second += second >= first ? 1 : 0;
            third += third >= Math.min(first, second) ? 1 : 0;
            third += third >= Math.max(first, second) ? 1 : 0;
            choices[at] = first;
            choices[at + 1] = second;
            choices[at + 2] = third;
        }
        return choices;
    }

    private byte[] keystream(int bytes) {
        try {
            Cipher aes = Cipher.getInstance("AES/CTR/NoPadding");
            aes.init(
                    Cipher.ENCRYPT_MODE,
                    new SecretKeySpec(HexFormat.of().parseHex(seed), "AES"),
                    new IvParameterSpec(new byte[16]));
            return aes.doFinal(new byte[bytes]);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
