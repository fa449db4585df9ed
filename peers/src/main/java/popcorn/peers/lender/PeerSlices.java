package popcorn.peers.lender;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.VerificationException;
import popcorn.base.io.Staged;
import popcorn.core.Generation;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.manifest.SignedManifest;
import popcorn.core.manifest.Volume;
import popcorn.core.peers.Announcement;
import popcorn.core.peers.PeerAssignment;
import popcorn.core.peers.SliceSet;
import popcorn.engine.ServedSlices;
import popcorn.server.generations.GenerationRegistry;
import popcorn.server.store.SliceSupply;

/** Brings a peer's disk, and what it serves, level with its assignment. One thread changes it, and any may ask what it holds. */
final class PeerSlices {
    private static final System.Logger LOG = System.getLogger(PeerSlices.class.getName());

    private final PeerFolder folder;
    private final OriginClient origin;
    private final GenerationRegistry<ServedSlices> registry;
    private final BiFunction<LibraryFolder, SignedManifest, ServedSlices> opener;
    private final long diskBytes;
    private final AtomicLong fetchedBytes = new AtomicLong();

    /** For each generation and collection, the slices that are whole and verified. Each set is replaced, and never changed. */
    private final Map<Generation, List<BitSet>> held = new ConcurrentHashMap<>();

    PeerSlices(
            PeerFolder folder,
            OriginClient origin,
            GenerationRegistry<ServedSlices> registry,
            BiFunction<LibraryFolder, SignedManifest, ServedSlices> opener,
            long diskBytes) {
        this.folder = folder;
        this.origin = origin;
        this.registry = registry;
        this.opener = opener;
        this.diskBytes = diskBytes;
    }

    List<Announcement.Holding> all() {
        return held.entrySet().stream()
                .map(entry -> new Announcement.Holding(
                        entry.getKey(),
                        entry.getValue().stream().map(SliceSet::new).toList()))
                .toList();
    }

    long fetchedBytes() {
        return fetchedBytes.get();
    }

    /** Serves what an earlier run left. */
    void load() throws IOException {
        for (LibraryFolder library : folder.generations().libraries()) {
            try {
                serve(library.readManifest());
            } catch (VerificationException | BadInputException unusable) {
                Staged.deleteTree(library.root());
            }
        }
    }

    /** A file has its name only once it has been verified. */
    private ServedSlices serve(SignedManifest signed) {
        Manifest manifest = signed.manifest();
        LibraryFolder library = folder.library(manifest.generation());
        ServedSlices served = opener.apply(library, signed);
        held.put(
                manifest.generation(),
                new CopyOnWriteArrayList<>(
                        Collections.nCopies(manifest.collections().size(), new BitSet())));
        for (int number = 0; number < manifest.collections().size(); number++) {
            PackedCollection collection = manifest.collections().get(number);
            var present = new BitSet();
            IntStream.range(0, collection.layout().slices())
                    .filter(slice ->
                            collection.filesOf(slice).stream().allMatch(file -> Files.exists(library.path(file))))
                    .forEach(present::set);
            change(served, number, slices -> slices.or(present));
        }
        registry.add(served);
        return served;
    }

    private static Generation generationOf(ServedSlices served) {
        return served.signed().manifest().generation();
    }

    private BitSet slicesOf(ServedSlices served, int collection) {
        return (BitSet)
                requireNonNull(held.get(generationOf(served))).get(collection).clone();
    }

    private void change(ServedSlices served, int collection, Consumer<BitSet> edit) {
        BitSet slices = slicesOf(served, collection);
        edit.accept(slices);
        served.collections().get(collection).dispatcher().hold(slices);
        requireNonNull(held.get(generationOf(served))).set(collection, slices);
    }

    /**
     * Fetches what is missing, and deletes what is no longer wanted. It returns early once {@code current} is false.
     *
     * @param damaged files that a pass has found to be so
     */
    void follow(PeerAssignment assignment, VerifyingKey key, Set<Path> damaged, BooleanSupplier current)
            throws IOException {
        ServedSlices newest = newest(assignment.wanted().generation(), key);
        Manifest manifest = newest.signed().manifest();
        List<ServedSlices> older =
                registry.all().stream().filter(served -> !served.equals(newest)).toList();
        for (ServedSlices served : registry.all()) {
            dropUnwanted(served, served.equals(newest) ? assignment.wanted() : null, damaged);
        }
        var supply = new SliceSupply(
                origin.files(manifest, assignment.membership()),
                manifest,
                older.stream()
                        .map(served -> folder.library(generationOf(served)))
                        .toList(),
                Manifest::files,
                fetchedBytes::addAndGet);
        LibraryFolder library = folder.library(manifest.generation());
        // What has not changed is linked first, so that the old generations can go if there is no room for the rest.
        for (Volume.File file : wantedFiles(manifest, assignment.wanted())) {
            if (supply.heldCopy(file).isPresent() && !Files.exists(library.path(file))) {
                supply.provide(file, library.path(file));
            }
        }
        long used = folder.usedBytes();
        for (int number = 0; number < manifest.collections().size(); number++) {
            BitSet missing = wanted(manifest, assignment.wanted(), number);
            missing.andNot(slicesOf(newest, number));
            for (int slice : missing.stream().toArray()) {
                for (Volume.File file : manifest.collections().get(number).filesOf(slice)) {
                    if (!current.getAsBoolean()) {
                        return;
                    }
                    if (!Files.exists(library.path(file))) {
                        used = makeRoom(used, file.bytes(), older) + file.bytes();
                        supply.provide(file, library.path(file));
                    }
                }
                change(newest, number, slices -> slices.set(slice));
            }
        }
        retire(older.stream()
                .filter(served -> !assignment.live().contains(generationOf(served)))
                .toList());
    }

    private static BitSet wanted(Manifest manifest, Announcement.Holding wanted, int collection) {
        return wanted.of(collection)
                .get(0, manifest.collections().get(collection).layout().slices());
    }

    private static List<Volume.File> wantedFiles(Manifest manifest, Announcement.Holding wanted) {
        return IntStream.range(0, manifest.collections().size())
                .boxed()
                .flatMap(number -> wanted(manifest, wanted, number).stream()
                        .boxed()
                        .flatMap(slice -> manifest.collections().get(number).filesOf(slice).stream()))
                .toList();
    }

    private ServedSlices newest(Generation generation, VerifyingKey key) throws IOException {
        Optional<ServedSlices> known = registry.all().stream()
                .filter(served -> generationOf(served).equals(generation))
                .findFirst();
        if (known.isPresent()) {
            return known.get();
        }
        SignedManifest signed = origin.newestManifest(key);
        if (!signed.manifest().generation().equals(generation)) {
            throw new IOException("it has moved on to another generation");
        }
        LibraryFolder library = folder.library(generation);
        Files.createDirectories(library.root().resolve("public"));
        library.writeManifest(signed);
        LOG.log(System.Logger.Level.INFO, "following generation " + generation.id());
        return serve(signed);
    }

    /** With no {@code wanted}, only what is damaged. Unfinished downloads of slices that are no longer wanted go too. */
    private void dropUnwanted(ServedSlices served, Announcement.@Nullable Holding wanted, Set<Path> damaged)
            throws IOException {
        Manifest manifest = served.signed().manifest();
        LibraryFolder library = folder.library(manifest.generation());
        for (int number = 0;
                number < manifest.collections().size() && (wanted != null || !damaged.isEmpty());
                number++) {
            PackedCollection collection = manifest.collections().get(number);
            BitSet kept = wanted == null ? slicesOf(served, number) : wanted(manifest, wanted, number);
            BitSet whole = (BitSet) kept.clone();
            var stay = new HashSet<String>();
            for (int slice : kept.stream().toArray()) {
                for (Volume.File file : collection.filesOf(slice)) {
                    Path path = library.path(file);
                    if (damaged.contains(path)) {
                        whole.clear(slice);
                    } else {
                        stay.addAll(List.of(path.toString(), path + ".part"));
                    }
                }
            }
            change(served, number, slices -> slices.and(whole));
            for (Volume volume : collection.volumes()) {
                Path files = Files.createDirectories(library.folderOf(volume.id()));
                try (Stream<Path> listed = Files.list(files)) {
                    for (Path path : listed.filter(file -> !stay.contains(file.toString()))
                            .toList()) {
                        Files.delete(path);
                    }
                }
            }
        }
    }

    /** Returns the bytes in use. The owner's limit holds whatever the origin asks for. */
    private long makeRoom(long used, long bytes, List<ServedSlices> older) throws IOException {
        if (used + bytes <= diskBytes) {
            return used;
        }
        retire(older);
        long left = folder.usedBytes();
        if (left + bytes > diskBytes) {
            throw new IOException("it asks for more than --disk allows");
        }
        return left;
    }

    private void retire(List<ServedSlices> generations) throws IOException {
        for (ServedSlices served : generations) {
            if (held.remove(generationOf(served)) != null) {
                registry.remove(served);
                Staged.deleteTree(folder.library(generationOf(served)).root());
            }
        }
    }
}
