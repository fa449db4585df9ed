package popcorn.core.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.SecureRandom;
import java.util.Base64;
import java.util.regex.Pattern;
import popcorn.core.crypto.Sha256;

/** The secret that ties a sign-in to the device that began it, as in RFC 7636. */
public record Pkce(String verifier) {
    private static final Base64.Encoder TEXT = Base64.getUrlEncoder().withoutPadding();

    /** Of a verifier as Popcorn makes one, and of any challenge. */
    public static final Pattern FORM = Pattern.compile("[\\w-]{43}");

    public static Pkce fresh(SecureRandom random) {
        byte[] secret = new byte[32];
        random.nextBytes(secret);
        return new Pkce(TEXT.encodeToString(secret));
    }

    public String challenge() {
        return TEXT.encodeToString(Sha256.digest().digest(verifier.getBytes(UTF_8)));
    }

    @Override
    public String toString() {
        return "Pkce";
    }
}
