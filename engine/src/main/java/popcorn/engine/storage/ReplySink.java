package popcorn.engine.storage;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Where a product's pieces go. */
public interface ReplySink {
    /** Writes what remains of a buffer, less any of it that lies past the end. Threads may write different pieces at once. */
    void write(int offset, ByteBuffer piece) throws IOException;
}
