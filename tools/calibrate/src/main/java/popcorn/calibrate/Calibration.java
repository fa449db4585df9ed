package popcorn.calibrate;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Consumer;
import popcorn.base.BadInputException;
import popcorn.base.io.Staged;
import popcorn.base.units.BitRate;
import popcorn.base.units.Bytes;
import popcorn.base.units.Formats;
import popcorn.core.crypto.ChunkCipher;
import popcorn.core.crypto.SealFinder;
import popcorn.core.layout.Layout;
import popcorn.engine.kernel.Kernel;
import popcorn.engine.pass.Workers;
import popcorn.pir.Retrieval;
import popcorn.pir.batch.ModuloCode;
import popcorn.pir.ring.Fourier;
import popcorn.pir.ring.InnerProducts;
import popcorn.pir.seal.ExpandedQuery;
import popcorn.pir.seal.SealPir;
import popcorn.pir.seal.Selectors;

/** Measures what the planner charges for on this computer, and writes it as a machine file. */
public final class Calibration {
    private static final List<Integer> BATCHES = List.of(1, 4, 16, 64, 256, 1024, 4096);
    private static final int ROWS = 8192;

    /** For each thread, so that each has several stripes of a pass. */
    private static final int ROW_BYTES = 8192;

    /** As many as a homomorphic query has two polynomials for, and as few as leave only the work on replies. */
    private static final int MANY_ROWS = 192;

    private static final int FEW_ROWS = 2;
    private static final int HOMOMORPHIC_BATCH = 8;
    private static final int SMALL_CHUNK_BYTES = 1000;
    private static final int LARGE_CHUNK_BYTES = 250_000;

    /** A difference of two disturbed timings could come out below zero. */
    private static final double LEAST_SECONDS = 1e-6;

    /** Gives the seconds that some unit of work takes. */
    private interface Timing {
        double run() throws IOException, InterruptedException;
    }

    /**
     * A shared machine's speed drifts, so the timings take turns of this length. A server misses chunks in its slow moments and
     * not its usual ones, so each timing counts the upper quartile of its seconds over the rounds.
     */
    public record Turns(Duration length, int rounds) {
        /** The JIT is taken to be done once it works for less than this share of a round. */
        private static final double QUIET_JIT_SHARE = 0.1;

        /** A warm-up ends at the latest once it has taken so many times what the timings are given. */
        private static final int LONGEST_WARM_UP = 6;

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

        private double[] slowQuartiles(List<Timing> timings) throws IOException, InterruptedException {
            warmUp(timings);
            double[][] results = new double[timings.size()][rounds];
            for (int round = 0; round < rounds; round++) {
                for (int i = 0; i < timings.size(); i++) {
                    results[i][round] = timings.get(i).run();
                }
            }
            return Arrays.stream(results)
                    .mapToDouble(each -> Arrays.stream(each).sorted().toArray()[rounds * 3 / 4])
                    .toArray();
        }
    }

    private Calibration() {}

    /** The machine file's text. Scratch files are written in {@code folder}, which should be on the library's disk. */
    public static String measure(
            String name, int threads, Path folder, Bytes scratchSize, Turns turns, Consumer<String> progress)
            throws IOException, InterruptedException {
        int cores = Math.min(threads, Runtime.getRuntime().availableProcessors());
        BitRate write;
        BitRate read;
        double[] xorGbps;
        String serving;
        String homomorphic;
        try (Staged scratch = Staged.scratch(folder)) {
            progress.accept("Timing the disk of %s, and passes on %s: %s"
                    .formatted(
                            folder.toAbsolutePath().normalize(),
                            Formats.count(cores, "thread"),
                            Kernel.best().description()));
            Path file = scratch.path().resolve("disk");
            write = DiskTimer.write(file, scratchSize);
            read = DiskTimer.read(file, Workers.readers(cores));
            int rowBytes = Math.clamp(
                    Math.min(scratchSize.count() / ROWS, Runtime.getRuntime().maxMemory() / 4 / BATCHES.getLast()),
                    1024,
                    ROW_BYTES * cores);
            NoiseLibrary library =
                    NoiseLibrary.write(scratch.path().resolve("passes"), ROWS, rowBytes - ChunkCipher.TAG_BYTES, 1);
            try (var passes = new PassTimer(library, cores, scratch.path())) {
                xorGbps = Arrays.stream(turns.slowQuartiles(BATCHES.stream()
                                .<Timing>map(batch -> () -> 1 / passes.gbps(batch, turns.length))
                                .toList()))
                        .map(seconds -> 1 / seconds)
                        .toArray();
            }
            homomorphic = hasSeal(progress)
                    ? "homomorphic: " + homomorphic(scratch.path(), cores, turns)
                    : "# SEAL was not found, so homomorphic PIR was not measured.";
            progress.accept("Timing viewers and their replies under TLS");
            serving = serving(scratch.path(), turns);
        }
        var xor = new StringJoiner(", ");
        for (int i = 0; i < BATCHES.size(); i++) {
            xor.add(BATCHES.get(i) + ": " + gbps(cores * xorGbps[i]));
        }
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return """
                # Name this file in a domain's `machines:`. Under the name of a cloud's type it replaces that type's
                # estimates and keeps its prices; otherwise add `price:` and, if the link has a cap, `egress:`.
                format_version: 1
                machines:
                  - name: "%s"
                    vcpus: %d
                    cores: %<d
                    memory: %d MiB
                    storage: %d MiB
                    sequential_read: %s
                    sequential_write: %s
                    xor: {%s}
                    %s
                    serving: %s
                    source: "popcorn calibrate, %s, %s"
                """.formatted(
                        name,
                        cores,
                        memory >> 20,
                        Files.getFileStore(folder).getUsableSpace() >> 20,
                        gbps(read.bitsPerSecond() / 1e9),
                        gbps(write.bitsPerSecond() / 1e9),
                        xor,
                        homomorphic,
                        serving,
                        LocalDate.now(ZoneOffset.UTC),
                        Kernel.best().description());
    }

    /** A machine that serves by XOR has no need of it. */
    private static boolean hasSeal(Consumer<String> progress) {
        try {
            progress.accept("Timing homomorphic passes on SEAL %s: %s"
                    .formatted(SealFinder.get().version(), Fourier.best().description()));
            return true;
        } catch (BadInputException missing) {
            progress.accept("Leaving out homomorphic passes, which only one domain needs: " + missing.getMessage());
            return false;
        }
    }

    /** Three timings of passes give three unknowns: what a scan costs, a query's products, and its reply. */
    private static String homomorphic(Path scratch, int cores, Turns turns) throws IOException, InterruptedException {
        Layout many = Layout.of(
                MANY_ROWS,
                1,
                Math.min(8, 2 * cores) * Layout.WIDEST_STRIPE_TILES * Layout.TILE_BYTES - ChunkCipher.TAG_BYTES,
                1);
        Layout few = many.withObjects(FEW_ROWS);
        try (var tall = new PassTimer(NoiseLibrary.write(scratch.resolve("tall"), many), cores, scratch);
                var flat = new PassTimer(NoiseLibrary.write(scratch.resolve("flat"), few), cores, scratch)) {
            double[] figures = turns.slowQuartiles(List.of(
                    () -> 8e-9 * many.sliceBytes() / tall.gbps(1, turns.length),
                    () -> 8e-9 * many.sliceBytes() / tall.gbps(HOMOMORPHIC_BATCH, turns.length),
                    () -> 8e-9 * few.sliceBytes() / flat.gbps(HOMOMORPHIC_BATCH, turns.length),
                    () -> expansionSeconds(many)));
            double query =
                    Math.max(LEAST_SECONDS, (HOMOMORPHIC_BATCH * figures[1] - figures[0]) / (HOMOMORPHIC_BATCH - 1));
            double reply = figures[2];
            return "{scan: %s, product: %s, reply: %s, row: %s}"
                    .formatted(
                            gbps(8e-9 * many.sliceBytes() / Math.max(LEAST_SECONDS, figures[0] - query)),
                            gbps(8e-9 * many.sliceBytes() / Math.max(LEAST_SECONDS, query - reply)),
                            gbps(8e-9 * many.replyBytes() / reply),
                            millis(figures[3] / MANY_ROWS));
        }
    }

    private static double expansionSeconds(Layout layout) {
        SealPir scheme = layout.homomorphic(new ModuloCode(layout.objects(), 1));
        try (Retrieval retrieval = scheme.retrieve(0, new SecureRandom())) {
            long start = System.nanoTime();
            Selectors unused =
                    new ExpandedQuery(scheme, retrieval.queries().getFirst()).selectors(0, new InnerProducts());
            return (System.nanoTime() - start) / 1e9;
        }
    }

    /** Three timings of viewers give three unknowns: what a viewer costs, a reply, and a byte. */
    private static String serving(Path scratch, Turns turns) throws IOException, InterruptedException {
        Duration turn = turns.length;
        int slices = ServingTimer.SLICES;
        try (var small = new ServingTimer(scratch.resolve("small"), SMALL_CHUNK_BYTES);
                var large = new ServingTimer(scratch.resolve("large"), LARGE_CHUNK_BYTES)) {
            List<Timing> timings = List.of(
                    () -> small.secondsPerViewer(1, turn),
                    () -> small.secondsPerViewer(slices, turn),
                    () -> large.secondsPerViewer(slices, turn),
                    () -> small.secondsPerConnection(turn));

            double[] seconds = turns.slowQuartiles(timings);
            double reply = Math.max(LEAST_SECONDS, (seconds[1] - seconds[0]) / (slices - 1));
            double furtherBits = 8.0 * slices * (large.replyBytes - small.replyBytes);
            return "{viewer: %s, connection: %s, reply: %s, throughput: %s}"
                    .formatted(
                            millis(Math.max(LEAST_SECONDS, seconds[0] - reply)),
                            millis(seconds[3]),
                            millis(reply),
                            gbps(furtherBits / Math.max(slices * LEAST_SECONDS, seconds[2] - seconds[1]) / 1e9));
        }
    }

    private static String millis(double seconds) {
        return String.format(Locale.ROOT, "%.3f ms", 1000 * seconds);
    }

    private static String gbps(double gbps) {
        return Formats.rounded(gbps).replace(",", "") + " Gbps";
    }
}
