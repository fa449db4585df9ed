package popcorn.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import popcorn.base.BadInputException;
import popcorn.base.io.InputFiles;
import popcorn.base.io.Json;
import popcorn.base.io.OutputFiles;
import popcorn.base.io.Staged;
import popcorn.core.config.RevocationList;
import popcorn.core.crypto.Sha256;
import popcorn.core.crypto.SigningKeys;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.SignedManifest;
import popcorn.core.protocol.ShareKey;
import popcorn.keyserver.Ledger;
import popcorn.server.auth.Revocations;

/** What a service on this computer keeps from one run to the next, whichever library it serves. One process has it at a time. */
final class ServiceState implements AutoCloseable {
    private static final int FORMAT_VERSION = 1;

    final Path root;
    private final FileChannel lock;
    private final Consumer<String> warn;
    private final Set<String> claimed = new HashSet<>();
    private final PortReservations reservations = new PortReservations();
    private Stored stored;

    /**
     * The content of state.json.
     *
     * @param manifestKey the distributor's first, which viewers pin
     * @param packedAtEpochMillis of the newest generation that has been served
     */
    record Stored(
            int formatVersion,
            String manifestKey,
            boolean requireTokens,
            long packedAtEpochMillis,
            SortedMap<String, Integer> ports) {}

    /** Its folder beside a library. A service's libraries share it, and another distributor's have their own. */
    static Path beside(Path libraries, VerifyingKey distributor) {
        return libraries
                .resolve("popcorn-state")
                .resolve(Sha256.hex(distributor.base64().getBytes(UTF_8)).substring(0, 16));
    }

    ServiceState(Path folder, VerifyingKey distributor, Consumer<String> warn) throws IOException {
        this.warn = warn;
        root = folder.toAbsolutePath().normalize();
        try {
            Files.createDirectories(root, OutputFiles.ownerOnly(root, "rwx------"));
            lock = FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw new BadInputException(
                    "cannot keep the service's state in %s: %s. Name another folder with --state."
                            .formatted(folder, InputFiles.reason(e)),
                    e);
        }
        if (lock.tryLock() == null) {
            throw new BadInputException(
                    "this service is up already, with its state in %s. Stop that one first. If it was given a folder of libraries, it takes a new one by itself."
                            .formatted(folder));
        }
        stored = Files.exists(file())
                ? Json.read(file(), Stored.class, "service's state", FORMAT_VERSION)
                : new Stored(FORMAT_VERSION, distributor.base64(), false, Long.MIN_VALUE, new TreeMap<>());
    }

    private Path file() {
        return root.resolve("state.json");
    }

    private void save(boolean requireTokens, long packedAt) {
        stored = new Stored(FORMAT_VERSION, stored.manifestKey(), requireTokens, packedAt, stored.ports());
        Staged.write(file(), Json.write(stored));
    }

    VerifyingKey distributor() {
        return new VerifyingKey(stored.manifestKey());
    }

    boolean requiresTokens() {
        return stored.requireTokens();
    }

    void requireTokens(boolean required) {
        save(required, stored.packedAtEpochMillis());
    }

    /** Throws unless viewers and servers would take this generation. */
    void requireSuccessor(LibraryFolder library, SignedManifest signed) {
        if (!signed.followsFrom(distributor())) {
            throw new BadInputException(
                    "%s is signed by another key than the service in %s. Give it a --state of its own."
                            .formatted(library.root(), root));
        }
        if (signed.manifest().isPostdated(Instant.now())) {
            throw new BadInputException("%s cannot be served: %s"
                    .formatted(library.root(), signed.manifest().postdatedAdvice()));
        }
        if (signed.manifest().packedAtEpochMillis() < stored.packedAtEpochMillis()) {
            throw new BadInputException(
                    "%s is older than a library that this service has served, so its viewers would refuse it. To go back, pack it again with --reuse."
                            .formatted(library.root()));
        }
    }

    void served(Manifest manifest) {
        save(stored.requireTokens(), manifest.packedAtEpochMillis());
    }

    /** The port that this name had before, unless another program has taken it since. */
    int port(String name) {
        Integer port = stored.ports().get(name);
        if (claimed.add(name) && (port == null || !reservations.reserve(port))) {
            int free = reservations.reserveAnyBut(stored.ports().values());
            if (port != null) {
                warn.accept("another program has port %d, so %s moves to %d. Copies of client.json may need renewing."
                        .formatted(port, name, free));
            }
            stored.ports().put(name, free);
            save(stored.requireTokens(), stored.packedAtEpochMillis());
        }
        return requireNonNull(stored.ports().get(name));
    }

    /** All key servers count in one. */
    Path ledger() {
        return root.resolve("ledger.db");
    }

    Path tokenKeys() {
        return root.resolve("token-keys.json");
    }

    Path revocations(String machine) {
        return root.resolve("revocations-" + machine + ".json");
    }

    Path endpoints(String operator) {
        return root.resolve("endpoint-" + operator + ".json");
    }

    /** A mirror's, which is made when it is first asked for. */
    Path receiptKey(String domain) throws IOException {
        Path file = root.resolve("receipt-key-" + domain + ".json");
        if (!Files.exists(file)) {
            SigningKeys.fresh().write(file);
        }
        return file;
    }

    /** A domain's, likewise. */
    Path shareKey(String domain) throws IOException {
        Path file = root.resolve("share-key-" + domain + ".json");
        if (!Files.exists(file)) {
            ShareKey.fresh().write(file);
        }
        return file;
    }

    /** A machine's links to the libraries that it serves. */
    Path generations(String machine) throws IOException {
        return Files.createDirectories(root.resolve("generations").resolve(machine));
    }

    /** Takes in any counts and revocations that were kept within a library, as 0.1 did and as a key server does by default. */
    void adoptFrom(LibraryFolder library, List<String> keyServers) {
        Path counted = library.root().resolve("ledger.db");
        if (Files.exists(counted)) {
            try (var ledger = new Ledger(ledger())) {
                int unused = ledger.merge(counted);
            }
        }
        for (String machine : keyServers) {
            Stream.of(Revocations.FILE_NAME, "revocations-" + machine + ".json")
                    .map(library.root()::resolve)
                    .filter(Files::exists)
                    .forEach(file -> Revocations.sent(revocations(machine)).add(RevocationList.read(file)));
        }
    }

    @Override
    public void close() throws IOException {
        reservations.close();
        lock.close();
    }
}
