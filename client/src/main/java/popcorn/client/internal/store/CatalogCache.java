package popcorn.client.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import popcorn.base.BadInputException;
import popcorn.base.VerificationException;
import popcorn.base.io.InputFiles;
import popcorn.base.io.Json;
import popcorn.client.internal.manifest.Deployment;
import popcorn.client.internal.manifest.SignedCatalog;
import popcorn.core.details.Details;

/** The manifests and details that a player has fetched, under their digests. They are public, and are checked when read. */
public final class CatalogCache {
    private static final String NEWEST = "newest";

    private final Path folder;

    public CatalogCache(PlayerFolder folder) {
        this(folder.resolve(""));
    }

    /** For reading, which needs neither the key nor the lock. */
    public CatalogCache(Path service) {
        folder = service.resolve("catalog");
    }

    /** The catalog that was last accepted. */
    public Optional<SignedCatalog> newest(Deployment deployment) {
        return read(NEWEST).flatMap(digest -> catalog(new String(digest, UTF_8), deployment));
    }

    public Optional<SignedCatalog> catalog(String digest, Deployment deployment) {
        try {
            return read(digest)
                    .map(wire -> deployment.reopen(wire, folder.toString()))
                    .filter(catalog -> catalog.signed().digest().equals(digest));
        } catch (VerificationException | BadInputException damaged) {
            return Optional.empty();
        }
    }

    public Optional<byte[]> details(Details.Reference reference) {
        return read(reference.sha256())
                .filter(file -> Details.Reference.to(file).equals(reference));
    }

    private Optional<byte[]> read(String name) {
        return Optional.of(name)
                .filter(text -> text.matches("\\w+"))
                .map(folder::resolve)
                .filter(Files::exists)
                .map(file -> InputFiles.read(file, Json.MAX_BYTES));
    }

    public synchronized void putNewest(SignedCatalog catalog) throws IOException {
        put(catalog);
        PlayerFolder.replace(folder.resolve(NEWEST), catalog.signed().digest().getBytes(UTF_8));
    }

    synchronized void put(SignedCatalog catalog) throws IOException {
        byte[] wire = catalog.signed().toWire();
        if (!read(catalog.signed().digest())
                .filter(stored -> Arrays.equals(stored, wire))
                .isPresent()) {
            PlayerFolder.replace(folder.resolve(catalog.signed().digest()), wire);
        }
    }

    public synchronized void putDetails(Details.Reference reference, byte[] file) throws IOException {
        PlayerFolder.replace(folder.resolve(reference.sha256()), file);
    }

    /** Deletes all but what has these digests. */
    public synchronized void retain(Set<String> digests) throws IOException {
        for (Path file : PlayerFolder.childrenOf(folder)) {
            if (!file.endsWith(NEWEST) && !digests.contains(String.valueOf(file.getFileName()))) {
                Files.delete(file);
            }
        }
    }
}
