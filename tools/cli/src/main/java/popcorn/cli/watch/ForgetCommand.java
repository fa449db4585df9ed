package popcorn.cli.watch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.Subcommand;
import popcorn.client.internal.store.PlayerFolder;

@Command(
        name = "forget",
        description =
                "Delete the player's history, downloads and paired devices, for every service, or only what is named.")
public final class ForgetCommand extends Subcommand {
    @Option(names = "--history", description = "What was watched, and the preferred languages.")
    private boolean history;

    @Option(names = "--downloads", description = "Every download, kept ones too.")
    private boolean downloads;

    @Option(names = "--devices", description = "Every paired device.")
    private boolean devices;

    @Mixin
    private DataOptions data;

    @Override
    public Integer call() throws IOException {
        List<Path> services = data.location().services();
        var parts = EnumSet.noneOf(PlayerFolder.Part.class);
        Map.of(
                        PlayerFolder.Part.HISTORY,
                        history,
                        PlayerFolder.Part.DOWNLOADS,
                        downloads,
                        PlayerFolder.Part.DEVICES,
                        devices)
                .forEach((part, named) -> {
                    if (named) {
                        parts.add(part);
                    }
                });
        for (Path service : services) {
            PlayerFolder.erase(service, parts);
        }
        tell(
                services.isEmpty()
                        ? "%s holds nothing of the player's."
                                .formatted(data.location().folder())
                        : "Deleted %s in %s."
                                .formatted(
                                        parts.isEmpty()
                                                ? "all that the player kept"
                                                : "the "
                                                        + parts.stream()
                                                                .map(PlayerFolder.Part::fileName)
                                                                .collect(Collectors.joining(" and ")),
                                        data.location().folder()));
        return Commands.DONE;
    }
}
