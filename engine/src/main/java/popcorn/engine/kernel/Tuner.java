package popcorn.engine.kernel;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;

/** Times every method that could win on a few rows, at batches from 1 to 4,096. They take turns, and medians count. */
final class Tuner {
    private static final Duration MEASURING = Duration.ofMillis(250);
    private static final int MAX_ROUNDS = 64;

    /** Rows times queries in one timing of the Java loops: some hundred microseconds, so that few timings are interrupted. */
    private static final int TRIAL_PRODUCTS = 1 << 18;

    private static final int MAX_TRIAL_ROWS = 2048;
    private static final int MIN_TRIAL_STEPS = 4;

    /** Trials take their rows from this many in turn. Like those of a pass, they are then not in the core's own cache. */
    private static final int POOL_ROWS = 64 << 10;

    /** Vectors that are objects fill far more than this in a round, and all else far less. */
    private static final int COMPILED_ROUND_BYTES = 128 << 10;

    private final SplittableRandom random = new SplittableRandom(1);
    private final Workspace workspace = new Workspace();
    private final Matrix pool = new Workspace.Area().matrix(1, POOL_ROWS);
    private int nextRow;

    private final RowOps ops;
    private final List<Algorithm> algorithms = new ArrayList<>();

    /** For each method, by the number of queries. */
    private final Map<Method, NavigableMap<Integer, Trial>> products = new LinkedHashMap<>();

    private final List<Trial> trials = new ArrayList<>();
    private final Trial sum;

    /** Some work on so many rows. */
    private static final class Trial {
        final int rows;
        final Runnable work;
        final long[] nanos = new long[MAX_ROUNDS];

        Trial(int rows, Runnable work) {
            this.rows = rows;
            this.work = work;
        }

        void time(int round) {
            long start = System.nanoTime();
            work.run();
            nanos[round] = System.nanoTime() - start;
        }

        double nanosEach(int rounds) {
            Arrays.sort(nanos, 0, rounds);
            return (double) nanos[(rounds - 1) / 2] / rows;
        }
    }

    /** Times the Java loops, and beside them some other methods that take any number of queries. */
    Tuner(RowOps ops, List<Method> others) {
        this.ops = ops;
        int sumRows = POOL_ROWS / 8;
        sum = new Trial(sumRows, () -> new Sums(ops).xor(next(sumRows), next(sumRows), next(sumRows)));
        trials.add(sum);
        addTrial(new Method.Picking(), 1, MAX_TRIAL_ROWS);
        for (int queries = 1; queries <= MethodCosts.MAX_BLOCK_QUERIES; queries *= 4) {
            for (int groupRows = 2; groupRows <= FourRussians.MAX_GROUP_ROWS; groupRows++) {
                // A table of far more entries than there are queries cannot win, nor can a tiny one for a crowd.
                if (1 << groupRows <= 4 * queries && (groupRows > 3 || queries <= 64)) {
                    int stepRows = RowOps.TABLES * groupRows;
                    int steps =
                            Math.clamp(TRIAL_PRODUCTS / queries / stepRows, MIN_TRIAL_STEPS, MAX_TRIAL_ROWS / stepRows);
                    addTrial(new Method.Tables(groupRows, MethodCosts.MAX_BLOCK_QUERIES), queries, steps * stepRows);
                }
            }
            for (Method method : others) {
                addTrial(method, queries, MAX_TRIAL_ROWS);
            }
        }
    }

    private Matrix next(int rows) {
        nextRow = nextRow + rows > POOL_ROWS ? rows : nextRow + rows;
        return pool.clip(0, 1, nextRow - rows, rows);
    }

    private void addTrial(Method method, int queries, int rows) {
        Algorithm algorithm = method.arrange(ops, randomShares(queries, rows));
        algorithms.add(algorithm);
        var trial = new Trial(rows, () -> {
            ByteBuffer bytes = pool.memory().bytes().slice(next(rows).offset(), rows * Matrix.CELL_BYTES);
            var stripe = new Stripe(List.of(new Stripe.Part(bytes, rows, 1, new RunningChecksum(bytes, 0))));
            algorithm.multiply(stripe, workspace.replies.matrix(queries, 1), Write.REPLACE, workspace);
        });
        trials.add(trial);
        products.computeIfAbsent(method, key -> new TreeMap<>()).put(queries, trial);
    }

    private Bits randomShares(int queries, int rows) {
        List<byte[]> shares =
                Stream.generate(() -> new byte[rows / Byte.SIZE]).limit(queries).toList();
        shares.forEach(random::nextBytes);
        return new Bits(shares, queries, rows);
    }

    MethodCosts measure(Duration maxWarmUp) {
        warmUp(maxWarmUp);
        int rounds = 0;
        for (long start = System.nanoTime();
                rounds < MAX_ROUNDS && System.nanoTime() - start < MEASURING.toNanos();
                rounds++) {
            runRound(rounds);
        }
        algorithms.forEach(Algorithm::close);
        var curves = new LinkedHashMap<Method, IntToDoubleFunction>();
        for (Map.Entry<Method, NavigableMap<Integer, Trial>> product : products.entrySet()) {
            curves.put(product.getKey(), curve(product.getValue(), rounds));
        }
        // Shares are moved about three times: summed, copied and arranged.
        double cellNanos = sum.nanosEach(rounds);
        return new MethodCosts(curves, cellNanos, 3 * cellNanos / Matrix.CELL_BYTES / Byte.SIZE);
    }

    /** Vectors are objects, and many times slower, until the JIT has compiled their loops. */
    private void warmUp(Duration limit) {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long start = System.nanoTime();
        long before;
        do {
            before = threads.getCurrentThreadAllocatedBytes();
            runRound(0);
        } while (threads.getCurrentThreadAllocatedBytes() - before > COMPILED_ROUND_BYTES
                && System.nanoTime() - start < limit.toNanos());
    }

    private void runRound(int round) {
        trials.forEach(trial -> trial.time(round));
    }

    /** Straight lines between the batches that were timed, and no answer beyond them. */
    private static IntToDoubleFunction curve(NavigableMap<Integer, Trial> timed, int rounds) {
        NavigableMap<Integer, Double> points = new TreeMap<>();
        timed.forEach((queries, trial) -> points.put(queries, trial.nanosEach(rounds)));
        return queries -> {
            Map.Entry<Integer, Double> below = points.floorEntry(queries);
            Map.Entry<Integer, Double> above = points.ceilingEntry(queries);
            if (below == null || above == null) {
                return Double.POSITIVE_INFINITY;
            }
            double along = (double) (queries - below.getKey()) / Math.max(1, above.getKey() - below.getKey());
            return below.getValue() + along * (above.getValue() - below.getValue());
        };
    }
}
