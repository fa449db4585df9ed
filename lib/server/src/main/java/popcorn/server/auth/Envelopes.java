package popcorn.server.auth;

import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.DirectDecrypter;
import com.nimbusds.jose.crypto.DirectEncrypter;
import java.text.ParseException;
import java.util.List;
import java.util.Optional;
import popcorn.base.io.Json;
import popcorn.core.crypto.SigningKey;

/**
 * Records that only holders of the token key can read or make, so that any key server can take up what another began. Each is a JWE under
 * AES-256-GCM, with a key that is derived for its kind.
 *
 * @param current seals
 * @param accepted open; after a rotation they include earlier keys
 */
public record Envelopes(SigningKey current, List<SigningKey> accepted) {
    public static final int FORMAT_VERSION = 1;

    /** A kind of content. Its name goes into its key, so it must never change. */
    public record Kind<T extends Record>(String name, Class<T> type) {}

    public <T extends Record> String seal(Kind<T> kind, T content) {
        var envelope = new JWEObject(
                new JWEHeader(JWEAlgorithm.DIR, EncryptionMethod.A256GCM), new Payload(Json.writeCompact(content)));
        try {
            envelope.encrypt(new DirectEncrypter(current.secretFor(kind.name)));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return envelope.serialize();
    }

    /** Nothing unless it is of that kind, and was sealed under an accepted key. */
    public <T extends Record> Optional<T> open(Kind<T> kind, String text) {
        for (SigningKey key : accepted) {
            try {
                JWEObject envelope = JWEObject.parse(text);
                envelope.decrypt(new DirectDecrypter(key.secretFor(kind.name)));
                return Optional.of(Json.read(
                        envelope.getPayload().toBytes(), "an envelope", kind.type, kind.name, FORMAT_VERSION));
            } catch (ParseException | JOSEException | RuntimeException notUnderThisKey) {
                // On to the next.
            }
        }
        return Optional.empty();
    }
}
