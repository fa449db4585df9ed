package popcorn.cli.watch;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import popcorn.client.internal.store.PlayerFolder;

/** Where the player keeps history and downloads, by the XDG Base Directory Specification. */
final class DataOptions {
    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Where history and downloads are kept (default: ~/.local/share/popcorn).")
    private @Nullable Path folder;

    /** The key stays with the user's settings, so that a copy of the data, or a disk that it was put on, shows nothing. */
    PlayerFolder.Location location() {
        return new PlayerFolder.Location(
                folder != null ? folder : base("XDG_DATA_HOME", ".local/share"),
                base("XDG_CONFIG_HOME", ".config").resolve("player-key.json"));
    }

    private static Path base(String variable, String inHome) {
        return Optional.ofNullable(System.getenv(variable))
                .map(Path::of)
                .filter(Path::isAbsolute)
                .orElse(Path.of(requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")), inHome))
                .resolve("popcorn");
    }
}
