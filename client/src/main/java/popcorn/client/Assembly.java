package popcorn.client;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import popcorn.client.PopcornException.Reason;
import popcorn.core.library.ChunkCipher;
import popcorn.core.library.ContentKey;
import popcorn.core.library.Layout;
import popcorn.core.library.Manifest;
import popcorn.core.wire.Share;

/** Opens chunks and writes them into place. It keeps every failure to itself until {@link #verify}. */
final class Assembly implements Closeable {
    private final Manifest manifest;
    private final Layout layout;
    private final Manifest.Listing title;
    private final FileChannel file;
    private final AtomicInteger spoiled = new AtomicInteger();
    private volatile @Nullable IOException writeFailure;

    Assembly(Manifest manifest, Manifest.Listing title, Path path) throws IOException {
        this.manifest = manifest;
        this.title = title;
        layout = manifest.layout();
        file = FileChannel.open(path, StandardOpenOption.WRITE);
    }

    /** Takes the domains' replies for one slice. Safe for concurrent use. */
    void accept(int slice, List<byte[]> replies, ContentKey key) {
        long offset = (long) slice * layout.chunkBytes();
        int length = Math.clamp(title.bytes() - offset, 0, layout.chunkBytes());
        Optional<byte[]> content = replies.stream().allMatch(reply -> reply.length == layout.replyBytes())
                ? new ChunkCipher(manifest.generation(), title.object(), key)
                        .open(slice, Share.combine(layout, replies))
                : Optional.empty();
        if (content.isEmpty() || !zeroFrom(content.get(), length)) {
            spoiled.incrementAndGet();
            return;
        }
        try {
            ByteBuffer bytes = ByteBuffer.wrap(content.get(), 0, length);
            while (bytes.hasRemaining()) {
                file.write(bytes, offset + bytes.position());
            }
        } catch (IOException e) {
            // A full disk stops a long title and spares a short one, so it too must not show on the wire.
            writeFailure = e;
        }
    }

    private static boolean zeroFrom(byte[] content, int from) {
        int bits = 0;
        for (int i = from; i < content.length; i++) {
            bits |= content[i];
        }
        return bits == 0;
    }

    /** Throws if any chunk was wrong or could not be written. */
    void verify() throws IOException {
        if (spoiled.get() > 0) {
            throw new PopcornException(
                    Reason.VERIFICATION,
                    "%d of %d chunks failed verification: a server sent a wrong key or wrong data. Nothing was saved."
                            .formatted(spoiled.get(), layout.slices()));
        }
        IOException failure = writeFailure;
        if (failure != null) {
            throw failure;
        }
        file.force(true);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
