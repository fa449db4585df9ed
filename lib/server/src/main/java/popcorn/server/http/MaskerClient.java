package popcorn.server.http;

import io.vertx.core.Future;
import java.net.URI;
import java.time.Duration;
import java.util.Map;

/** Fetches from another server. It is used only on the event loop. */
public interface MaskerClient {
    /** An answer, whose body is empty unless the status is 200. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Answer(int status, byte[] body) {}

    /** Fails if nothing comes for {@code idleLimit}, or if the body of a 200 is not exactly so long. */
    Future<Answer> get(URI address, Map<String, String> headers, int length, Duration idleLimit);
}
