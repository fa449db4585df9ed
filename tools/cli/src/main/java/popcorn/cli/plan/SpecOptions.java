package popcorn.cli.plan;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.cli.terminal.ProgressLine;
import popcorn.cli.terminal.Subcommand;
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

    @Option(
            names = "--region",
            paramLabel = "NAME",
            description = "Which of the spec's regions to work on (default: the first).")
    private @Nullable String region;

    @Option(names = "--skip-broken", description = "Leave out videos that cannot be read, and go on with the rest.")
    private boolean skipBroken;

    @CommandLine.Spec(CommandLine.Spec.Target.MIXEE)
    private CommandLine.Model.CommandSpec command;

    private final Set<String> warned = new HashSet<>();

    Spec read(String... further) {
        Spec spec = SpecReader.read(
                file,
                Stream.concat(overrides.stream(), Stream.of(further)).toList(),
                new SpecReader.Reading(
                        (folder, languages) -> VideoCatalog.read(
                                folder,
                                languages,
                                skipBroken,
                                new ProgressLine(command.commandLine().getErr(), "Reading")::update),
                        this::warn),
                region);
        spec.catalog().warnings().forEach(this::warn);
        return spec;
    }

    /** For a command whose figures are of one deployment. */
    Spec readOneRegion(String... further) {
        Spec spec = read(further);
        if (spec.audience().shares().size() > 1 && region == null) {
            warn("these figures are for the viewers in %s alone. --region selects another."
                    .formatted(spec.audience().planned()));
        }
        return spec;
    }

    /** Once each, though a sweep reads its spec many times, and a plan repeats its catalog's warnings. */
    void warn(String warning) {
        if (warned.add(warning)) {
            ((Subcommand) command.userObject()).warn(warning);
        }
    }

    /** Refuses an output that would replace the spec. */
    void protect(@Nullable Path output) throws IOException {
        if (output != null && Files.exists(output) && Files.exists(file) && Files.isSameFile(output, file)) {
            throw new BadInputException("%s is the spec itself. Write to another file.".formatted(output));
        }
    }
}
