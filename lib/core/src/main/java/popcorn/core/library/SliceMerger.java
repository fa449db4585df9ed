package popcorn.core.library;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import popcorn.base.VerificationException;
import popcorn.base.io.OutputFiles;
import popcorn.core.ObjectId;
import popcorn.core.VolumeId;
import popcorn.core.crypto.Sha256;
import popcorn.core.layout.Layout;
import popcorn.core.layout.StripeFormat;
import popcorn.core.manifest.Volume;

/**
 * Makes a volume's files from the ciphertext of other volumes, and so needs no key. A chunk is bound to its object's
 * identity and not to its row, which is what lets rows move. Safe for concurrent use.
 */
public final class SliceMerger {

    private final List<Volume> sources = new ArrayList<>();

    /** For each source, what it gives. */
    private final List<List<Copy>> copies = new ArrayList<>();

    /** Consecutive objects, by their numbers in a source and in the target. */
    private record Copy(int from, int to, int objects) {}

    private SliceMerger() {}

    /** A merger that takes each object from the first candidate to hold it, or nothing if some object is in none. A blank one needs no source. */
    public static Optional<SliceMerger> of(Layout target, List<ObjectId> objects, List<Volume> candidates) {
        var wanted = new HashMap<ObjectId, Integer>();
        IntStream.range(0, objects.size())
                .filter(place -> !objects.get(place).home().equals(VolumeId.BLANK))
                .forEach(place -> wanted.put(objects.get(place), place));
        var merger = new SliceMerger();
        for (Volume candidate : candidates) {
            if (candidate.layout().withObjects(objects.size()).changesTo(target).isEmpty()) {
                merger.take(candidate, wanted);
            }
        }
        return wanted.isEmpty() ? Optional.of(merger) : Optional.empty();
    }

    private void take(Volume source, Map<ObjectId, Integer> wanted) {
        var given = new ArrayList<Copy>();
        List<ObjectId> held = source.objects();
        for (int from = 0; from < held.size(); from++) {
            Integer to = wanted.remove(held.get(from));
            Copy last = given.isEmpty() ? null : given.getLast();
            if (to != null && last != null && last.from + last.objects == from && last.to + last.objects == to) {
                given.set(given.size() - 1, new Copy(last.from, last.to, last.objects + 1));
            } else if (to != null) {
                given.add(new Copy(from, to, 1));
            }
        }
        if (!given.isEmpty()) {
            sources.add(source);
            copies.add(given);
        }
    }

    /** Whether its sources hold ciphertext that the merged volume leaves out, such as a withdrawn title's. */
    public boolean dropsObjects() {
        return copies.stream().flatMap(List::stream).mapToInt(Copy::objects).sum()
                < sources.stream()
                        .flatMap(source -> source.runs().stream())
                        .filter(run -> !run.home().equals(VolumeId.BLANK))
                        .mapToInt(Volume.Run::objects)
                        .sum();
    }

    /** The candidates that are needed. */
    public List<Volume> sources() {
        return List.copyOf(sources);
    }

    /**
     * Writes one file of the merged volume through to the disk, and returns its SHA-256.
     *
     * @throws VerificationException if a source's file does not match its digest
     */
    public String write(Volume.File merged, Function<Volume.File, Path> located, Path file) throws IOException {
        StripeFormat target = merged.format();
        var readers = new ArrayList<TileReader>();
        try (var out = new FileOutputStream(file.toFile())) {
            for (Volume source : sources) {
                Volume.File input = merged.in(source);
                readers.add(new TileReader(input, located.apply(input)));
            }
            MessageDigest digest = Sha256.digest();
            byte[] stored = new byte[target.storedBytes(0)];
            for (int stripe = 0; stripe < target.layout().stripes(); stripe++) {
                gather(target, readers, stripe, stored);
                target.stamp(ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN), merged.number(), stripe);
                digest.update(stored, 0, target.storedBytes(stripe));
                out.write(stored, 0, target.storedBytes(stripe));
            }
            for (TileReader reader : readers) {
                reader.requireSound();
            }
            out.getFD().sync();
            return HexFormat.of().formatHex(digest.digest());
        } catch (IOException e) {
            throw OutputFiles.failure(file, e);
        } finally {
            for (TileReader reader : readers) {
                reader.close();
            }
        }
    }

    private void gather(StripeFormat target, List<TileReader> readers, int stripe, byte[] stored) throws IOException {
        Layout layout = target.layout();
        int objectBytes = layout.pieces() * Layout.TILE_BYTES;
        for (int tile = 0; tile < layout.tilesIn(stripe); tile++) {
            for (int source = 0; source < readers.size(); source++) {
                byte[] rows = readers.get(source).read(stripe * layout.stripeTiles() + tile);
                for (Copy copy : copies.get(source)) {
                    System.arraycopy(
                            rows,
                            copy.from * objectBytes,
                            stored,
                            (tile * layout.objects() + copy.to) * objectBytes,
                            copy.objects * objectBytes);
                }
            }
        }
        Arrays.fill(stored, target.dataBytes(stripe), target.storedBytes(stripe), (byte) 0);
    }
}
