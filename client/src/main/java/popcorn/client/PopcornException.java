package popcorn.client;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import popcorn.base.BadInputException;
import popcorn.base.VerificationException;
import popcorn.client.internal.ClientFailure;

/** A download or connection failed. The message never names the title. */
public final class PopcornException extends IOException {
    private static final long serialVersionUID = 1;

    /** Why it failed. More reasons may be added. */
    public enum Reason {
        /** The configuration, the output file or SEAL cannot be used; nothing about the title was sent. */
        SETUP,
        /** A server could not be reached, or kept failing. */
        UNAVAILABLE,
        /** The service, or the subscriber's allowance of streams or of starts, is full. Trying later is safe. */
        REFUSED,
        /** The device is not signed in, its invitation or token is not good or has been revoked, or the quota is used up. */
        DENIED,
        /** {@link PopcornClient#cancel} or {@link TitleStream#cancel} was called. */
        CANCELLED,
        /**
         * A signature, key or chunk was wrong. Do not try again automatically: a distributor who spoils one title
         * would see who comes back.
         */
        VERIFICATION,
        /** The title hides among too few (see {@link PopcornClient#acceptSmallClasses}), or its class has been divided since it was listed. Nothing was sent. */
        ANONYMITY
    }

    /** Why it failed. */
    private final Reason reason;

    private PopcornException(Reason reason, Exception cause) {
        super(cause.getMessage(), cause);
        this.reason = reason;
    }

    /** Work that may fail in an internal way. */
    interface Step<T, E extends Exception> {
        T run() throws IOException, E;
    }

    /** Runs a step, and turns its internal failures into this one. */
    static <T, E extends Exception> T translating(Step<T, E> step) throws IOException, E {
        try {
            return step.run();
        } catch (ClientFailure e) {
            throw new PopcornException(reasonFor(e.kind()), e);
        } catch (BadInputException e) {
            throw new PopcornException(Reason.SETUP, e);
        } catch (VerificationException e) {
            throw new PopcornException(Reason.VERIFICATION, e);
        }
    }

    private static Reason reasonFor(ClientFailure.Kind kind) {
        return switch (kind) {
            case SETUP -> Reason.SETUP;
            case UNAVAILABLE -> Reason.UNAVAILABLE;
            case REFUSED -> Reason.REFUSED;
            case DENIED -> Reason.DENIED;
            case CANCELLED -> Reason.CANCELLED;
            case VERIFICATION -> Reason.VERIFICATION;
            case ANONYMITY -> Reason.ANONYMITY;
        };
    }

    /** {@return how long the service says to wait, after {@link Reason#REFUSED}} */
    public Optional<Duration> retryAfter() {
        return getCause() instanceof ClientFailure failure
                ? failure.waitAsked().map(ClientFailure.Wait::expected)
                : Optional.empty();
    }

    /** {@return why it failed, which says whether it is safe to try again} */
    public Reason reason() {
        return reason;
    }
}
