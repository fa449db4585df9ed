package popcorn.core.protocol;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.Function;
import javax.crypto.Cipher;
import javax.crypto.ShortBufferException;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import popcorn.core.Generation;
import popcorn.core.crypto.Sha256;

/** Hides one domain's replies from the domain that relays them. Only the viewer and the masking domain know it. */
public final class MaskKey {
    public static final int BYTES = 32;

    private final byte[] key;

    private MaskKey(byte[] key) {
        this.key = key;
    }

    public static MaskKey fresh(SecureRandom random) {
        byte[] key = new byte[BYTES];
        random.nextBytes(key);
        return new MaskKey(key);
    }

    /** The one that an encrypted query begins with. */
    public static MaskKey before(byte[] query) {
        return new MaskKey(Arrays.copyOf(query, BYTES));
    }

    public static MaskKey fromHeader(@Nullable String header) {
        return new MaskKey(Routes.hexHeader(Routes.MASK_HEADER, header, BYTES));
    }

    public String toHeader() {
        return HexFormat.of().formatHex(key);
    }

    /**
     * AES-256-CTR over the successive pieces of one reply, in either direction. A reply that is masked again is the same
     * reply, so the repeated keystream shows nothing new.
     */
    public Function<ByteBuffer, byte[]> stream(Generation generation, int slice) {
        byte[] counter = Arrays.copyOf(Sha256.digest().digest(generation.bind(slice, 0)), 16);
        Arrays.fill(counter, 12, 16, (byte) 0);
        try {
            Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new IvParameterSpec(counter));
            return piece -> {
                byte[] bytes = new byte[piece.remaining()];
                piece.get(piece.position(), bytes);
                try {
                    cipher.update(bytes, 0, bytes.length, bytes);
                } catch (ShortBufferException e) {
                    throw new IllegalStateException(e);
                }
                return bytes;
            };
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String toString() {
        return "MaskKey";
    }
}
