package popcorn.cli.pack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import popcorn.base.BadInputException;
import popcorn.base.io.Json;
import popcorn.base.io.Staged;
import popcorn.base.units.Formats;
import popcorn.cli.terminal.Arguments;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.Subcommand;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.RevocationList;
import popcorn.core.crypto.SigningKey;
import popcorn.core.crypto.SigningKeys;
import popcorn.core.manifest.Manifest;
import popcorn.server.auth.RevocationPuller;
import popcorn.server.auth.RevocationSender;

@Command(
        name = "revoke",
        description =
                "End subscribers' tokens; exit with 1 if a key server could not be told. Other servers pull the list from those.")
public final class RevokeCommand extends Subcommand {
    @Mixin
    private TokenKeyOptions library;

    @Option(
            names = "--subscriber",
            paramLabel = "NAME",
            description = "Whose tokens end; it may be repeated. With none, the list is only sent again.")
    private List<String> subscribers = new ArrayList<>();

    @Option(
            names = "--reinstate",
            paramLabel = "NAME",
            description =
                    "Who may sign in at the provider again; it may be repeated. Anyone else needs only a new invitation or token file.")
    private List<String> reinstated = new ArrayList<>();

    @Option(
            names = "--list",
            defaultValue = "revoked.json",
            paramLabel = "FILE",
            description = "Your record of all revocations, which is sent whole (default: ${DEFAULT-VALUE}).")
    private Path file;

    @Option(
            names = "--config",
            defaultValue = "client.json",
            paramLabel = "FILE",
            description = "Where the key servers are (default: ${DEFAULT-VALUE}).")
    private Path config;

    @Option(
            names = "--wait",
            defaultValue = "1 min",
            paramLabel = "TIME",
            converter = Arguments.Time.class,
            description = "How long to keep trying a server that is down (default: ${DEFAULT-VALUE}).")
    private Duration patience;

    @Override
    public Integer call() throws IOException, InterruptedException {

        Manifest manifest = library.manifest();
        SigningKeys keys = library.keysOf(manifest);
        ClientConfig servers = ClientConfig.read(config);
        if (subscribers.isEmpty() && !Files.exists(file)) {
            throw new BadInputException(
                    "%s does not exist, so there is nothing to send. Name someone with --subscriber.".formatted(file));
        }
        long now = Instant.now().getEpochSecond();
        RevocationList list = RevocationList.read(file).with(at(subscribers, name -> now));
        SortedMap<String, Long> revoked = list.revokedAtEpochSeconds();
        list = list.reinstating(at(reinstated, name -> {
            if (!revoked.containsKey(name) || subscribers.contains(name)) {
                throw new BadInputException(
                        "%s has no earlier revocation of %s. Check the name.".formatted(file, name));
            }
            return Math.max(now, revoked.get(name) + 1);
        }));
        for (SigningKey key : keys.allTokenKeys()) {
            list = list.withPseudonyms(
                    manifest.domains().stream().map(Manifest.Domain::name).toList(), key);
        }
        Staged.write(file, Json.write(list));
        RevocationSender.Outcome outcome = RevocationSender.send(list, keys.tokens(), servers.keyEndpoints(), patience);
        outcome.failures().forEach((machine, reason) -> warn("%s was not told: %s.".formatted(machine, reason)));
        if (!outcome.failures().isEmpty()) {
            throw new IOException("%d of %s lack the list. When they are back, run this again without --subscriber."
                    .formatted(outcome.failures().size(), Formats.count(outcome.servers(), "key server")));
        }
        tell("The list of %s is on %s. Every other server pulls it within %d s."
                .formatted(
                        Formats.count(list.revokedAtEpochSeconds().size(), "subscriber"),
                        Formats.count(outcome.servers(), "key server"),
                        RevocationPuller.PERIOD.toSeconds()));
        return Commands.DONE;
    }

    private static Map<String, Long> at(List<String> names, Function<String, Long> time) {
        return names.stream().map(TokenKeyOptions::nameOf).distinct().collect(Collectors.toMap(name -> name, time));
    }
}
