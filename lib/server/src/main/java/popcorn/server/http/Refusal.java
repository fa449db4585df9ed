package popcorn.server.http;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import popcorn.core.protocol.Routes;

/** Ends a request with a status and a line of text. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private static final String OUT_OF_SERVICE = "out_of_service";

    private final int status;

    private final String reason;
    private final double retryAfterSeconds;
    private final double abandonedSeconds;

    public Refusal(int status, String reason, String message) {
        this(status, reason, message, 0);
    }

    private Refusal(int status, String reason, String message, double retryAfterSeconds) {
        this(status, reason, message, retryAfterSeconds, 0);
    }

    private Refusal(int status, String reason, String message, double retryAfterSeconds, double abandonedSeconds) {
        super(message, null, false, false);
        this.abandonedSeconds = abandonedSeconds;
        this.status = status;
        this.reason = reason;
        this.retryAfterSeconds = retryAfterSeconds;
    }

    public static Refusal full(double retryAfterSeconds) {
        return new Refusal(503, "capacity", "at capacity", Math.max(1, retryAfterSeconds));
    }

    public static Refusal tooMany(String reason, String message) {
        return new Refusal(429, reason, message, 1);
    }

    /** A stream should be free in so many seconds, and will be in {@code abandonedSeconds} if its viewer has gone. */
    public static Refusal noStream(double seconds, double abandonedSeconds) {
        return new Refusal(
                429,
                "streams",
                "this subscriber has as many streams as the token allows",
                Math.max(1, seconds),
                Math.max(1, abandonedSeconds));
    }

    /** Unlike a full machine, one that is starting or stopping may be passed over for its standby. */
    public static Refusal outOfService() {
        return new Refusal(503, OUT_OF_SERVICE, "starting or stopping", 5);
    }

    /** What a failure is answered with. Handlers throw {@link IllegalArgumentException} at a malformed request. */
    public static Refusal of(@Nullable Throwable failure) {
        return switch (failure) {
            case Refusal refusal -> refusal;
            case IllegalArgumentException malformed ->
                new Refusal(400, "malformed", String.valueOf(malformed.getMessage()));
            case null, default -> {
                System.getLogger(Refusal.class.getName()).log(System.Logger.Level.ERROR, "a request failed", failure);
                yield new Refusal(500, "failure", "internal error");
            }
        };
    }

    public int status() {
        return status;
    }

    /** What the refusals metric files it under. */
    public String reason() {
        return reason;
    }

    public Map<String, String> headers() {
        var headers = new HashMap<String, String>();
        if (retryAfterSeconds > 0) {
            headers.put("Retry-After", Long.toString((long) Math.ceil(retryAfterSeconds)));
        }
        if (abandonedSeconds > 0) {
            headers.put(Routes.ABANDONED_HEADER, Long.toString((long) Math.ceil(abandonedSeconds)));
        }
        if (reason.equals(OUT_OF_SERVICE)) {
            headers.put(Routes.DRAINING_HEADER, "1");
        }
        if (status == 401) {
            headers.put("WWW-Authenticate", "Bearer");
        }
        return headers;
    }
}
