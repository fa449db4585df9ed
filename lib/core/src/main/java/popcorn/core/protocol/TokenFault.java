package popcorn.core.protocol;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Why a token is refused. Its key is sent in {@link Routes#REASON_HEADER}, and the client has its own words for each. */
public enum TokenFault {
    MISSING("a token is needed"),
    MALFORMED("the token is malformed"),
    FOREIGN("the token is not signed by this library's distributor"),
    MISDIRECTED("the token is for another domain"),
    EXPIRED("the token has expired"),
    REVOKED("the token has been revoked"),
    UNINVITED("the invitation is not one of this service's, or has expired"),
    UNCONFIRMED("the provider has not confirmed the sign-in"),
    INELIGIBLE("this account is not among those that the service admits"),
    ENDED("the subscription or the sign-in has ended");

    private final String sentence;

    TokenFault(String sentence) {
        this.sentence = sentence;
    }

    public String sentence() {
        return sentence;
    }

    public String key() {
        return "token-" + name().toLowerCase(Locale.ROOT);
    }

    public static Optional<TokenFault> of(String key) {
        return Stream.of(values()).filter(fault -> fault.key().equals(key)).findFirst();
    }
}
