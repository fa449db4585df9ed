package popcorn.pir.simd;

import java.nio.ByteBuffer;

/** A way to call the native kernel, and to share memory with it. */
sealed interface Linkage permits ForeignLinkage, JnaLinkage {
    Exports exports();

    /** Where a direct buffer's index 0 lies. */
    long addressOf(ByteBuffer buffer);

    ByteBuffer view(long address, int bytes);
}
