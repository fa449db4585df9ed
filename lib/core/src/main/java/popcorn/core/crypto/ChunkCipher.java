package popcorn.core.crypto;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import popcorn.core.ObjectId;

/**
 * Seals and opens one object's chunks with AES-GCM. The nonce is the chunk's position, which is safe because a key
 * seals one object once; the tag also covers the object's identity and the position, so a chunk opens nowhere else.
 */
public record ChunkCipher(ObjectId object, ContentKey key) {
    public static final int TAG_BYTES = 16;

    /** A chunk's content, wherever it is kept. */
    public interface Content {
        /** Copies so many bytes, from an offset in the chunk, to the start of {@code into}. */
        void read(int offset, byte[] into, int length) throws IOException;
    }

    /** The sealed form of a chunk of so many bytes, which is made as it is read. */
    public Sealing seal(int slice, int contentBytes, Content content) {
        try {
            return new Sealing(cipher(Cipher.ENCRYPT_MODE, slice), contentBytes, content);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The content, or nothing if the key is wrong or the chunk is not the one that was sealed here. */
    public Optional<byte[]> open(int slice, byte[] sealed) {
        try {
            return Optional.of(cipher(Cipher.DECRYPT_MODE, slice).doFinal(sealed));
        } catch (AEADBadTagException e) {
            return Optional.empty();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private Cipher cipher(int mode, int slice) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode,
                key.spec(),
                new GCMParameterSpec(
                        8 * TAG_BYTES, ByteBuffer.allocate(12).putInt(8, slice).array()));
        cipher.updateAAD(object.home().bind(object.index(), slice));
        return cipher;
    }
}
