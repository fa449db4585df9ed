package popcorn.engine.storage;

import java.nio.ByteBuffer;
import popcorn.base.io.DirectIo;

/**
 * Where direct I/O leaves a stripe. It grows to the largest that it has held. Every read pins each of its pages, which
 * for small pages takes a third as long as a small batch's product, so a large buffer starts on a huge page.
 */
public final class LandingBuffer {
    private static final int STEP_BYTES = 256 << 10;
    private static final int HUGE_PAGE_BYTES = 2 << 20;

    private ByteBuffer buffer = ByteBuffer.allocate(0);

    /** The direct memory that a buffer for so many bytes takes. */
    public static long footprint(long bytes) {
        return Math.ceilDiv(bytes, STEP_BYTES) * STEP_BYTES + alignment(bytes);
    }

    private static int alignment(long bytes) {
        return bytes < HUGE_PAGE_BYTES ? DirectIo.BLOCK_BYTES : HUGE_PAGE_BYTES;
    }

    /** Empty, with a limit of so many bytes, which must be whole blocks. */
    ByteBuffer of(int bytes) {
        if (buffer.capacity() < bytes) {
            ByteBuffer whole = ByteBuffer.allocateDirect(Math.toIntExact(footprint(bytes)));
            int unit = alignment(bytes);
            buffer = whole.slice((unit - whole.alignmentOffset(0, unit)) % unit, whole.capacity() - unit);
        }
        return buffer.clear().limit(bytes);
    }
}
