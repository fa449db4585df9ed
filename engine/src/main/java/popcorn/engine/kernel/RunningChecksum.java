package popcorn.engine.kernel;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/** A CRC-32C of a buffer's first bytes, which the kernel extends while it has those bytes in cache. */
public final class RunningChecksum {
    private final ByteBuffer data;
    private int covered;
    private int value;

    /** It goes on from the checksum of what came before, over a buffer of whole tiles. */
    public RunningChecksum(ByteBuffer data, int before) {
        this.data = data.duplicate().clear().order(ByteOrder.LITTLE_ENDIAN);
        value = before;
    }

    /** For rows that need no checking. */
    static RunningChecksum ofNothing() {
        return new RunningChecksum(ByteBuffer.allocate(0), 0);
    }

    /** The checksum of all the bytes, whether or not the kernel came to them. */
    public int finish() {
        coverUpTo(data.capacity());
        return value;
    }

    void coverUpTo(int offset) {
        int end = Math.min(offset, data.capacity());
        if (end > covered) {
            // A CRC32C cannot be given a value to go on from, but XORing that into the next four bytes does the same.
            var crc = new CRC32C();
            crc.update(ByteBuffer.allocate(Integer.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(0, data.getInt(covered) ^ value));
            crc.update(data.slice(covered + Integer.BYTES, end - covered - Integer.BYTES));
            value = (int) crc.getValue();
            covered = end;
        }
    }

    int value() {
        return value;
    }

    /** Takes {@link #value} as the native kernel has extended it over a matrix, if those were the very next bytes. */
    void offer(Matrix read, int extended) {
        if (read.offset() == covered && !read.hasGaps() && covered + read.span() <= data.capacity()) {
            covered += read.span();
            value = extended;
        }
    }
}
