package popcorn.pir.simd;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;

/** Calls through JNA's direct mapping, for Java 21, where the foreign function API is only a preview. */
final class JnaLinkage implements Linkage, Exports {
    JnaLinkage(String library) {
        Native.register(JnaLinkage.class, library);
    }

    @Override
    public Exports exports() {
        return this;
    }

    @Override
    public long addressOf(ByteBuffer buffer) {
        return Pointer.nativeValue(Native.getDirectBufferPointer(buffer));
    }

    @Override
    public ByteBuffer view(long address, int bytes) {
        return new Pointer(address).getByteBuffer(0, bytes);
    }

    @Override
    public native int popcorn_version();

    @Override
    public native int popcorn_forms();

    @Override
    public native int popcorn_lanes();

    @Override
    public native long popcorn_allocate(long bytes);

    @Override
    public native void popcorn_free(long memory);

    @Override
    public native int popcorn_block_rows(int form);

    @Override
    public native void popcorn_arrange(int form, long bits, int blocks, int band, int bands, long shares);

    @Override
    public native void popcorn_multiply(
            int form,
            long parts,
            int partCount,
            int tiles,
            long shares,
            int queries,
            long sums,
            long replies,
            long replyStride,
            int add);

    @Override
    public native void popcorn_transform(int lanes, long page, long twiddles, long spectrum);

    @Override
    public native long popcorn_ring(int lanes, long first, long second, long special);

    @Override
    public native void popcorn_prepare_key(int lanes, long key, long scratch);

    @Override
    public native void popcorn_split(
            int lanes, long ring, long key, int level, long ciphertext, long halves, long scratch);
}
