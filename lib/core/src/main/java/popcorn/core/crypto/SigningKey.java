package popcorn.core.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.HKDFParameters;
import org.bouncycastle.crypto.signers.Ed25519Signer;

/** An Ed25519 key. Each signs one kind of thing: manifests, tokens, or a mirror's receipts. */
public final class SigningKey {
    private final Ed25519PrivateKeyParameters secret;

    SigningKey(byte[] seed) {
        secret = new Ed25519PrivateKeyParameters(seed);
    }

    public static SigningKey fresh() {
        return fresh(new SecureRandom());
    }

    public static SigningKey fresh(SecureRandom random) {
        return new SigningKey(new Ed25519PrivateKeyParameters(random).getEncoded());
    }

    byte[] reveal() {
        return secret.getEncoded();
    }

    public VerifyingKey verifyingKey() {
        return VerifyingKey.of(secret.generatePublicKey());
    }

    public byte[] sign(byte[] message) {
        var signer = new Ed25519Signer();
        signer.init(true, secret);
        signer.update(message, 0, message.length);
        return signer.generateSignature();
    }

    /** What a subscriber is called at one operator, for as long as this key signs tokens: 128 bits of HKDF-SHA256. */
    public String pseudonym(String subscriber, String operator) {
        return HexFormat.of().formatHex(derived("popcorn pseudonym 1\n%s\n%s".formatted(operator, subscriber), 16));
    }

    /** A key of 256 bits for one purpose, likewise. */
    public byte[] secretFor(String purpose) {
        return derived("popcorn secret 1\n" + purpose, 32);
    }

    private byte[] derived(String context, int length) {
        var derivation = new HKDFBytesGenerator(new SHA256Digest());
        derivation.init(new HKDFParameters(reveal(), null, context.getBytes(UTF_8)));
        byte[] bytes = new byte[length];
        derivation.generateBytes(bytes, 0, length);
        return bytes;
    }

    static SigningKey decode(String base64) {
        return new SigningKey(Base64.getDecoder().decode(base64));
    }

    String encoded() {
        return Base64.getEncoder().encodeToString(reveal());
    }

    @Override
    public String toString() {
        return "SigningKey";
    }
}
