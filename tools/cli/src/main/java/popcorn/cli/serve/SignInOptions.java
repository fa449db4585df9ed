package popcorn.cli.serve;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import popcorn.base.BadInputException;
import popcorn.cli.terminal.Arguments;

/** How a key server lets devices in. */
public final class SignInOptions {
    private static final Duration SHORTEST = Duration.ofSeconds(3);
    private static final Duration LONGEST = Duration.ofDays(1);

    @Option(
            names = "--sign-in",
            paramLabel = "FILE",
            description = "Sign subscribers in at this OpenID Connect provider (docs/operating/subscribers.md).")
    private @Nullable Path file;

    @Option(
            names = "--token-life",
            defaultValue = "15 min",
            paramLabel = "TIME",
            converter = Arguments.Time.class,
            description =
                    "How long a device's tokens last, and so how soon someone who is removed is out (default: ${DEFAULT-VALUE}).")
    private Duration tokenLife;

    public Optional<Path> file() {
        return Optional.ofNullable(file);
    }

    public Duration tokenLife() {
        if (tokenLife.compareTo(SHORTEST) < 0 || tokenLife.compareTo(LONGEST) > 0) {
            throw new BadInputException("--token-life must be from 3 s to a day.");
        }
        return tokenLife;
    }

    /** The same, for a key server that is another process. */
    public List<String> arguments() {
        return Stream.concat(
                        Stream.of("--token-life=%ds".formatted(tokenLife().toSeconds())),
                        file().map(named -> "--sign-in=" + named.toAbsolutePath()).stream())
                .toList();
    }
}
