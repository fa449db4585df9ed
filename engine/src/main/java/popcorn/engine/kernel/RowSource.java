package popcorn.engine.kernel;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A stripe that is not in an array. The kernel asks for each row once, tile after tile, just before it uses it. */
public interface RowSource {
    /** Copies the next rows, of one tile each, to an array. */
    void read(long[] into, int at, int rows);

    /** The next rows where they lie, as a whole little-endian buffer; or, taking none, null if they do not lie together. */
    @Nullable
    ByteBuffer lend(int rows);
}
