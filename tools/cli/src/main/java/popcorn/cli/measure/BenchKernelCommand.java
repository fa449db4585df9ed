package popcorn.cli.measure;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import popcorn.base.BadInputException;
import popcorn.base.text.Table;
import popcorn.base.units.Bytes;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.calibrate.KernelTimer;
import popcorn.cli.terminal.Arguments;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.Subcommand;
import popcorn.cli.terminal.TableOrJson;
import popcorn.core.layout.Layout;
import popcorn.engine.kernel.Kernel;

@Command(name = "kernel", description = "Time the XOR kernel on a slice in memory, in Gbps of batch x library bits.")
final class BenchKernelCommand extends Subcommand {
    @Option(
            names = "--rows",
            defaultValue = "8192",
            paramLabel = "N",
            description = "Rows of the slice (default: ${DEFAULT-VALUE}).")
    private int rows;

    @Option(
            names = "--row-bytes",
            defaultValue = "8192",
            paramLabel = "N",
            description = "Bytes in a row (default: ${DEFAULT-VALUE}).")
    private int rowBytes;

    @Option(
            names = "--batch",
            defaultValue = "1,16,64,256,1024,4096",
            split = ",",
            paramLabel = "N",
            description = "Batch sizes (default: ${DEFAULT-VALUE}).")
    private List<Integer> batches;

    @Option(names = "--threads", defaultValue = "1", paramLabel = "N", description = "Threads (default: 1).")
    private int threads;

    @Option(
            names = "--seconds",
            defaultValue = "2",
            paramLabel = "N",
            description = "How long to time each batch (default: 2).")
    private double seconds;

    @Mixin
    private TableOrJson format;

    record Result(int batch, double gbps, String method) {}

    record Results(String kernel, int rows, int rowBytes, int threads, List<Result> results) {}

    @Override
    public Integer call() throws InterruptedException {
        Arguments.within("--rows", rows, 1, Layout.MAX_OBJECTS);
        Arguments.within("--row-bytes", rowBytes, 1, Layout.MAX_CHUNK_BYTES);
        Arguments.within("--threads", threads, 1, 4096);
        if (!(seconds >= 0.01 && seconds <= 3600)) {
            throw new BadInputException("--seconds must be from 0.01 to 3600.");
        }
        int largest = batches.stream()
                .mapToInt(batch -> Arguments.within("--batch", batch, 1, 1 << 16))
                .max()
                .orElse(1);
        long needed = ((long) rows + 2L * largest) * (rowBytes + Layout.TILE_BYTES) + 2L * largest * rows;
        if (needed > 0.7 * Runtime.getRuntime().maxMemory()) {
            throw new BadInputException(
                    "this takes about %s, more than Java may use. Use fewer or shorter rows, or raise -Xmx in POPCORN_JAVA_OPTS."
                            .formatted(new Bytes(needed)));
        }
        var results = new ArrayList<Result>();
        try (var timer = new KernelTimer(rows, rowBytes, threads)) {
            for (int batch : batches) {
                results.add(new Result(batch, timer.gbps(batch, Durations.ofSeconds(seconds)), timer.method(batch)));
            }
        }
        out().print(format.render(new Results(Kernel.best().description(), rows, rowBytes, threads, results), () -> {
            Table table = Table.of("batch", "Gbps", "method");
            results.forEach(result ->
                    table.add(Integer.toString(result.batch()), Formats.rounded(result.gbps()), result.method()));
            return "kernel: " + Kernel.best().description() + "\n" + table.text();
        }));
        return Commands.DONE;
    }
}
