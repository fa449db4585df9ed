package popcorn.cli.pack;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import popcorn.base.io.Json;
import popcorn.base.io.Staged;
import popcorn.cli.terminal.Arguments;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.Subcommand;
import popcorn.core.crypto.SigningKey;
import popcorn.core.manifest.Manifest;
import popcorn.server.auth.Grant;

@Command(
        name = "token",
        description = "Issue a subscriber's token file: one token for each domain and one for the key server.")
public final class TokenCommand extends Subcommand {
    @Mixin
    private TokenKeyOptions library;

    @Option(
            names = "--subscriber",
            required = true,
            paramLabel = "NAME",
            description = "Whom it is for. Only the key server sees this.")
    private String subscriber;

    @Option(
            names = "--expires",
            defaultValue = "30 d",
            paramLabel = "TIME",
            converter = Arguments.Time.class,
            description = "How long it lasts (default: ${DEFAULT-VALUE}).")
    private Duration life;

    @Mixin
    private LimitOptions limits;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Where to write it, for its owner alone (default: standard output).")
    private @Nullable Path output;

    @Override
    public Integer call() throws IOException {
        String name = TokenKeyOptions.nameOf(subscriber);
        Manifest manifest = library.manifest();
        SigningKey key = library.keysOf(manifest).tokens();
        Grant holder = limits.grantTo(name);
        Instant now = Instant.now();
        String text = Json.write(holder.tokens(
                key, manifest.domains().stream().map(Manifest.Domain::name).toList(), now, now.plus(life)));
        if (output == null) {
            out().print(text);
        } else {
            Staged.writeSecret(output, text);
        }
        return Commands.DONE;
    }
}
