package popcorn.client.internal.transport;

import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.ClientFailure.Kind;
import popcorn.core.config.Tokens;

/** A subscriber's tokens. Safe for concurrent use. */
public final class Credentials {
    private final Source source;

    /** Stands for the subscriber where there are no tokens, so that viewers spread over the key servers. */
    private final String anonymous;

    private volatile @Nullable Tokens lastRead;

    /** Where the tokens come from. */
    public sealed interface Source {
        record None() implements Source {}

        record TokenFile(Supplier<String> text) implements Source {}

        record SignedIn(SessionFile file) implements Source {}

        /** A token file that is named comes before the session that a configuration may have. */
        static Source of(@Nullable Supplier<String> tokenFile, Path config) {
            var session = new SessionFile(config);
            return tokenFile != null ? new TokenFile(tokenFile) : session.exists() ? new SignedIn(session) : new None();
        }
    }

    public Credentials(Source source, SecureRandom random) {
        this.source = source;
        anonymous = Long.toString(random.nextLong());
    }

    public boolean renews() {
        return source instanceof Source.SignedIn;
    }

    public boolean isDue(Instant now) throws ClientFailure {
        return source instanceof Source.SignedIn(SessionFile file)
                && file.read().isDue(now);
    }

    /** Throws only if the device is left with no good tokens. */
    public void renewIfDue(ServerPool servers) throws IOException, InterruptedException {
        if (source instanceof Source.SignedIn(SessionFile file)) {
            new Sessions(file, servers).renewIfDue();
        }
    }

    String subscriber() throws ClientFailure {
        return current().map(Tokens::subscriber).orElse(anonymous);
    }

    Optional<String> tokenFor(String operator) throws ClientFailure {
        return current().map(tokens -> tokens.tokens().get(operator));
    }

    /** A file may be caught while it is being replaced, so the last one that could be read stands in for it. */
    private Optional<Tokens> current() throws ClientFailure {
        try {
            lastRead = switch (source) {
                case Source.None none -> null;
                case Source.TokenFile file -> Tokens.parse(file.text().get());
                case Source.SignedIn signedIn ->
                    signedIn.file().read().session().tokens();
            };
        } catch (RuntimeException | ClientFailure e) {
            if (lastRead == null) {
                throw e instanceof ClientFailure failure ? failure : new ClientFailure(Kind.SETUP, e.getMessage(), e);
            }
        }
        return Optional.ofNullable(lastRead);
    }
}
