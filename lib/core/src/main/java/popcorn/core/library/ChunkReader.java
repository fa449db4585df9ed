package popcorn.core.library;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import popcorn.core.layout.Layout;
import popcorn.core.layout.StripeFormat;
import popcorn.core.manifest.Volume;

/** Reads some objects' sealed chunks out of a slice, without reading the rest of it. */
public final class ChunkReader {
    private ChunkReader() {}

    /** Those of {@code count} objects from {@code first} on, which count within the file's volume. */
    public static List<byte[]> read(Volume.File file, Path path, int first, int count) throws IOException {
        StripeFormat format = file.format();
        Layout layout = format.layout();
        List<byte[]> chunks = Stream.generate(() -> new byte[layout.sealedBytes()])
                .limit(count)
                .toList();
        byte[] rows = new byte[count * layout.pieces() * Layout.TILE_BYTES];
        try (var in = new RandomAccessFile(path.toFile(), "r")) {
            for (int tile = 0; tile < layout.tiles(); tile++) {
                in.seek(format.offset(tile, layout.row(first, 0)));
                in.readFully(rows);
                for (int piece = 0; piece < layout.pieces(); piece++) {
                    int at = piece * layout.rowBytes() + tile * Layout.TILE_BYTES;
                    int length = Math.min(
                            Layout.TILE_BYTES, Math.min((piece + 1) * layout.rowBytes(), layout.sealedBytes()) - at);
                    for (int object = 0; object < count && length > 0; object++) {
                        System.arraycopy(
                                rows, layout.row(object, piece) * Layout.TILE_BYTES, chunks.get(object), at, length);
                    }
                }
            }
        }
        return chunks;
    }
}
