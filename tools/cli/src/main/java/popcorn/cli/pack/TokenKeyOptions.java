package popcorn.cli.pack;

import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.base.BadInputException;
import popcorn.core.crypto.SigningKeys;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.SignedManifest;
import popcorn.server.auth.Grant;

/** A library, and the key that signs its tokens. */
final class TokenKeyOptions {
    @Parameters(paramLabel = "LIBRARY", description = "A packed library, which names the domains.")
    private Path folder;

    @Option(
            names = "--signing-key",
            paramLabel = "FILE",
            description = "The keys that it was packed with (default: those in secret/).")
    private @Nullable Path signingKey;

    Manifest manifest() {
        return signed().manifest();
    }

    SignedManifest signed() {
        return new LibraryFolder(folder).readManifest();
    }

    SigningKeys keysOf(Manifest manifest) {
        SigningKeys keys =
                SigningKeys.read(Objects.requireNonNullElse(signingKey, new LibraryFolder(folder).signingKey()));
        if (!keys.tokens().verifyingKey().equals(manifest.tokenKey())) {
            throw new BadInputException(
                    "%s was packed with another signing key. Name that one with --signing-key.".formatted(folder));
        }
        return keys;
    }

    static String nameOf(String subscriber) {
        return Grant.nameOf(subscriber)
                .orElseThrow(() -> new BadInputException("a subscriber's name is 1 to 128 printable characters."));
    }
}
