package popcorn.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import popcorn.core.library.LibraryFolder;
import popcorn.core.units.Bytes;
import popcorn.engine.kernel.Kernel;
import popcorn.engine.server.ObjectServer;
import popcorn.terminal.Commands;
import popcorn.terminal.Subcommand;

@Command(name = "serve", description = "Run one object server of a library.")
final class ServeCommand extends Subcommand {
    @Mixin
    private ServerOptions options;

    @Option(names = "--machine", required = true, paramLabel = "ID", description = "Which machine of the plan this is.")
    private String machine;

    @Option(names = "--threads", paramLabel = "N", description = "Cores to compute on (default: all).")
    private int threads = Runtime.getRuntime().availableProcessors();

    @Option(
            names = "--reply-memory",
            paramLabel = "SIZE",
            converter = Arguments.Size.class,
            description = "Memory for replies (default: half the heap).")
    private Bytes replyMemory = new Bytes(Runtime.getRuntime().maxMemory() / 2);

    @Option(
            names = "--spool",
            paramLabel = "DIR",
            description = "Where further replies wait (default: the library's folder if it can be written).")
    private @Nullable Path spool;

    @Override
    public Integer call() throws IOException, InterruptedException {
        LibraryFolder library = options.library();
        Path folder = spool != null
                ? spool
                : Files.isWritable(library.root()) ? library.root() : Path.of(System.getProperty("java.io.tmpdir"));
        var settings = new ObjectServer.Settings(
                options.port, Arguments.within("--threads", threads, 1, 4096), replyMemory, folder);
        Kernel.best().warmUp();
        try (var server = new ObjectServer(library, machine, settings)) {
            err().println("kernel: " + Kernel.best().description());
            options.run(server.address(), out());
        }
        return Commands.DONE;
    }
}
