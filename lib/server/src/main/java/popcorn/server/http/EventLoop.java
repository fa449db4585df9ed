package popcorn.server.http;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;

/** The thread that handles a connection's requests; a server has one for each core. Any thread may hand it work. */
public interface EventLoop extends Executor {
    /** Runs the action after so long, and returns what calls it off. */
    Runnable schedule(Duration delay, Runnable action);

    /** Does work that may block on another thread, and completes on this one. */
    <T> Future<T> blocking(Callable<T> work);
}
