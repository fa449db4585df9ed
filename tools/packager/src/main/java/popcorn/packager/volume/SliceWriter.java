package popcorn.packager.volume;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import popcorn.base.io.DirectIo;
import popcorn.base.io.OutputFiles;
import popcorn.core.crypto.ChunkCipher;
import popcorn.core.crypto.HashList;
import popcorn.core.crypto.Sealing;
import popcorn.core.crypto.Sha256;
import popcorn.core.layout.Layout;
import popcorn.core.layout.StripeFormat;

/**
 * Writes slices in the kernel's order. Chunks are sealed row by row but stored column by column, so all rows are sealed
 * side by side, a band of stripes at a time. The file is thus written once, from start to end, and never read back.
 */
final class SliceWriter {
    /** A band takes at most so much of each row: enough to make the reading of an original worth its seek. */
    private static final int MAX_ROW_BYTES = 256 << 10;

    /** So many rows are turned together, so that each visit to a tile fills cache lines in a row. */
    private static final int GROUP_ROWS = 16;

    private final StripeFormat format;
    private final Layout layout;
    private final Contents contents;
    private final List<ChunkCipher> ciphers;
    private final int bandStripes;

    /** Those that are not in use, since a fresh one costs a page fault for every 4 KiB. */
    private final Queue<Band> bands = new ConcurrentLinkedQueue<>();

    /** The bands of all threads take at most half of the JVM's direct memory. */
    SliceWriter(StripeFormat format, Contents contents, List<ChunkCipher> ciphers) {
        this(format, contents, ciphers, (int)
                Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 2 / VolumeAttempt.THREADS));
    }

    SliceWriter(StripeFormat format, Contents contents, List<ChunkCipher> ciphers, int bandBytes) {
        this.format = format;
        this.contents = contents;
        this.ciphers = ciphers;
        layout = format.layout();
        bandStripes = Math.clamp(
                Math.min(bandBytes / format.storedBytes(0), MAX_ROW_BYTES / (layout.stripeTiles() * Layout.TILE_BYTES)),
                1,
                layout.stripes());
    }

    /** Safe to call for different slices at once. */
    VolumeAttempt.Written write(int slice, Path file) throws IOException {
        // These keys have then been used at this position, and may be again only on the same bytes.
        boolean begun = Files.exists(file);
        Band band = Objects.requireNonNullElseGet(bands.poll(), Band::new);
        OpenOption[] options = {StandardOpenOption.CREATE, StandardOpenOption.WRITE};
        try (FileChannel out = format.aligned() ? DirectIo.open(file, options) : FileChannel.open(file, options)) {
            var rows = new ArrayList<Sealing>();
            List<MessageDigest> chunks =
                    Stream.generate(Sha256::digest).limit(layout.objects()).toList();
            for (int object = 0; object < layout.objects(); object++) {
                for (int piece = 0; piece < layout.pieces(); piece++) {
                    Sealing chunk = chunk(object, slice, begun);
                    // The last row seals all of its chunk.
                    rows.add(band.skip(
                            piece + 1 == layout.pieces() ? chunk.hashedBy(chunks.get(object)) : chunk,
                            piece * layout.rowBytes()));
                }
            }
            MessageDigest digest = Sha256.digest();
            for (int first = 0; first < layout.stripes(); first += bandStripes) {
                band.fill(rows, first);
                for (int stripe = first; stripe < Math.min(layout.stripes(), first + bandStripes); stripe++) {
                    ByteBuffer stored = band.stamped(slice, stripe);
                    digest.update(stored.duplicate());
                    while (stored.hasRemaining()) {
                        out.write(stored);
                    }
                }
            }
            out.force(true);
            ByteBuffer hashes = ByteBuffer.allocate(HashList.bytesFor(chunks.size()));
            chunks.forEach(chunk -> hashes.put(chunk.digest()));
            return new VolumeAttempt.Written(HexFormat.of().formatHex(digest.digest()), hashes.array());
        } catch (IOException e) {
            throw OutputFiles.failure(file, e);
        } finally {
            bands.add(band);
        }
    }

    private Sealing chunk(int object, int slice, boolean recheck) {
        long start = object * layout.objectBytes() + (long) slice * layout.chunkBytes();
        return ciphers.get(object)
                .seal(
                        slice,
                        layout.chunkBytes(),
                        (offset, into, length) -> contents.read(start + offset, into, length, recheck));
    }

    /** One thread's buffers. */
    private final class Band {
        private final int bandTiles = Math.min(layout.tiles(), bandStripes * layout.stripeTiles());
        private final int rowBytes = bandTiles * Layout.TILE_BYTES;
        private final ByteBuffer stripes = DirectIo.buffer(bandStripes * format.storedBytes(0));
        private final byte[] scratch = new byte[rowBytes + Sealing.SLACK_BYTES];
        private final byte[][] group = new byte[Math.min(GROUP_ROWS, layout.rows())][scratch.length];

        /** GCM cannot seek, so a row that begins within its chunk seals what lies before it and drops that. */
        Sealing skip(Sealing chunk, int bytes) throws IOException {
            for (int left = bytes; left > 0; left -= rowBytes) {
                chunk.read(group[0], Math.min(left, rowBytes), scratch);
            }
            return chunk;
        }

        /** Takes from every row its part of the stripes from {@code firstStripe} on. */
        void fill(List<Sealing> rows, int firstStripe) throws IOException {
            int length = Math.min(rowBytes, layout.rowBytes() - firstStripe * layout.stripeTiles() * Layout.TILE_BYTES);
            int tiles = Math.ceilDiv(length, Layout.TILE_BYTES);
            for (int firstRow = 0; firstRow < rows.size(); firstRow += group.length) {
                int count = Math.min(group.length, rows.size() - firstRow);
                for (int i = 0; i < count; i++) {
                    rows.get(firstRow + i).read(group[i], length, scratch);
                    Arrays.fill(group[i], length, tiles * Layout.TILE_BYTES, (byte) 0);
                }
                turn(count, tiles, firstRow);
            }
        }

        private void turn(int rows, int tiles, int firstRow) {
            int tileBytes = layout.rows() * Layout.TILE_BYTES;
            int stripeBytes = format.storedBytes(0);
            for (int tile = 0; tile < tiles; tile++) {
                int to = tile / layout.stripeTiles() * stripeBytes
                        + tile % layout.stripeTiles() * tileBytes
                        + firstRow * Layout.TILE_BYTES;
                for (int row = 0; row < rows; row++, to += Layout.TILE_BYTES) {
                    stripes.put(to, group[row], tile * Layout.TILE_BYTES, Layout.TILE_BYTES);
                }
            }
        }

        /** A stripe of this band as it is stored, with its checksum. */
        ByteBuffer stamped(int slice, int stripe) {
            ByteBuffer stored = stripes.slice(stripe % bandStripes * format.storedBytes(0), format.storedBytes(stripe))
                    .order(ByteOrder.LITTLE_ENDIAN);
            stored.put(format.dataBytes(stripe), new byte[stored.limit() - format.dataBytes(stripe)]);
            format.stamp(stored, slice, stripe);
            return stored;
        }
    }
}
