package popcorn.cli.pack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import popcorn.base.BadInputException;
import popcorn.base.io.InputFiles;
import popcorn.cli.terminal.Arguments;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.Subcommand;
import popcorn.core.crypto.SigningKeys;
import popcorn.core.crypto.TokenKeys;
import popcorn.core.protocol.ShareKey;

@Command(
        name = "keygen",
        description = "Make signing keys, a distributor's or a mirror's, and print the public key to pin.")
public final class KeygenCommand extends Subcommand {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Where to keep it (default: signing-key.json, share-key.json or token-keys.json).")
    private @Nullable Path output;

    @Option(
            names = "--rotate",
            paramLabel = "OLD",
            description =
                    "Have these keys vouch for the new ones, so that viewers and servers follow with no new configuration.")
    private @Nullable Path old;

    @Option(
            names = "--grace",
            defaultValue = "30 d",
            paramLabel = "TIME",
            converter = Arguments.Time.class,
            description =
                    "With --rotate: how long tokens of the old keys are still taken. Give 0 if those have leaked (default: ${DEFAULT-VALUE}).")
    private Duration grace;

    @Option(
            names = "--shares",
            description = "Make a domain's share key instead, to which web pages encrypt their queries.")
    private boolean shares;

    @Option(
            names = "--token-keys-of",
            paramLabel = "KEYS",
            description =
                    "Write instead the part of these signing keys that a key server may hold, which cannot sign a manifest.")
    private @Nullable Path whole;

    @Override
    public Integer call() {
        if (whole != null) {
            return writeTokenKeys(whole);
        }
        if (shares && old != null) {
            throw new BadInputException(
                    "a share key is pinned by viewers' links, and cannot be rotated. Leave out --rotate.");
        }
        try {
            out().println(shares ? makeShareKey() : makeSigningKeys());
        } catch (IOException e) {
            throw new BadInputException(
                    "cannot write %s. Name a new file in a folder that exists.".formatted(InputFiles.describe(e)), e);
        }
        return Commands.DONE;
    }

    private int writeTokenKeys(Path from) {
        if (shares || old != null) {
            throw new BadInputException("--token-keys-of goes with neither --shares nor --rotate.");
        }
        Path file = Objects.requireNonNullElse(output, Path.of("token-keys.json"));
        if (Files.exists(file)) {
            // It replaces no other kind of key.
            TokenKeys unused = TokenKeys.read(file);
        }
        TokenKeys.takenFrom(from).write(file);
        return Commands.DONE;
    }

    private String makeShareKey() throws IOException {
        ShareKey key = ShareKey.fresh();
        key.write(Objects.requireNonNullElse(output, Path.of("share-key.json")));
        return key.publicKey();
    }

    private String makeSigningKeys() throws IOException {
        SigningKeys keys =
                old == null ? SigningKeys.fresh() : SigningKeys.read(old).rotated(Instant.now(), grace);
        keys.write(Objects.requireNonNullElse(output, Path.of("signing-key.json")));
        return keys.main().verifyingKey().base64();
    }
}
