package popcorn.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import popcorn.base.text.Table;
import popcorn.base.units.Formats;
import popcorn.calibrate.Crowd;
import popcorn.calibrate.DiskTimer;
import popcorn.calibrate.KernelTimer;
import popcorn.calibrate.NoiseLibrary;
import popcorn.core.layout.Layout;
import popcorn.core.manifest.Volume;
import popcorn.engine.pass.Workers;

/** The whole object server on one core, from a library of 8 GB to viewers under TLS, beside its kernel and its disk. */
final class ServerSuite {
    private static final int OBJECTS = 8192;
    private static final int CHUNK_BYTES = 62_500;
    private static final int SLICES = 16;
    private static final int ROUNDS = 3;
    /** Code that runs once for a reply is compiled only after tens of thousands, and these viewers take 16,384. */
    private static final int CROWDS_TO_WARM_UP = 3;

    /** A profile is easier to read with only one. */
    private static final List<Integer> BATCHES = Stream.of(
                    System.getProperty("popcorn.server.batches", "16,64,256").split(","))
            .map(Integer::valueOf)
            .toList();

    /** Passes over the first slices begin while queries are still coming, so their batches are not full. */
    private static final int FIRST_MARK = 2;

    /** The server is as busy at this mark as at the first, with one more slice to go. */
    private static final int LAST_MARK = SLICES - 2;

    /** In Gbps of batch x library, but for the share of the processor time that went to the JIT. */
    private record Round(double byProcessor, double byClock, double kernel, double disk, double compiling) {}

    private ServerSuite() {}

    static void run(Path scratch) throws IOException, InterruptedException {
        NoiseLibrary library = NoiseLibrary.write(scratch.resolve("library"), OBJECTS, CHUNK_BYTES, SLICES);
        Table table = Table.of(
                "batch",
                "kernel, Gbps",
                "server, Gbps a processor-second",
                "ratio",
                "JIT's share",
                "disk x batch, Gbps",
                "server, Gbps by the clock",
                "ratio to the lower");
        Programs.pinThisProcess("1");
        try (var server = new TlsServer(library.folder(), library.tokenKey(), Seat.on("0"), scratch);
                Crowd crowd = server.crowd();
                var kernel = new KernelTimer(OBJECTS, CHUNK_BYTES, 1)) {
            server.warmUp(crowd, 1024, 1);
            for (int i = 0; i < CROWDS_TO_WARM_UP; i++) {
                server.warmUp(crowd, 1024, SLICES);
            }
            server.warmUp(crowd, 16, SLICES);
            for (int batch : BATCHES) {
                var rounds = new ArrayList<Round>();
                for (int i = 0; i < ROUNDS; i++) {
                    rounds.add(round(library, server, crowd, kernel, batch));
                }
                table.add(
                        Formats.count(batch),
                        Formats.rounded(Suites.median(rounds, Round::kernel)),
                        Formats.rounded(Suites.median(rounds, Round::byProcessor)),
                        Suites.ratio(Suites.median(rounds, round -> round.byProcessor / round.kernel), 1),
                        Formats.percent(Suites.median(rounds, Round::compiling)),
                        Formats.rounded(Suites.median(rounds, Round::disk)),
                        Formats.rounded(Suites.median(rounds, Round::byClock)),
                        Suites.ratio(
                                Suites.median(rounds, round -> round.byClock / Math.min(round.byProcessor, round.disk)),
                                1));
            }
        }
        Suites.print("The whole server on one core", table);
    }

    /** The cores of a shared machine drift apart in speed, from one second to the next. */
    private static double onServersCore(KernelTimer kernel, int batch) throws IOException, InterruptedException {
        Programs.pinThisProcess("0");
        double gbps = kernel.gbps(batch, Duration.ofSeconds(1));
        Programs.pinThisProcess("1");
        return gbps;
    }

    private static Round round(NoiseLibrary library, TlsServer server, Crowd crowd, KernelTimer kernel, int batch)
            throws IOException, InterruptedException {
        int[] received = new int[SLICES];
        double[] clock = new double[SLICES];
        double[] cpu = new double[SLICES];
        double kernelBefore = onServersCore(kernel, batch);
        double compiling = -server.threadSeconds("C2 Compiler");
        double whole = -server.cpuSeconds();
        crowd.viewTogether(batch, SLICES, (slice, seconds) -> {
            if (++received[slice] == batch) {
                clock[slice] = System.nanoTime() / 1e9;
                cpu[slice] = server.cpuSeconds();
            }
        });
        compiling += server.threadSeconds("C2 Compiler");
        whole += server.cpuSeconds();
        double kernelAfter = onServersCore(kernel, batch);
        Layout layout = library.collection().layout();
        double gigabits = 8e-9 * (LAST_MARK - FIRST_MARK) * batch * layout.rows() * layout.rowBytes();
        double diskSeconds = 0;
        for (Volume.File file : library.manifest().files()) {
            diskSeconds += 8.0
                    * file.bytes()
                    / DiskTimer.read(library.folder().path(file), Workers.readers(1))
                            .bitsPerSecond();
        }
        return new Round(
                gigabits / (cpu[LAST_MARK] - cpu[FIRST_MARK]),
                gigabits / (clock[LAST_MARK] - clock[FIRST_MARK]),
                (kernelBefore + kernelAfter) / 2,
                8e-9 * batch * SLICES * layout.sliceBytes() / diskSeconds,
                compiling / whole);
    }
}
