package popcorn.pir.simd;

import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/**
 * Memory for the native kernel, on a cache line, that may hold anything at first. Unlike a direct buffer it is freed on
 * close, and so suits what is made for each pass or query. The garbage collector frees any that was not closed.
 */
public final class NativeMemory implements AutoCloseable {
    private static final Cleaner CLEANER = Cleaner.create();

    private final Linkage linkage;
    private final long start;
    private final long length;
    private final Cleaner.Cleanable freeing;
    private volatile boolean closed;

    public NativeMemory(NativeKernel.Loaded kernel, long bytes) {
        Exports exports = kernel.exports();
        long allocated = exports.popcorn_allocate(bytes);
        if (allocated == 0) {
            throw new IllegalStateException("the system has no %d bytes of memory to spare".formatted(bytes));
        }
        linkage = kernel.linkage;
        start = allocated;
        length = bytes;
        freeing = CLEANER.register(this, () -> exports.popcorn_free(allocated));
    }

    /** Of so many bytes, which must lie within it. */
    public long address(long offset, long bytes) {
        if (closed) {
            throw new IllegalStateException("this memory has been freed");
        }
        return start + Objects.checkFromIndexSize(offset, bytes, length);
    }

    /** Of all of it. */
    public long address() {
        return address(0, length);
    }

    /** Little-endian, and valid only until this is closed. */
    public ByteBuffer view(long offset, int bytes) {
        return linkage.view(address(offset, bytes), bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public void close() {
        closed = true;
        freeing.clean();
    }
}
