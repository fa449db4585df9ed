package popcorn.calibrate;

import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import popcorn.calibrate.Probe.Timing;

/**
 * A shared machine's speed drifts from one minute to the next, so all timings take turns of this length, and each is spread over the
 * whole run. A server misses chunks in its slow moments and not its usual ones, so each counts the upper quartile of its seconds over the rounds.
 */
public record Turns(Duration length, int rounds) {
    /** The JIT is taken to be done once it works for less than this share of a round. */
    private static final double QUIET_JIT_SHARE = 0.1;

    /** A warm-up ends at the latest once it has taken so many times what the timings are given. */
    private static final int LONGEST_WARM_UP = 3;

    /** Each probe's entry. */
    List<String> take(List<Probe> probes) throws IOException, InterruptedException {
        for (Probe probe : probes) {
            warmUp(probe.timings());
        }
        List<Timing> timings =
                probes.stream().flatMap(probe -> probe.timings().stream()).toList();
        double[][] seconds = new double[timings.size()][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < timings.size(); i++) {
                seconds[i][round] = timings.get(i).run();
            }
        }
        var entries = new ArrayList<String>();
        int first = 0;
        for (Probe probe : probes) {
            int end = first + probe.timings().size();
            entries.add(probe.entry(Arrays.stream(seconds, first, end)
                    .mapToDouble(each -> Arrays.stream(each).sorted().toArray()[rounds * 3 / 4])
                    .toArray()));
            first = end;
        }
        return entries;
    }

    /** A server that has not been compiled yet takes twice as long over a viewer. */
    private void warmUp(List<Timing> timings) throws IOException, InterruptedException {
        CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
        double busy = 1;
        long end = System.nanoTime() + length.toNanos() * timings.size() * rounds * LONGEST_WARM_UP;
        while (busy > QUIET_JIT_SHARE && System.nanoTime() - end < 0) {
            long start = System.nanoTime();
            long compiledMillis = jit.getTotalCompilationTime();
            for (Timing timing : timings) {
                double unused = timing.run();
            }
            busy = 1e6 * (jit.getTotalCompilationTime() - compiledMillis) / (System.nanoTime() - start);
        }
    }
}
