package popcorn.core.config;

import popcorn.base.BadInputException;
import popcorn.base.io.Json;

/**
 * What a key server gives a device: tokens that last minutes, and the credential with which it gets the next.
 *
 * @param renewSeconds after how long to ask again
 * @param validSeconds how long the tokens last
 */
public record Session(int formatVersion, String credential, Tokens tokens, long renewSeconds, long validSeconds) {
    public static final int FORMAT_VERSION = 1;

    /** Some providers' refresh tokens are of several kilobytes. */
    public static final int MAX_BYTES = 64 << 10;

    /** Its message quotes nothing of the answer. */
    public static Session parse(byte[] json, String source) {
        try {
            Session session = Json.read(json, source, Session.class, "session", FORMAT_VERSION);
            Tokens unused = Tokens.parse(Json.writeCompact(session.tokens));
            return session;
        } catch (BadInputException e) {
            throw new BadInputException("%s gave no sound tokens. Popcorn may need an upgrade.".formatted(source));
        }
    }

    @Override
    public String toString() {
        return "Session";
    }
}
