package popcorn.core.crypto;

import java.security.SecureRandom;
import javax.crypto.spec.SecretKeySpec;
import popcorn.core.ObjectId;

/** The AES-256 key of one object. */
public final class ContentKey {
    public static final int BYTES = 32;

    private final SecretKeySpec key;

    public ContentKey(byte[] bytes) {
        if (bytes.length != BYTES) {
            throw new IllegalArgumentException("a content key has %d bytes, not %d".formatted(BYTES, bytes.length));
        }
        key = new SecretKeySpec(bytes, "AES");
    }

    public static ContentKey fresh(SecureRandom random) {
        byte[] bytes = new byte[BYTES];
        random.nextBytes(bytes);
        return new ContentKey(bytes);
    }

    /** The key itself, for the key table. */
    public byte[] reveal() {
        return key.getEncoded();
    }

    SecretKeySpec spec() {
        return key;
    }

    @Override
    public String toString() {
        return "ContentKey";
    }

    /** The key of public content, which anyone can work out. Its tags catch accidents, and the manifest's hashes the rest. */
    public static ContentKey ofPublic(ObjectId object) {
        return new ContentKey(Sha256.digest().digest(object.home().bind(object.index(), 0)));
    }
}
