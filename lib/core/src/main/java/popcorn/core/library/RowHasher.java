package popcorn.core.library;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.List;
import java.util.stream.Stream;
import popcorn.core.crypto.HashList;
import popcorn.core.crypto.Sha256;
import popcorn.core.layout.Layout;
import popcorn.core.layout.StripeFormat;
import popcorn.core.manifest.Volume;

/** Hashes what each object has in one of a volume's files. It needs no key. */
public final class RowHasher {
    private RowHasher() {}

    /**
     * The SHA-256 of so many bytes of each object's record, end to end. The file is read from start to end, once for each
     * row of a record, since a hash takes its bytes in order.
     *
     * @throws VerificationException if the file does not match its own digest
     */
    public static byte[] hash(Volume.File file, Path path, int recordBytes) throws IOException {
        StripeFormat format = file.format();
        Layout layout = format.layout();
        List<MessageDigest> digests =
                Stream.generate(Sha256::digest).limit(layout.objects()).toList();
        for (int piece = 0; piece < layout.pieces(); piece++) {
            int rowBytes = Math.clamp((long) recordBytes - (long) piece * layout.rowBytes(), 0, layout.rowBytes());
            try (var reader = new TileReader(file, path)) {
                for (int tile = 0; tile * Layout.TILE_BYTES < rowBytes; tile++) {
                    byte[] rows = reader.read(tile);
                    int length = Math.min(Layout.TILE_BYTES, rowBytes - tile * Layout.TILE_BYTES);
                    for (int object = 0; object < digests.size(); object++) {
                        digests.get(object).update(rows, layout.row(object, piece) * Layout.TILE_BYTES, length);
                    }
                }
                reader.requireSound();
            }
        }
        ByteBuffer hashes = ByteBuffer.allocate(HashList.bytesFor(digests.size()));
        digests.forEach(digest -> hashes.put(digest.digest()));
        return hashes.array();
    }
}
