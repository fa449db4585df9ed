package popcorn.server;

import java.io.Closeable;
import java.net.URI;
import java.time.Duration;
import popcorn.server.health.Health;
import popcorn.server.vertx.HttpService;

/** An object server, a key server or a peer that is listening. */
public interface Server extends Closeable {
    HttpService http();

    default Health health() {
        return http().health();
    }

    /** Whether an admitted viewer still needs it. */
    boolean busy();

    default URI address() {
        return http().address();
    }

    /** Turns new viewers away, and waits at most so long for the admitted ones. */
    default void drain(Duration limit) throws InterruptedException {
        health().startDraining();
        long start = System.nanoTime();
        while (busy() && System.nanoTime() - start < limit.toNanos()) {
            Thread.sleep(100);
        }
    }
}
