package popcorn.cli.terminal;

import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The file that says where a service is. */
public final class ConfigOption {
    @Option(
            names = "--config",
            defaultValue = "client.json",
            paramLabel = "FILE",
            description = "Where the service is (default: ${DEFAULT-VALUE}).")
    public Path file;
}
