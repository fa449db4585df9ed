package popcorn.planner.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.core.BadInputException;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.SpecReader;

/** The spec that a command works on. */
final class SpecOptions {
    @Parameters(
            paramLabel = "SPEC",
            defaultValue = "catalog.yaml",
            description = "The spec (default: ${DEFAULT-VALUE}).")
    private Path file;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "Override a key, as in workload.concurrent_viewers=1000.")
    private List<String> overrides = new ArrayList<>();

    Spec read(String... further) {
        return SpecReader.read(
                file, Stream.concat(overrides.stream(), Stream.of(further)).toList());
    }

    /** Refuses an output that would replace the spec. */
    void protect(@Nullable Path output) throws IOException {
        if (output != null && Files.exists(output) && Files.exists(file) && Files.isSameFile(output, file)) {
            throw new BadInputException("%s is the spec itself. Write to another file.".formatted(output));
        }
    }
}
