package popcorn.cli.terminal;

import java.io.PrintWriter;
import java.time.Duration;
import popcorn.base.units.Durations;

/** Tells how far a job has come, once it has run long enough for anyone to wonder. Safe for concurrent use. */
public final class ProgressLine {
    private static final long PERIOD_NANOS = Duration.ofSeconds(3).toNanos();

    /** Before so much is done, the time so far is mostly preparation, and says little of the time left. */
    private static final double LEAST_SHARE = 0.01;

    private final PrintWriter err;
    private final String job;
    private final long startedAt = System.nanoTime();
    private long dueAt = startedAt + PERIOD_NANOS;

    public ProgressLine(PrintWriter err, String job) {
        this.err = err;
        this.job = job;
    }

    /** For a job that keeps an even pace. */
    public void update(double done) {
        update(done, (System.nanoTime() - startedAt) / 1e9 * (1 - done) / done);
    }

    public synchronized void update(double done, double secondsLeft) {
        long now = System.nanoTime();
        if (now - dueAt >= 0 && done >= LEAST_SHARE && done < 1) {
            // Ever less often, so that a job of hours does not fill a log.
            dueAt = now + Math.max(PERIOD_NANOS, (now - startedAt) / 10);
            err.printf("%s: %d%%, about %s left%n", job, (int) (100 * done), Durations.format(Math.ceil(secondsLeft)));
        }
    }
}
