package popcorn.cli.watch;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import popcorn.base.BadInputException;
import popcorn.base.units.BitRate;
import popcorn.cli.terminal.Arguments;
import popcorn.cli.terminal.ConfigOption;
import popcorn.cli.terminal.Subcommand;
import popcorn.client.PopcornClient;
import popcorn.client.PopcornException;
import popcorn.client.Title;
import popcorn.core.config.Tokens;
import popcorn.core.manifest.Anonymity;

/** A command that talks to a running service. */
public abstract class ViewerCommand extends Subcommand {
    @Mixin
    private ConfigOption config;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "From 'popcorn token'. It is read whenever needed, so it may be replaced meanwhile.")
    private @Nullable Path tokenFile;

    @Option(
            names = "--min-anonymity",
            paramLabel = "N",
            description =
                    "Refuse a title that hides among fewer than so many, before anything is sent (default: the least in client.json, and 10 unless that is the whole library).")
    private @Nullable Integer minAnonymity;

    @Option(
            names = "--bitrate",
            paramLabel = "RATE",
            converter = Arguments.Rate.class,
            description = "Of the library's bitrates, take the highest within this (default: what the link carries).")
    private @Nullable BitRate bitrate;

    @Option(
            names = "--pace",
            paramLabel = "N",
            description =
                    "Fetch at most so many times the plan's rate: 1, 2, 4, 8 or 16 (default: 16, as far as the link, the service and this computer have room).")
    private @Nullable Integer pace;

    @Option(
            names = "--no-peers",
            description = "Fetch from the service's own machines alone. Peers learn no title, but see your address.")
    private boolean noPeers;

    @Option(
            names = "--give-up-after",
            paramLabel = "TIME",
            converter = Arguments.Time.class,
            description = "How long a download waits for a lost network or server (default: 15 min).")
    private @Nullable Duration patience;

    protected abstract int call(PopcornClient client) throws IOException, InterruptedException;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Optional<Integer> least = Optional.ofNullable(minAnonymity)
                .map(given -> Arguments.within("--min-anonymity", given, 1, Integer.MAX_VALUE));
        Optional<Integer> most =
                Optional.ofNullable(pace).map(given -> Arguments.within("--pace", given, 1, Integer.MAX_VALUE));
        Path tokens = tokenFile;
        try (PopcornClient client = connect(config.file, tokens == null ? null : () -> Tokens.textOf(tokens))) {
            least.ifPresent(titles -> {
                client.acceptSmallClasses();
                client.requireAnonymity(titles);
            });
            most.ifPresent(client::limitPace);
            if (noPeers) {
                client.avoidPeers();
            }
            if (bitrate != null) {
                client.useBitrate(Math.round(bitrate.bitsPerSecond()));
            }
            if (patience != null) {
                client.giveUpAfter(patience);
            }
            return callUntilStopped(client);
        } catch (PopcornException e) {
            if (e.reason() == PopcornException.Reason.SETUP) {
                throw new BadInputException(String.valueOf(e.getMessage()), e);
            }
            if (e.reason() == PopcornException.Reason.ANONYMITY && least.isEmpty()) {
                throw new IOException(e.getMessage() + " To fetch it all the same, add --min-anonymity 1.", e);
            }
            throw e;
        }
    }

    protected PopcornClient connect(Path service, @Nullable Supplier<String> tokens)
            throws IOException, InterruptedException {
        return tokens == null ? PopcornClient.connect(service) : PopcornClient.connect(service, tokens);
    }

    private int callUntilStopped(PopcornClient client) throws IOException, InterruptedException {
        var stopper = new Thread(() -> stop(client));
        Runtime.getRuntime().addShutdownHook(stopper);
        try {
            return call(client);
        } finally {
            try {
                Runtime.getRuntime().removeShutdownHook(stopper);
            } catch (IllegalStateException stopping) {
                // The hook is running.
            }
        }
    }

    /** What Ctrl-C does. Servers would otherwise count the stream against the subscriber for another minute. */
    protected void stop(PopcornClient client) {
        client.cancel();
    }

    /** Says how well a title is hidden. Call it before the title is asked for. */
    final void tellAnonymity(PopcornClient client, Title title) {
        var anonymity = new Anonymity(title.anonymity(), client.titles().size());
        tell(client.guarantee());
        anonymity.warning().ifPresentOrElse(this::warn, () -> tell(anonymity.sentence()));
    }
}
