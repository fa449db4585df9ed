package popcorn.client.internal.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.base.io.OutputFiles;
import popcorn.base.io.Staged;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.decode.Checkpoint;
import popcorn.client.internal.download.Download;
import popcorn.client.internal.download.Downloader;
import popcorn.client.internal.download.Journal;
import popcorn.client.internal.download.Target;
import popcorn.client.internal.manifest.Deployment;
import popcorn.client.internal.manifest.SignedCatalog;
import popcorn.client.internal.wall.ReplyId;
import popcorn.client.internal.wall.Spool;
import popcorn.core.layout.Layout;
import popcorn.core.manifest.Listing;

/** One stream on disk: its chunks, what it is of, and how far it has come. Safe for concurrent use. */
public final class StoredDownload implements Journal {
    private static final String FOLDER = PlayerFolder.Part.DOWNLOADS.fileName();

    private final PlayerFolder folder;
    private final CatalogCache catalogs;
    private final String id;
    private final Card card;
    private final String key;
    private final ReplyFolder replies;
    private volatile @Nullable Origin origin;
    private volatile @Nullable SealedSpool spool;
    private volatile @Nullable Checkpoint checkpoint;
    private volatile Outcome outcome = Outcome.UNFINISHED;
    private volatile boolean kept;
    private long startedAtEpochMillis;

    /** Its catalogs are written with the first checkpoint, on the decoding side, so that the disk cannot delay a request. */
    private @Nullable Target unsaved;

    private boolean deleted;

    /** How its requests ended. None of these depends on the title or on a check. */
    public enum Outcome {
        UNFINISHED,
        STOPPED,
        FINISHED
    }

    /**
     * What is being fetched.
     *
     * @param chosenFrom with {@code manifest}, the digests of the one that the viewer chose from and the one that it began in
     * @param title its id in the first of those
     */
    record Origin(
            String chosenFrom,
            int title,
            String manifest,
            int rung,
            Listing listing,
            int chunkBytes,
            int chunks,
            double downloadSeconds) {}

    record Saved(
            int formatVersion,
            Card card,
            String key,
            Origin origin,
            Checkpoint checkpoint,
            Outcome outcome,
            boolean kept,
            long startedAtEpochMillis) {
        @Override
        public String toString() {
            return "Saved";
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record SavedHashList(int formatVersion, byte[] hashes) {}

    private StoredDownload(PlayerFolder folder, CatalogCache catalogs, String id, Card card, String key) {
        this.folder = folder;
        this.catalogs = catalogs;
        this.id = id;
        this.card = card;
        this.key = key;
        replies = new ReplyFolder(folder.resolve(name("")), HexFormat.of().parseHex(key));
    }

    /** Makes its file, so that a folder that cannot be written is found before anything is sent. */
    public static StoredDownload create(PlayerFolder folder, CatalogCache catalogs, Card card, Instant now)
            throws IOException {
        var download = new StoredDownload(
                folder,
                catalogs,
                UUID.randomUUID().toString(),
                card,
                HexFormat.of().formatHex(Sealer.freshKey()));
        download.startedAtEpochMillis = now.toEpochMilli();
        PlayerFolder.createFolders(folder.resolve(download.name("")));
        OutputFiles.writeSecret(folder.resolve(download.name("chunks")), new byte[0]);
        return download;
    }

    /** Those in a folder, the oldest first. One that has lost its record cannot be opened by anyone, and is deleted. */
    public static List<StoredDownload> allIn(PlayerFolder folder, CatalogCache catalogs) throws IOException {
        var all = new ArrayList<StoredDownload>();
        for (Path child : PlayerFolder.childrenOf(folder.resolve(FOLDER))) {
            String id = String.valueOf(child.getFileName());
            Saved saved = folder.read("%s/%s/record".formatted(FOLDER, id), Saved.class)
                    .orElse(null);
            if (saved == null) {
                Staged.deleteTree(child);
                continue;
            }
            var download = new StoredDownload(folder, catalogs, id, saved.card(), saved.key());
            download.checkpoint = saved.checkpoint();
            download.outcome = saved.outcome();
            download.kept = saved.kept();
            download.startedAtEpochMillis = saved.startedAtEpochMillis();
            download.attach(saved.origin());
            all.add(download);
        }
        all.sort(Comparator.comparingLong(download -> download.startedAtEpochMillis));
        return all;
    }

    private String name(String file) {
        return "%s/%s/%s".formatted(FOLDER, id, file);
    }

    private void attach(Origin found) throws IOException {
        spool = new SealedSpool(folder.resolve(name("chunks")), HexFormat.of().parseHex(key), found.chunkBytes());
        origin = found;
    }

    @Override
    public synchronized Spool open(Target target) throws IOException {
        if (origin == null) {
            unsaved = target;
            SignedCatalog.Entry chosen = target.chosen().getFirst();
            Layout layout = target.collection().layout();
            int parts = target.order().objects().size();
            attach(new Origin(
                    chosen.catalog().signed().digest(),
                    chosen.id(),
                    target.catalog().signed().digest(),
                    target.rung(),
                    target.order().titles().getFirst(),
                    layout.chunkBytes(),
                    parts * layout.slices(),
                    parts * target.collection().downloadSeconds()));
        }
        return requireNonNull(spool);
    }

    @Override
    public synchronized void save(Checkpoint latest) {
        checkpoint = latest;
        saveIfPossible();
    }

    @Override
    public synchronized boolean saveHashList(int part, byte[] hashes) {
        try {
            if (!deleted) {
                folder.write(name("hashes-" + part), new SavedHashList(PlayerFolder.FORMAT_VERSION, hashes));
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public Optional<byte[]> hashList(int part) {
        return folder.read(name("hashes-" + part), SavedHashList.class).map(SavedHashList::hashes);
    }

    @Override
    public boolean keep(ReplyId reply, byte[] bytes) {
        return replies.put(reply, bytes);
    }

    @Override
    public Optional<byte[]> reply(ReplyId reply) {
        return replies.get(reply);
    }

    @Override
    public void discard(ReplyId reply) {
        replies.remove(reply);
    }

    @Override
    public List<ReplyId> shelved() {
        try {
            return replies.sound();
        } catch (IOException unreadable) {
            return List.of();
        }
    }

    public synchronized void conclude(Outcome how) {
        outcome = how;
        saveIfPossible();
    }

    private void saveIfPossible() {
        try {
            write();
        } catch (IOException e) {
            // A later process goes on from an earlier checkpoint, and asks again for what came after it.
        }
    }

    public synchronized void setKept(boolean wanted) throws IOException {
        boolean before = kept;
        kept = wanted;
        try {
            write();
        } catch (IOException e) {
            kept = before;
            throw e;
        }
    }

    private void write() throws IOException {
        Checkpoint latest = checkpoint;
        if (deleted || latest == null || !folder.lasting()) {
            return;
        }
        if (unsaved != null) {
            catalogs.put(unsaved.catalog());
            catalogs.put(unsaved.chosen().getFirst().catalog());
            unsaved = null;
        }
        folder.write(
                name("record"),
                new Saved(
                        PlayerFolder.FORMAT_VERSION, card, key, origin(), latest, outcome, kept, startedAtEpochMillis));
    }

    /** Goes on from the last checkpoint. */
    public Download resume(Downloader downloader) throws IOException {
        Checkpoint latest = checkpoint;
        Optional<Target> target = target(downloader.deployment());
        if (latest == null || target.isEmpty()) {
            throw new ClientFailure(
                    ClientFailure.Kind.UNAVAILABLE, ClientFailure.Problem.REPACKED, "this download cannot go on.");
        }
        conclude(Outcome.UNFINISHED);
        return downloader.resume(target.get(), this, latest);
    }

    private synchronized Optional<Target> target(Deployment deployment) throws ClientFailure {
        if (deleted) {
            return Optional.empty();
        }
        if (unsaved != null) {
            return Optional.of(unsaved);
        }
        Optional<SignedCatalog> chosenFrom = catalogs.catalog(origin().chosenFrom(), deployment);
        Optional<SignedCatalog> begunIn = origin().manifest().equals(origin().chosenFrom())
                ? chosenFrom
                : catalogs.catalog(origin().manifest(), deployment);
        if (chosenFrom.isEmpty() || begunIn.isEmpty()) {
            return Optional.empty();
        }
        // By name, since a release may number a catalog differently.
        for (SignedCatalog.Entry title : chosenFrom.get().named(card.name()).stream()
                .sorted(Comparator.comparing(entry -> entry.id() != origin().title()))
                .toList()) {
            Target target = Target.in(begunIn.get(), List.of(title), origin().rung());
            if (target.order().titles().getFirst().equals(listing())) {
                return Optional.of(target);
            }
        }
        return Optional.empty();
    }

    /** The title as the catalog that it was chosen from lists it, if that is still at hand. */
    public synchronized Optional<SignedCatalog.Entry> chosen(Deployment deployment) throws ClientFailure {
        return target(deployment).map(target -> target.chosen().getFirst());
    }

    private Origin origin() {
        return requireNonNull(origin);
    }

    /** The digests of the manifests that it needs to go on. */
    public Stream<String> manifests() {
        return outcome == Outcome.FINISHED ? Stream.empty() : Stream.of(origin().chosenFrom(), origin().manifest());
    }

    public String id() {
        return id;
    }

    public Card card() {
        return card;
    }

    /** A decoy's, with no video, if the title had been withdrawn. */
    public Listing listing() {
        return origin().listing();
    }

    public Outcome outcome() {
        return outcome;
    }

    public boolean kept() {
        return kept;
    }

    /** Its room on disk once it is whole, padding included. */
    public long diskBytes() {
        return origin().chunks() * SealedSpool.sealedBytes(origin().chunkBytes());
    }

    /** The share of its chunks that are on disk. */
    public double progress() {
        Checkpoint latest = checkpoint;
        return latest == null ? 0 : (double) BitSet.valueOf(latest.stored()).cardinality() / origin().chunks();
    }

    public double downloadSeconds() {
        return origin().downloadSeconds();
    }

    public boolean failedCheck() {
        Checkpoint latest = checkpoint;
        return latest != null && !BitSet.valueOf(latest.spoiled()).isEmpty();
    }

    /** How much of the title is verified, without a gap. */
    public long readableBytes() {
        Checkpoint latest = checkpoint;
        return latest == null ? 0 : latest.readableBytes();
    }

    /** Reads from the title's own bytes. */
    public byte[] read(long position, int length) throws IOException {
        return requireNonNull(spool).read(listing().offset() + position, length);
    }

    public synchronized void close() throws IOException {
        if (spool != null) {
            spool.close();
        }
    }

    /** The record goes first, and with it the only copy of the key to the chunks. */
    public synchronized void delete() throws IOException {
        deleted = true;
        close();
        Files.deleteIfExists(folder.resolve(name("record")));
        Staged.deleteTree(folder.resolve(name("")));
    }
}
