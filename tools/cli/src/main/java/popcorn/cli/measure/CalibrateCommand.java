package popcorn.cli.measure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import popcorn.base.BadInputException;
import popcorn.base.io.Staged;
import popcorn.base.units.Bytes;
import popcorn.calibrate.Calibration;
import popcorn.calibrate.Turns;
import popcorn.cli.terminal.Arguments;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.Subcommand;
import popcorn.plan.MachineType;

@Command(
        name = "calibrate",
        description = "Measure this machine's passes, replies and disk, as a file for a spec's 'machines:'.")
public final class CalibrateCommand extends Subcommand {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Where to write it (default: standard output).")
    private @Nullable Path output;

    @Option(
            names = "--name",
            defaultValue = "this-machine",
            paramLabel = "TYPE",
            description = "The type's name, such as i4i.4xlarge (default: ${DEFAULT-VALUE}).")
    private String name;

    @Option(
            names = "--dir",
            defaultValue = ".",
            paramLabel = "DIR",
            description = "A folder on the disk that will hold the library (default: this one).")
    private Path folder;

    @Option(
            names = "--scratch",
            defaultValue = "2 GiB",
            paramLabel = "SIZE",
            converter = Arguments.Size.class,
            description = "How much to write and read there (default: ${DEFAULT-VALUE}).")
    private Bytes scratch;

    @Option(names = "--threads", paramLabel = "N", description = "Cores to compute on (default: all).")
    private int threads = Runtime.getRuntime().availableProcessors();

    @Option(names = "--turn", defaultValue = "500 ms", hidden = true, converter = Arguments.Time.class)
    private Duration turn;

    @Option(
            names = "--rounds",
            defaultValue = "11",
            paramLabel = "N",
            description = "How many timings each figure is the slow quartile of (default: ${DEFAULT-VALUE}).")
    private int rounds;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!MachineType.NAME.matcher(name).matches()) {
            throw new BadInputException("--name may hold only letters, digits, dots and dashes.");
        }
        if (!Files.isDirectory(folder)) {
            throw new BadInputException("--dir: %s is not a folder.".formatted(folder));
        }
        try (Staged staged = output == null ? null : Staged.file(output)) {
            String text = Calibration.measure(
                    name,
                    Arguments.within("--threads", threads, 1, 4096),
                    folder,
                    scratch,
                    new Turns(turn, Arguments.within("--rounds", rounds, 1, 99)),
                    err()::println);
            if (staged == null) {
                out().print(text);
            } else {
                staged.commit(text);
            }
        }
        return Commands.DONE;
    }
}
