package popcorn.packager.volume;

import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import popcorn.base.io.OutputFiles;
import popcorn.core.crypto.HashList;
import popcorn.core.crypto.Sha256;
import popcorn.core.layout.Layout;
import popcorn.core.layout.StripeFormat;
import popcorn.core.library.RowHasher;
import popcorn.core.manifest.Listing;
import popcorn.core.manifest.Volume;
import popcorn.core.scheme.DeliveryScheme;

/**
 * Makes, of the hashes of a volume's sealed chunks, what the distributor signs for its titles. It needs no key.
 *
 * @param volume with its file of hash lists, if it is streamed
 * @param byObject a hash for each object, end to end: of its list or, if it is one block, of that
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Vouching(Volume volume, byte[] byObject) {
    /** The hashes of one slice's chunks, end to end. */
    public interface ChunkHashes {
        byte[] of(int slice) throws IOException;
    }

    /** Any file of hash lists is written into the folder. */
    public static Vouching of(DeliveryScheme mode, Volume volume, ChunkHashes hashes, Path folder) throws IOException {
        return switch (mode) {
            case DeliveryScheme.Blocks blocks -> new Vouching(volume, hashes.of(0));
            case DeliveryScheme.Streamed streamed -> {
                var unwritten = new Volume.HashLists(volume);
                Path path = folder.resolve(unwritten.name());
                Volume hashed = volume.withHashLists(write(unwritten, hashes, path));
                yield new Vouching(
                        hashed,
                        RowHasher.hash(
                                new Volume.HashLists(hashed),
                                path,
                                HashList.bytesFor(volume.layout().slices())));
            }
        };
    }

    /** A tile of the lists holds the hashes of a few slices, so the file is written from start to end with only those in memory. */
    private static String write(Volume.File lists, ChunkHashes hashes, Path path) throws IOException {
        StripeFormat format = lists.format();
        Layout table = format.layout();
        MessageDigest digest = Sha256.digest();
        try (var out = new FileOutputStream(path.toFile())) {
            for (int stripe = 0; stripe < table.stripes(); stripe++) {
                byte[] stored = new byte[format.storedBytes(stripe)];
                for (int tile = 0; tile < table.tilesIn(stripe); tile++) {
                    for (int piece = 0; piece < table.pieces(); piece++) {
                        int from = piece * table.rowBytes() + (stripe * table.stripeTiles() + tile) * Layout.TILE_BYTES;
                        int to = Math.min(
                                Math.min(from + Layout.TILE_BYTES, (piece + 1) * table.rowBytes()), table.chunkBytes());
                        copy(hashes, from, to, table, stored, (tile * table.rows() + piece) * Layout.TILE_BYTES);
                    }
                }
                format.stamp(ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN), lists.number(), stripe);
                digest.update(stored);
                out.write(stored);
            }
            out.getFD().sync();
        } catch (IOException e) {
            throw OutputFiles.failure(path, e);
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    /** Puts the same bytes of every object's list in a tile, the first object's at {@code start}. */
    private static void copy(ChunkHashes hashes, int from, int to, Layout table, byte[] stored, int start)
            throws IOException {
        for (int at = from; at < to; ) {
            byte[] ofSlice = hashes.of(at / HashList.HASH_BYTES);
            int within = at % HashList.HASH_BYTES;
            int length = Math.min(HashList.HASH_BYTES - within, to - at);
            for (int object = 0; object < table.objects(); object++) {
                System.arraycopy(
                        ofSlice,
                        HashList.bytesFor(object) + within,
                        stored,
                        start + table.row(object, 0) * Layout.TILE_BYTES + at - from,
                        length);
            }
            at += length;
        }
    }

    /** The titles of these volumes, whose objects are numbered end to end, each with its hashes. */
    public static List<Listing> vouchFor(List<Listing> titles, DeliveryScheme mode, List<Vouching> volumes) {
        var all = new ByteArrayOutputStream();
        volumes.forEach(each -> all.writeBytes(each.byObject));
        byte[] hashes = all.toByteArray();
        Layout layout = volumes.getFirst().volume.layout();
        return titles.stream()
                .map(title -> {
                    int end = title.object() + title.objects(layout);
                    return title.vouchedFor()
                            ? title
                            : title.withHashLists(
                                    switch (mode) {
                                        case DeliveryScheme.Streamed streamed ->
                                            IntStream.range(title.object(), end)
                                                    .mapToObj(object -> HexFormat.of()
                                                            .formatHex(
                                                                    hashes,
                                                                    HashList.bytesFor(object),
                                                                    HashList.bytesFor(object + 1)))
                                                    .toList();
                                        case DeliveryScheme.Blocks blocks ->
                                            List.of(Sha256.hex(Arrays.copyOfRange(
                                                    hashes,
                                                    HashList.bytesFor(title.object()),
                                                    HashList.bytesFor(end))));
                                    });
                })
                .toList();
    }
}
