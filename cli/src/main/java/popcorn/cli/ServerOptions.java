package popcorn.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.core.library.LibraryFolder;

/** What both servers are told, and how both live: they print their address once ready, and run until stopped. */
final class ServerOptions {
    @Parameters(paramLabel = "LIBRARY", description = "A packed library.")
    private Path library;

    @Option(
            names = "--port",
            defaultValue = "0",
            paramLabel = "N",
            description = "The port on loopback (default: any free one).")
    int port;

    /** A pipe from the parent closes however the parent dies, so its servers never outlive it. */
    @Option(names = "--stop-with-stdin", hidden = true)
    private boolean stopWithStdin;

    LibraryFolder library() {
        return new LibraryFolder(library);
    }

    void run(URI address, PrintWriter out) throws IOException, InterruptedException {
        out.println(address);
        if (stopWithStdin) {
            System.in.transferTo(OutputStream.nullOutputStream());
        } else {
            new CountDownLatch(1).await();
        }
    }
}
