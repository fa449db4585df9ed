package popcorn.core.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import popcorn.core.BadInputException;
import popcorn.core.io.Json;

/** The distributor's lasting key for manifests. Viewers pin its public half, so it outlives generations. */
public final class SigningKey {
    private static final int FORMAT_VERSION = 1;

    private final PrivateKey secret;
    private final ManifestKey manifestKey;

    /** The key's file: PKCS #8 and X.509, in base64. */
    public record Stored(int formatVersion, String privateKey, String publicKey) {
        @Override
        public String toString() {
            return "SigningKey.Stored";
        }
    }

    private SigningKey(PrivateKey secret, ManifestKey manifestKey) {
        this.secret = secret;
        this.manifestKey = manifestKey;
    }

    public static SigningKey fresh() {
        try {
            KeyPair pair = KeyPairGenerator.getInstance(ManifestKey.ALGORITHM).generateKeyPair();
            return new SigningKey(
                    pair.getPrivate(),
                    new ManifestKey(
                            Base64.getEncoder().encodeToString(pair.getPublic().getEncoded())));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public static SigningKey read(Path file) {
        Stored stored = Json.read(file, Stored.class, "signing key", FORMAT_VERSION);
        try {
            var encoded = new PKCS8EncodedKeySpec(Base64.getDecoder().decode(stored.privateKey()));
            var key = new SigningKey(
                    KeyFactory.getInstance(ManifestKey.ALGORITHM).generatePrivate(encoded),
                    new ManifestKey(stored.publicKey()));
            if (!key.manifestKey.verifies(new byte[0], key.sign(new byte[0]))) {
                throw new InvalidKeyException("its halves do not match");
            }
            return key;
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new BadInputException("%s is not a sound signing key. Restore it from a backup.".formatted(file), e);
        }
    }

    /** Writes a new file that only its owner can read. */
    public void write(Path file) throws IOException {
        var stored = new Stored(
                FORMAT_VERSION, Base64.getEncoder().encodeToString(secret.getEncoded()), manifestKey.base64());
        LibraryFolder.writeSecret(file, Json.write(stored).getBytes(UTF_8));
    }

    public ManifestKey manifestKey() {
        return manifestKey;
    }

    byte[] sign(byte[] message) {
        try {
            Signature signer = Signature.getInstance(ManifestKey.ALGORITHM);
            signer.initSign(secret);
            signer.update(message);
            return signer.sign();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String toString() {
        return "SigningKey";
    }
}
