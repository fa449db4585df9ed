package popcorn.server.vertx;

import io.netty.util.internal.PlatformDependent;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;

/**
 * Bounds connections that are not being answered. One that has not sent a whole request head in time is closed, however
 * steadily it drips; and past a total, the one that has been waiting longest makes room. Safe for concurrent use.
 */
final class Connections {
    private static final int MAX_CONNECTIONS = 200_000;

    /** What a connection may hold while it is idle, TLS buffers included; an estimate. */
    private static final int BYTES_EACH = 32 << 10;

    private static final Duration FIRST_REQUEST = Duration.ofSeconds(10);

    /** Longer than the 30 s for which Java's client keeps a connection, so that the client closes first. */
    private static final Duration NEXT_REQUEST = Duration.ofSeconds(75);

    private final Vertx vertx;
    private final int most = Math.clamp(
            Math.max(Runtime.getRuntime().maxMemory(), PlatformDependent.maxDirectMemory()) / 4 / BYTES_EACH,
            2048,
            MAX_CONNECTIONS);

    /** With how many requests of each are being answered. */
    private final Map<HttpConnection, Integer> all = new HashMap<>();

    /** With the timer of each. */
    private final SequencedMap<HttpConnection, Long> waiting = new LinkedHashMap<>();

    Connections(Vertx vertx) {
        this.vertx = vertx;
    }

    void opened(HttpConnection connection) {
        connection.closeHandler(closed -> forget(connection));
        admit(connection).ifPresent(HttpConnection::close);
    }

    /** Returns any connection that must make room. */
    private synchronized Optional<HttpConnection> admit(HttpConnection connection) {
        all.put(connection, 0);
        await(connection, FIRST_REQUEST);
        if (all.size() <= most) {
            return Optional.empty();
        }
        HttpConnection longest = waiting.firstEntry().getKey();
        forget(longest);
        return Optional.of(longest);
    }

    void answering(RoutingContext context) {
        HttpConnection connection = context.request().connection();
        count(connection, 1);
        context.addEndHandler(end -> count(connection, -1));
        context.next();
    }

    private synchronized void count(HttpConnection connection, int change) {
        stopWaiting(connection);
        if (Objects.equals(all.computeIfPresent(connection, (key, requests) -> requests + change), 0)) {
            await(connection, NEXT_REQUEST);
        }
    }

    private synchronized void await(HttpConnection connection, Duration limit) {
        stopWaiting(connection);
        if (all.containsKey(connection)) {
            waiting.put(connection, vertx.setTimer(limit.toMillis(), id -> {
                forget(connection);
                connection.close();
            }));
        }
    }

    private synchronized void stopWaiting(HttpConnection connection) {
        Long timer = waiting.remove(connection);
        if (timer != null) {
            vertx.cancelTimer(timer);
        }
    }

    private synchronized void forget(HttpConnection connection) {
        stopWaiting(connection);
        all.remove(connection);
    }
}
