package popcorn.packager;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.core.BadInputException;
import popcorn.core.io.Staged;
import popcorn.core.library.ContentKey;
import popcorn.core.library.Generation;
import popcorn.core.library.Layout;
import popcorn.core.library.LibraryFolder;
import popcorn.core.library.Manifest;
import popcorn.core.library.SignedManifest;
import popcorn.core.library.SigningKey;
import popcorn.core.library.StripeFormat;
import popcorn.core.plan.Domain;
import popcorn.core.plan.Machine;
import popcorn.core.plan.Plan;
import popcorn.core.units.Bytes;

/** Encrypts and slices a library under fresh content keys. The output appears whole or not at all. */
public final class Packager {
    private final Plan plan;
    private final Layout layout;
    private final Path output;
    private final @Nullable SigningKey lastingKey;
    private final SecureRandom random = new SecureRandom();

    /**
     * Checks that the plan can be deployed.
     *
     * @param output a folder that does not exist yet, or is empty
     * @param lastingKey the distributor's key; if null, the one that is used is left in the library's secret folder
     */
    public Packager(Plan plan, Path output, @Nullable SigningKey lastingKey) throws IOException {
        this.plan = plan;
        this.output = output;
        this.lastingKey = lastingKey;
        layout = plan.layout();
        requireDeployable(plan);
        requireVacant(output);
    }

    private static void requireDeployable(Plan plan) {
        for (Domain domain : plan.domains()) {
            if (!domain.fileServers().isEmpty()) {
                throw new BadInputException(
                        "this plan has the paper's file servers and is for comparison only. Plan again without --method paper.");
            }
            domain.firstUnservedSlice(plan.lanes()).ifPresent(slice -> {
                throw new BadInputException(
                        "no machine of domain %s holds slice %d. Make the plan again with 'planner plan'."
                                .formatted(domain.name(), slice));
            });
        }
        if (plan.keyserver().machines().isEmpty()) {
            throw new BadInputException("the plan has no key server. Make it again with 'planner plan'.");
        }
    }

    /** Packs a folder's files; {@code progress} hears the share that is done, from any thread. */
    public Manifest pack(Path folder, DoubleConsumer progress) throws IOException, InterruptedException {
        List<Source> sources = Source.allIn(folder, plan.library());
        var format = new StripeFormat(layout, Generation.fresh(random));
        List<ContentKey> keys = Stream.generate(() -> ContentKey.fresh(random))
                .limit(layout.objects())
                .toList();
        try (Staged staged = Staged.folder(output)) {
            requireSpace(staged.path(), output, format.fileBytes() * layout.slices());
            var library = new LibraryFolder(staged.path());
            library.createFolders();
            List<String> digests = writeSlices(library, new SliceWriter(format, sources, keys), progress);
            for (Source source : sources) {
                source.requireUnchanged();
            }
            library.writeContentKeys(format.generation(), keys);
            List<Manifest.Listing> titles = IntStream.range(0, sources.size())
                    .mapToObj(object -> new Manifest.Listing(
                            sources.get(object).title(), sources.get(object).bytes(), object))
                    .toList();
            return publish(staged, manifest(format, titles, digests), SigningKey::fresh);
        }
    }

    /** Keeps another library's slices and keys, linked where the file system allows, under this plan's machines and times. */
    public Manifest reuse(LibraryFolder old) throws IOException {
        Manifest before = old.readManifest().manifest();
        var changes = new ArrayList<>(before.layout().changesTo(layout));
        Set<String> packed =
                before.titles().stream().map(Manifest.Listing::name).collect(Collectors.toSet());
        if (plan.library().folder() != null
                && !plan.library().entries().stream().allMatch(entry -> packed.contains(entry.name()))) {
            changes.add("the plan has new titles");
        }
        if (!changes.isEmpty()) {
            throw new BadInputException(
                    "%s cannot be reused: %s. Pack without --reuse, or plan with the same library.chunk."
                            .formatted(old.root(), String.join("; ", changes)));
        }
        try (Staged staged = Staged.folder(output)) {
            var library = new LibraryFolder(staged.path());
            library.createFolders();
            link(old.contentKeys(), library.contentKeys());
            for (int slice = 0; slice < layout.slices(); slice++) {
                link(old.slice(slice), library.slice(slice));
            }
            return publish(
                    staged,
                    manifest(before.stripeFormat(), before.titles(), before.sliceSha256()),
                    () -> SigningKey.read(old.signingKey()));
        }
    }

    private static void link(Path from, Path to) throws IOException {
        try {
            Files.createLink(to, from);
        } catch (FileSystemException | UnsupportedOperationException otherDisk) {
            Files.copy(from, to, StandardCopyOption.COPY_ATTRIBUTES);
        }
    }

    private Manifest publish(Staged staged, Manifest manifest, Supplier<SigningKey> defaultKey) throws IOException {
        var library = new LibraryFolder(staged.path());
        SigningKey key = lastingKey != null ? lastingKey : defaultKey.get();
        if (lastingKey == null) {
            key.write(library.signingKey());
        }
        library.writeManifest(SignedManifest.sign(manifest, key), key.manifestKey());
        staged.commit();
        return manifest;
    }

    private static void requireVacant(Path output) throws IOException {
        boolean vacant = !Files.exists(output);
        if (Files.isDirectory(output)) {
            try (Stream<Path> entries = Files.list(output)) {
                vacant = entries.findAny().isEmpty();
            }
        }
        if (!vacant) {
            throw new BadInputException(
                    "%s exists already, and packing over it could lose keys. Name a new folder.".formatted(output));
        }
    }

    private static void requireSpace(Path staging, Path output, long bytes) throws IOException {
        long free = Files.getFileStore(staging).getUsableSpace();
        if (free < bytes) {
            throw new BadInputException("the library needs %s, and the disk of %s has %s free. Choose another disk."
                    .formatted(new Bytes(bytes), output, new Bytes(free)));
        }
    }

    private List<String> writeSlices(LibraryFolder library, SliceWriter writer, DoubleConsumer progress)
            throws IOException, InterruptedException {
        var done = new AtomicInteger();
        try (ExecutorService pool =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors())) {
            try {
                List<Future<String>> slices = IntStream.range(0, layout.slices())
                        .mapToObj(slice -> pool.submit(() -> {
                            String digest = writer.write(slice, library.slice(slice));
                            progress.accept((double) done.incrementAndGet() / layout.slices());
                            return digest;
                        }))
                        .toList();
                var digests = new ArrayList<String>();
                for (Future<String> slice : slices) {
                    digests.add(slice.get());
                }
                return digests;
            } catch (ExecutionException e) {
                if (e.getCause() instanceof IOException io) {
                    throw io;
                }
                throw new IllegalStateException(e);
            } finally {
                pool.shutdownNow();
            }
        }
    }

    private Manifest manifest(StripeFormat format, List<Manifest.Listing> titles, List<String> digests) {
        return new Manifest(
                Manifest.FORMAT_VERSION,
                format.generation(),
                System.currentTimeMillis(),
                format.layout(),
                plan.timetable(),
                plan.lanes(),
                plan.keyserver().machines().stream().map(Machine::id).toList(),
                plan.domains().stream()
                        .map(domain -> new Manifest.Holdings(domain.name(), domain.placement()))
                        .toList(),
                titles,
                digests);
    }
}
