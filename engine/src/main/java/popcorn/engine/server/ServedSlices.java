package popcorn.engine.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.Map;
import java.util.stream.Stream;
import popcorn.core.BadInputException;
import popcorn.core.io.InputFiles;
import popcorn.core.library.LibraryFolder;
import popcorn.core.library.Manifest;
import popcorn.core.library.SignedManifest;
import popcorn.core.library.StripeFormat;
import popcorn.core.units.Durations;
import popcorn.core.units.Figures;
import popcorn.engine.store.ReplyStore;
import popcorn.service.Shelf;

/** One generation's slices on this machine, with the viewers and threads that are at work on them. */
final class ServedSlices implements Shelf.Served {
    /** A spool with less room than this is about to fail passes. */
    private static final long LEAST_FREE_BYTES = 16 << 20;

    final Manifest manifest;
    final String domain;
    final int mostParts;
    final Dispatcher dispatcher;
    final ReplyStore store;
    private final SignedManifest signed;
    private final LibraryFolder library;
    private final Host host;
    private final Workers workers;

    ServedSlices(LibraryFolder library, SignedManifest signed, Host host) {
        this.library = library;
        this.signed = signed;
        this.host = host;
        manifest = signed.manifest();
        Manifest.Holdings holdings = manifest.domainOf(host.machine)
                .orElseThrow(() -> new BadInputException("the library has no machine '%s'. Its machines are %s."
                        .formatted(
                                host.machine,
                                Figures.some(manifest.domains().stream()
                                        .flatMap(each -> each.machines().keySet().stream())
                                        .toList()))));
        domain = holdings.name();
        mostParts = manifest.mostParts();
        if (relays()
                && (host.settings.peers() == null
                        || !host.settings
                                .peers()
                                .name()
                                .equals(manifest.domains().getLast().name()))) {
            throw new BadInputException(
                    "this machine relays for domain %s. Name that domain's endpoint file with --peers."
                            .formatted(manifest.domains().getLast().name()));
        }
        if (manifest.mode() == Manifest.Mode.BLOCKS && host.settings.receiptKey() == null) {
            throw new BadInputException(
                    "a mirror signs its replies. Make a key with 'popcorn keygen', and name it with --receipt-key.");
        }
        BitSet held = manifest.slicesOf(host.machine);
        held.stream().forEach(slice -> requireWhole(library.slice(slice), manifest.stripeFormat()));
        try {
            store = new ReplyStore(manifest.layout().replyBytes(), host.replyMemory, host.settings.spool());
        } catch (IOException e) {
            throw new BadInputException(
                    "cannot keep replies in %s: %s. Choose another folder with --spool."
                            .formatted(host.settings.spool(), InputFiles.reason(e)),
                    e);
        }
        dispatcher = new Dispatcher(
                manifest.timetable(),
                held,
                holdings.standingBy(host.machine),
                manifest.layout().stripes(),
                host.admission(manifest.timetable()),
                host::now);
        workers = new Workers(dispatcher, library, manifest.stripeFormat(), store, host);
    }

    private static void requireWhole(Path file, StripeFormat format) {
        try {
            if (Files.size(file) != format.fileBytes()) {
                throw new BadInputException("%s has %d bytes, not %d. Copy it again."
                        .formatted(file, Files.size(file), format.fileBytes()));
            }
        } catch (IOException e) {
            throw new BadInputException("cannot read %s. Copy it again.".formatted(InputFiles.describe(e)), e);
        }
    }

    boolean relays() {
        return manifest.mode() == Manifest.Mode.RELAY
                && domain.equals(manifest.domains().getFirst().name());
    }

    boolean masks() {
        return manifest.mode() == Manifest.Mode.RELAY && !relays();
    }

    Stream<String> problems() {
        boolean full = host.settings.spool().toFile().getUsableSpace()
                < Math.max(LEAST_FREE_BYTES, manifest.layout().replyBytes());
        return Stream.concat(
                Stream.ofNullable(full ? "the disk of %s is full".formatted(host.settings.spool()) : null),
                host.unreadable.entrySet().stream()
                        .filter(entry -> entry.getKey().startsWith(library.root()))
                        .map(Map.Entry::getValue));
    }

    @Override
    public SignedManifest signed() {
        return signed;
    }

    @Override
    public boolean used() {
        return dispatcher.used();
    }

    @Override
    public Duration idle() {
        return Durations.ofSeconds(dispatcher.idleSeconds());
    }

    @Override
    public void close() throws IOException {
        workers.close();
        store.close();
    }
}
