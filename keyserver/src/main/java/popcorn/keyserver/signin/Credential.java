package popcorn.keyserver.signin;

import java.util.Optional;
import popcorn.server.auth.Envelopes;
import popcorn.server.auth.Invitation;

/** What a device keeps, in an {@linkplain Envelopes envelope}, and gives back for its next tokens. Each is random, and so a device's own. */
sealed interface Credential {
    Envelopes.Kind<Invited> INVITED = new Envelopes.Kind<>("credential by invitation", Invited.class);
    Envelopes.Kind<SignedIn> SIGNED_IN = new Envelopes.Kind<>("credential by sign-in", SignedIn.class);

    record Invited(int formatVersion, Invitation invitation) implements Credential {}

    /**
     * One that the provider is asked about at each renewal.
     *
     * @param since when it signed in, in seconds since the epoch
     */
    record SignedIn(int formatVersion, String issuer, String subject, String refreshToken, long since)
            implements Credential {
        @Override
        public String toString() {
            return "SignedIn";
        }
    }

    static Optional<Credential> open(String text, Envelopes envelopes) {
        return envelopes
                .open(INVITED, text)
                .<Credential>map(invited -> invited)
                .or(() -> envelopes.open(SIGNED_IN, text));
    }

    default String sealedIn(Envelopes envelopes) {
        return switch (this) {
            case Invited invited -> envelopes.seal(INVITED, invited);
            case SignedIn signedIn -> envelopes.seal(SIGNED_IN, signedIn);
        };
    }
}
