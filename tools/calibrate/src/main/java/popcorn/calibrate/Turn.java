package popcorn.calibrate;

import java.io.IOException;
import java.time.Duration;
import java.util.function.LongSupplier;

/** One timing's turn. Its length is by the clock, since work that waits for a slow disk takes little processor time. */
record Turn(Duration length) {
    interface Work {
        void run() throws IOException, InterruptedException;
    }

    /** Does the work once, and again until the turn is over. Returns the mean processor time that it took. */
    double secondsEach(Work work, LongSupplier cpuNanos) throws IOException, InterruptedException {
        long cpu = -cpuNanos.getAsLong();
        long start = System.nanoTime();
        int done = 0;
        do {
            work.run();
            done++;
        } while (System.nanoTime() - start < length.toNanos());
        return (cpu + cpuNanos.getAsLong()) / 1e9 / done;
    }
}
