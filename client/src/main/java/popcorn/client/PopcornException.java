package popcorn.client;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A download or connection failed. The message never names the title. */
public final class PopcornException extends IOException {
    private static final long serialVersionUID = 1;

    /** Why it failed. More reasons may be added. */
    public enum Reason {
        /** The configuration, the output file or SEAL cannot be used; nothing about the title was sent. */
        SETUP,
        /** A server could not be reached, or kept failing. */
        UNAVAILABLE,
        /** The service, or the subscriber's allowance of streams, is full. Trying later is safe. */
        REFUSED,
        /** The token is missing, expired or for another service, or the quota is used up. */
        DENIED,
        /** {@link TitleStream#cancel} was called. */
        CANCELLED,
        /**
         * A signature, key or chunk was wrong. Do not try again automatically: a distributor who spoils one title
         * would see who comes back.
         */
        VERIFICATION
    }

    private final Reason reason;

    PopcornException(Reason reason, @Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    PopcornException(Reason reason, String message) {
        this(reason, message, null);
    }

    public Reason reason() {
        return reason;
    }
}
