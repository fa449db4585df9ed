package popcorn.client.cluster;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import popcorn.client.internal.wall.Spool;

/** A spool in memory that is as slow as a bad disk, so that any request that waited for it would be seen to. */
final class SlowSpool implements Spool {
    private static final Duration EACH_BYTE = Duration.ofMillis(30);

    /** A homomorphic reply is far longer than any title here, and would take hours. */
    private static final int MAX_CHARGED_BYTES = 4096;

    private byte[] bytes = {};
    private final VirtualClock clock;
    private final long roomBytes;
    private boolean full;

    SlowSpool(VirtualClock clock, long roomBytes) {
        this.clock = clock;
        this.roomBytes = roomBytes;
    }

    @Override
    public boolean write(long position, byte[] piece, int from, int length) {
        clock.spend(EACH_BYTE.multipliedBy(length > MAX_CHARGED_BYTES ? 1 : length));
        full |= position + length > roomBytes;
        bytes = position + length > bytes.length ? Arrays.copyOf(bytes, 2 * (int) (position + length)) : bytes;
        System.arraycopy(piece, from, bytes, (int) position, length);
        return !full;
    }

    @Override
    public void requireWritten() throws IOException {
        if (full) {
            throw new IOException("the disk is full");
        }
    }

    @Override
    public byte[] read(long position, int length) {
        clock.spend(EACH_BYTE.multipliedBy(length > MAX_CHARGED_BYTES ? 1 : length));
        return Arrays.copyOfRange(bytes, (int) position, (int) position + length);
    }

    @Override
    public void close() {}
}
