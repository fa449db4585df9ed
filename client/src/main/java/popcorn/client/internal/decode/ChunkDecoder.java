package popcorn.client.internal.decode;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.ClientFailure.Kind;
import popcorn.client.internal.wall.Arrival;
import popcorn.client.internal.wall.Spool;
import popcorn.core.ObjectId;
import popcorn.core.crypto.ChunkCipher;
import popcorn.core.crypto.ContentKey;
import popcorn.core.crypto.Sha256;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.layout.Layout;
import popcorn.core.manifest.Listing;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.protocol.Receipt;
import popcorn.core.schedule.Timetable;
import popcorn.core.scheme.Access;

/**
 * Opens chunks and spools the title's bytes. It keeps every failure to itself until {@link #verify}. One thread feeds it, and
 * any may ask how far it has come.
 */
public final class ChunkDecoder {
    private static final int HASH_PIECE_BYTES = 1 << 20;

    private final Manifest manifest;
    private final Layout layout;
    private final Timetable timetable;

    /** A plan with a spare counts on the whole startup delay being in hand when a machine is lost. */
    private final boolean mayStartOnServersWord;

    private final List<ObjectId> objects;
    private final Listing title;
    private final TitleQueries queries;
    private final Spool spool;
    private final PlaybackStats stats;
    private final Runnable changed;
    private final Map<Integer, ContentKey> keys = new HashMap<>();
    private final List<Receipt> receipts = new CopyOnWriteArrayList<>();
    private final BitSet good = new BitSet();
    private int arrived;
    private int spoiled;
    private volatile boolean hashed;

    /** {@code changed} runs after each chunk. */
    public ChunkDecoder(
            Manifest manifest,
            PackedCollection collection,
            Listing title,
            TitleQueries queries,
            Spool spool,
            Runnable changed) {
        this.manifest = manifest;
        this.title = title;
        this.queries = queries;
        this.spool = spool;
        this.changed = changed;
        layout = collection.layout();
        objects = collection.objects();
        timetable = collection.timetable();
        mayStartOnServersWord = title.objects(layout) == 1
                && collection.domains().stream().allMatch(domain -> domain.standby() == null);
        stats = new PlaybackStats(timetable.startupDelaySeconds());
    }

    public long chunks() {
        return (long) queries.parts() * layout.slices();
    }

    public synchronized int arrived() {
        return arrived;
    }

    public synchronized boolean spoiled() {
        return spoiled > 0;
    }

    /** How many of the title's bytes are verified, without a gap. Public content has only its hash to go by. */
    public synchronized long readable() {
        return title.sha256() != null && !hashed
                ? 0
                : Math.clamp((long) good.nextClearBit(0) * layout.chunkBytes() - title.offset(), 0, title.bytes());
    }

    public PlaybackStats stats() {
        return stats;
    }

    public Receipt.Report report() {
        return new Receipt.Report(Receipt.Report.FORMAT_VERSION, manifest.generation(), receipts);
    }

    /** Whether an answer decodes can depend on the title, so a bad one goes the way of any wrong key. */
    public void accept(Arrival.Key key) {
        keys.put(
                key.part(),
                queries.unwrap(key.part(), key.reply()).orElseGet(() -> ContentKey.fresh(new SecureRandom())));
    }

    public void accept(Arrival.Chunk chunk) {
        int number = numberOf(chunk.part(), chunk.slice());
        boolean padding = number > 0 && (long) number * layout.chunkBytes() >= title.offset() + title.bytes();
        stats.arrived(number == 0, padding, chunk.startSeconds(), chunk.wireBytes());
        // A part that only hides the title's length is its first object again.
        open(chunk.part(), chunk.slice(), chunk.replies(), chunk.part() < title.objects(layout));
        double now = chunk.startSeconds() + timetable.playsAt(number);
        if (readable() == title.bytes()) {
            stats.safeFrom(now);
        } else if (chunk.restComputed() && chunk.part() == 0 && mayStartOnServersWord) {
            stats.safeFrom(now + timetable.playbackBufferSeconds());
        }
    }

    /** Opens every block, and keeps what each mirror signed. */
    public void accept(Arrival.Round round) throws IOException {
        List<Arrival.MirrorAnswer> mirrors = round.answers();
        for (Arrival.MirrorAnswer mirror : mirrors) {
            mirror.answer().requireWritten();
        }
        long repliesBytes = (long) queries.parts() * layout.replyBytes();
        stats.arrived(true, false, round.seconds(), mirrors.size() * repliesBytes);
        stats.safeFrom(round.seconds());
        List<List<String>> digests = Stream.<List<String>>generate(ArrayList::new)
                .limit(mirrors.size())
                .toList();
        for (int part = 0; part < queries.parts(); part++) {
            var replies = new ArrayList<byte[]>();
            for (int i = 0; i < mirrors.size(); i++) {
                replies.add(mirrors.get(i).answer().read((long) part * layout.replyBytes(), layout.replyBytes()));
                digests.get(i).add(Sha256.hex(replies.getLast()));
            }
            // A block also holds other files.
            open(part, 0, replies, false);
        }
        for (int i = 0; i < mirrors.size(); i++) {
            keepReceipt(mirrors.get(i), digests.get(i), repliesBytes);
        }
    }

    private void keepReceipt(Arrival.MirrorAnswer mirror, List<String> digests, long signatureAt) throws IOException {
        Base64.Encoder base64 = Base64.getEncoder();
        var receipt = new Receipt(
                mirror.domain(),
                mirror.machine(),
                base64.encodeToString(mirror.shares()),
                digests,
                base64.encodeToString(mirror.answer().read(signatureAt, VerifyingKey.SIGNATURE_BYTES)));
        if (!receipt.signedBy(mirror.key(), manifest.generation())) {
            throw new ClientFailure(
                    Kind.VERIFICATION,
                    "machine %s of domain %s did not sign what it sent.".formatted(mirror.machine(), mirror.domain()));
        }
        receipts.add(receipt);
    }

    private int numberOf(int part, int slice) {
        return Math.toIntExact((long) part * layout.slices() + slice);
    }

    private ContentKey keyOf(int part) {
        return switch (manifest.access()) {
            case Access.Keyed keyed -> requireNonNull(keys.get(part));
            case Access.Public open -> ContentKey.ofPublic(objects.get(queries.objectOf(part)));
        };
    }

    private void open(int part, int slice, List<byte[]> replies, boolean paddedWithZeros) {
        int chunk = numberOf(part, slice);
        long start = (long) chunk * layout.chunkBytes() - title.offset();
        int from = Math.clamp(-start, 0, layout.chunkBytes());
        int to = Math.clamp(title.bytes() - start, from, layout.chunkBytes());
        Optional<byte[]> content = queries.combine(part, replies)
                .flatMap(ciphertext ->
                        new ChunkCipher(objects.get(queries.objectOf(part)), keyOf(part)).open(slice, ciphertext))
                .filter(bytes -> !paddedWithZeros || zeroFrom(bytes, to));
        boolean written =
                content.isPresent() && (from == to || spool.write(start + from, content.get(), from, to - from));
        synchronized (this) {
            arrived++;
            spoiled += content.isEmpty() ? 1 : 0;
            good.set(chunk, written);
        }
        changed.run();
    }

    private static boolean zeroFrom(byte[] content, int from) {
        int bits = 0;
        for (int i = from; i < content.length; i++) {
            bits |= content[i];
        }
        return bits == 0;
    }

    /** Throws if any chunk was wrong or could not be written. */
    public void verify() throws IOException {
        if (spoiled()) {
            throw new ClientFailure(
                    Kind.VERIFICATION,
                    "%d of %d chunks failed verification: a server sent a wrong key or wrong data."
                            .formatted(spoiled, chunks()));
        }
        spool.requireWritten();
        if (title.sha256() != null) {
            MessageDigest digest = Sha256.digest();
            for (long at = 0; at < title.bytes(); at += HASH_PIECE_BYTES) {
                digest.update(spool.read(at, (int) Math.min(HASH_PIECE_BYTES, title.bytes() - at)));
            }
            hashed = HexFormat.of().formatHex(digest.digest()).equals(title.sha256());
            if (!hashed) {
                throw new ClientFailure(
                        Kind.VERIFICATION,
                        "the file failed verification against the manifest: a mirror sent wrong data.");
            }
        }
    }
}
