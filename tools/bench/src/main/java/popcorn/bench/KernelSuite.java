package popcorn.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import popcorn.base.text.Table;
import popcorn.base.units.Formats;
import popcorn.engine.kernel.Kernel;
import popcorn.pir.simd.Form;
import popcorn.pir.simd.NativeKernel;

/** The kernel beside its limits and M4RI, and on two threads. The contestants take turns, and medians are compared. */
final class KernelSuite {
    private static final int ROUNDS = 3;
    private static final int ROW_BYTES = 8192;
    private static final int LARGE_ROW_BYTES = 128 << 10;

    private static final Seat ANY_CORE = Seat.on("0,1");

    private KernelSuite() {}

    static void run() throws Exception {
        Table peers = Table.of(
                "batch",
                "Popcorn, Gbps",
                "bare GFNI, Gbps",
                "ratio",
                "256-bit GFNI",
                "AVX2",
                "Java",
                "Java, 256-bit",
                "M4RI",
                "reading x batch",
                "bare shuffles");
        for (int batch : List.of(1, 16, 64, 256, 1024, 4096)) {
            double[] gbps = inTurn(List.of(
                    () -> kernel(batch, ROW_BYTES, 1, 1),
                    () -> Yardsticks.bareGfniGbps(batch).orElse(Double.NaN),
                    () -> runs(Form.GFNI_256)
                            ? forced(batch, ANY_CORE.withOptions("-Dpopcorn.kernel.form=gfni_256"))
                            : Double.NaN,
                    () -> runs(Form.AVX2)
                            ? forced(
                                    batch,
                                    ANY_CORE.withOptions("-Dpopcorn.kernel.form=avx2")
                                            .withVectorBits(256))
                            : Double.NaN,
                    () -> forced(batch, ANY_CORE.withoutNativeKernel()),
                    () -> forced(batch, ANY_CORE.withoutNativeKernel().withVectorBits(256)),
                    () -> Yardsticks.m4riGbps(KernelBenchmark.ROWS, ROW_BYTES, batch),
                    () -> batch * Yardsticks.readingGbps((long) KernelBenchmark.ROWS * ROW_BYTES),
                    () -> Yardsticks.bareShuffleGbps().orElse(Double.NaN)));
            var cells = new ArrayList<>(List.of(Integer.toString(batch)));
            Arrays.stream(gbps).forEach(each -> cells.add(Double.isNaN(each) ? "" : Formats.rounded(each)));
            cells.add(3, Double.isNaN(gbps[1]) ? "" : Suites.ratio(gbps[0], gbps[1]));
            peers.add(cells.toArray(String[]::new));
        }
        Suites.print("One thread, " + Kernel.best().description(), peers);

        Table memory = Table.of("Popcorn, Gbps", "reading, Gbps", "ratio");
        double[] large = inTurn(List.of(
                () -> kernel(1, LARGE_ROW_BYTES, 1, 1),
                () -> Yardsticks.readingGbps((long) KernelBenchmark.ROWS * LARGE_ROW_BYTES)));
        memory.add(Formats.rounded(large[0]), Formats.rounded(large[1]), Suites.ratio(large[0], large[1]));
        Suites.print("Batch 1 on a slice of 1 GiB", memory);

        Table scaling =
                Table.of("batch", "one thread, Gbps", "two threads, Gbps", "ratio", "ratio for two that share nothing");
        for (int batch : List.of(256, 4096)) {
            double[] gbps = inTurn(List.of(
                    () -> kernel(batch, ROW_BYTES, 1, 1),
                    () -> kernel(batch, ROW_BYTES, 2, 1),
                    () -> kernel(batch, ROW_BYTES, 1, 2)));
            scaling.add(
                    Integer.toString(batch),
                    Formats.rounded(gbps[0]),
                    Formats.rounded(gbps[1]),
                    Suites.ratio(gbps[1], gbps[0]),
                    Suites.ratio(gbps[2], gbps[0]));
        }
        Suites.print("Two threads", scaling);
    }

    private static double[] inTurn(List<Callable<Double>> contestants) throws Exception {
        List<List<Double>> results = Stream.<List<Double>>generate(ArrayList::new)
                .limit(contestants.size())
                .toList();
        for (int turn = 0; turn < ROUNDS * contestants.size(); turn++) {
            results.get(turn % contestants.size())
                    .add(contestants.get(turn % contestants.size()).call());
        }
        return results.stream().mapToDouble(Suites::median).toArray();
    }

    /** Gbps over so many separate slices, each worked on by so many threads. */
    private static double kernel(int batch, int rowBytes, int threads, int slices) throws RunnerException {
        var options = new OptionsBuilder()
                .include(KernelBenchmark.class.getName())
                .verbosity(VerboseMode.SILENT)
                .shouldFailOnError(true)
                .threads(slices)
                .param("batch", Integer.toString(batch))
                .param("rowBytes", Integer.toString(rowBytes))
                .param("threads", Integer.toString(threads));
        return new Runner(options.build()).runSingle().getPrimaryResult().getScore()
                * batch
                * KernelBenchmark.ROWS
                * rowBytes
                * 8
                / 1e9;
    }

    private static boolean runs(Form form) {
        return NativeKernel.get() instanceof NativeKernel.Loaded kernel
                && kernel.forms().contains(form);
    }

    /** Gbps as on a processor that has less, by {@code popcorn bench kernel}. */
    private static double forced(int batch, Seat seat) throws IOException, InterruptedException {
        ProcessBuilder command = seat.builder(
                List.of("bin/popcorn", "bench", "kernel", "--batch", batch, "--seconds", 0.5, "--format", "json"));
        return new ObjectMapper()
                .readTree(Programs.output(command.start()))
                .at("/results/0/gbps")
                .doubleValue();
    }
}
