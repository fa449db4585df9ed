package popcorn.engine.kernel;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.core.layout.Layout;

/** Times every method that could win on a few rows, at batches from 1 to 4,096. They take turns, and medians count. */
final class Tuner {
    private static final Duration MEASURING = Duration.ofMillis(250);
    private static final Duration MAX_WARM_UP = Duration.ofSeconds(5);
    private static final int MAX_ROUNDS = 64;

    /** Rows times queries in one timing: some hundred microseconds, so that few timings are interrupted. */
    private static final int TRIAL_PRODUCTS = 1 << 18;

    private static final int MAX_TRIAL_ROWS = 2048;
    private static final int MIN_TRIAL_STEPS = 3;

    /** Operands of 2 MiB, which like Winograd's do not stay in a core's own cache. */
    private static final int SUM_ROWS = 16 << 10;

    private final SplittableRandom random = new SplittableRandom(1);
    private final Workspace workspace = new Workspace();
    private final long[] in = Workspace.matrix(SUM_ROWS);
    private final long[] out = Workspace.matrix(SUM_ROWS);
    private final List<Trial> trials = new ArrayList<>();
    private final Trial sum;

    /** Not timed, but it must be compiled before a viewer waits on it. */
    private final Runnable fromBuffer;

    private static final class Trial {
        final int groupRows;
        final int queries;
        final int rows;
        final Runnable work;
        final long[] nanos = new long[MAX_ROUNDS];

        Trial(int groupRows, int queries, int rows, Runnable work) {
            this.groupRows = groupRows;
            this.queries = queries;
            this.rows = rows;
            this.work = work;
        }

        void time(int round) {
            long start = System.nanoTime();
            work.run();
            nanos[round] = System.nanoTime() - start;
        }

        double nanosPerRow(int rounds) {
            Arrays.sort(nanos, 0, rounds);
            return (double) nanos[(rounds - 1) / 2] / rows;
        }
    }

    Tuner(RowOps ops) {
        sum = new Trial(0, 0, SUM_ROWS, () -> ops.add(in, Workspace.START, out, Workspace.START, SUM_ROWS));
        BufferRows lent = BufferRows.of(ByteBuffer.allocateDirect(FourRussians.MAX_GROUP_ROWS * Layout.TILE_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN));
        fromBuffer = () -> {
            for (int row = 0; row < MAX_TRIAL_ROWS; row++) {
                ops.tabulate(lent, 0, FourRussians.MAX_GROUP_ROWS, 1 + row % 5, workspace.tables);
            }
        };
        for (int queries = 1; queries <= MethodCosts.MAX_BLOCK_QUERIES; queries *= 4) {
            Bits shares = randomShares(queries);
            for (int groupRows = 0; groupRows <= FourRussians.MAX_GROUP_ROWS; groupRows++) {
                if (worthTiming(groupRows, queries)) {
                    int stepRows = RowOps.TABLES * Math.max(1, groupRows);
                    Bits some =
                            shares.firstColumns(stepRows * Math.max(MIN_TRIAL_STEPS, trialRows(queries) / stepRows));
                    Algorithm algorithm = new Method(0, groupRows, queries).arrange(ops, some);
                    trials.add(new Trial(
                            groupRows,
                            queries,
                            some.columns(),
                            () -> algorithm.addProduct(workspace.stripe.over(in), out, 1, workspace)));
                }
            }
        }
    }

    private static int trialRows(int queries) {
        return Math.clamp(
                TRIAL_PRODUCTS / queries,
                MIN_TRIAL_STEPS * RowOps.TABLES * FourRussians.MAX_GROUP_ROWS,
                MAX_TRIAL_ROWS);
    }

    private Bits randomShares(int queries) {
        int rows = trialRows(queries);
        return Bits.of(
                Stream.generate(() -> {
                            byte[] share = new byte[rows / Byte.SIZE];
                            random.nextBytes(share);
                            return share;
                        })
                        .limit(queries)
                        .toList(),
                rows);
    }

    /**
     * A table of far more entries than there are queries cannot win, nor can a tiny one for a crowd. Streaming for several
     * queries wins only on rows that are in cache, as they are here and never in a pass.
     */
    private static boolean worthTiming(int groupRows, int queries) {
        return groupRows == 0
                ? queries == 1
                : groupRows > 1 && 1 << groupRows <= 4 * queries && (groupRows > 3 || queries <= 64);
    }

    MethodCosts measure() {
        warmUp();
        int rounds = 0;
        for (long start = System.nanoTime();
                rounds < MAX_ROUNDS && System.nanoTime() - start < MEASURING.toNanos();
                rounds++) {
            runRound(rounds);
        }
        int done = rounds;
        return new MethodCosts(
                IntStream.rangeClosed(0, FourRussians.MAX_GROUP_ROWS)
                        .mapToObj(groupRows -> curve(groupRows, done))
                        .toList(),
                sum.nanosPerRow(done));
    }

    /** Vectors are objects, and many times slower, until the JIT has compiled their loops. Then nothing is allocated. */
    private void warmUp() {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long start = System.nanoTime();
        long before;
        do {
            before = threads.getCurrentThreadAllocatedBytes();
            runRound(0);
            fromBuffer.run();
        } while (threads.getCurrentThreadAllocatedBytes() > before
                && System.nanoTime() - start < MAX_WARM_UP.toNanos());
    }

    private void runRound(int round) {
        sum.time(round);
        // That has emptied the cache, and the first method is not to pay for it alone.
        trials.getFirst().work.run();
        for (int i = 0; i < trials.size(); i++) {
            trials.get(i).time(round);
        }
    }

    /** Straight lines between the batches that were timed, and no answer beyond them. */
    private IntToDoubleFunction curve(int groupRows, int rounds) {
        NavigableMap<Integer, Double> points = new TreeMap<>();
        trials.stream()
                .filter(trial -> trial.groupRows == groupRows)
                .forEach(trial -> points.put(trial.queries, trial.nanosPerRow(rounds)));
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
