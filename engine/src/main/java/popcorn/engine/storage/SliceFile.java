package popcorn.engine.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import popcorn.base.io.DirectIo;
import popcorn.core.layout.StripeFormat;
import popcorn.engine.kernel.RunningChecksum;

/** One volume's part of a slice, open. Safe for concurrent use. */
public final class SliceFile implements Closeable {
    private final Path path;
    private final StripeFormat format;
    private final int slice;
    private final FileChannel channel;

    SliceFile(Path path, StripeFormat format, int slice) throws IOException {
        this.path = path;
        this.format = format;
        this.slice = slice;
        channel = DirectIo.open(path, StandardOpenOption.READ);
    }

    /** The file does not give the bytes that were packed. */
    public static final class DamagedException extends FileSystemException {
        private static final long serialVersionUID = 1;

        DamagedException(Path file, String reason) {
            super(file.toString(), null, reason);
        }
    }

    /** The whole blocks that a stripe lies in. */
    int landingBytes(int stripe) {
        return Math.ceilDiv(bytesBefore(stripe) + format.storedBytes(stripe), StripeFormat.BLOCK_BYTES)
                * StripeFormat.BLOCK_BYTES;
    }

    private int bytesBefore(int stripe) {
        return (int) (format.offset(stripe) % StripeFormat.BLOCK_BYTES);
    }

    /** Reads a stripe, unchecked, into an empty buffer of {@link #landingBytes} that starts on a block. */
    StoredStripe.Part read(int stripe, ByteBuffer buffer) throws IOException {
        int before = bytesBefore(stripe);
        int needed = before + format.storedBytes(stripe);
        while (buffer.position() < needed) {
            int count;
            try {
                count = channel.read(buffer, format.offset(stripe) - before + buffer.position());
            } catch (ClosedChannelException stopping) {
                throw stopping;
            } catch (IOException e) {
                throw new DamagedException(path, "stripe %d cannot be read: %s".formatted(stripe, e.getMessage()));
            }
            if (count < 0) {
                throw new DamagedException(path, "it ends within stripe " + stripe);
            }
        }
        ByteBuffer stored = buffer.slice(before, format.storedBytes(stripe)).order(ByteOrder.LITTLE_ENDIAN);
        var checksum =
                new RunningChecksum(stored.slice(0, format.dataBytes(stripe)), format.startChecksum(slice, stripe));
        return new StoredStripe.Part(
                this, format.layout().rows(), format.layout().tilesIn(stripe), stored, checksum);
    }

    void verify(int stripe, ByteBuffer stored, int checksum) throws DamagedException {
        if (!format.stampedWith(stored, stripe, checksum)) {
            throw new DamagedException(path, "stripe %d fails its checksum".formatted(stripe));
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
