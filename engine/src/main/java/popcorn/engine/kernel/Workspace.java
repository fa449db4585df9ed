package popcorn.engine.kernel;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** One thread's scratch memory. It grows to the largest batch seen. */
public final class Workspace {
    /** Where data begins in an array: a cache line in, counting the array's 16-byte header. */
    static final int START = 6;

    /** About how many rows the Java loops take at once: a long run for the prefetcher, and a small part of any second-level cache. */
    static final int PIECE_ROWS = 512;

    private static final int CACHE_LINE = 64;

    final long[] tables = new long[START + (RowOps.ENTRY << FourRussians.MAX_GROUP_ROWS)];
    final Area replies = new Area();
    final Area gathered = new Area();
    final Area tileSums = new Area();
    final Area parts = new Area();

    // For each level of Winograd.
    final List<Area> operands =
            Stream.generate(Area::new).limit(Method.MAX_HALVINGS).toList();
    final List<Area> products =
            Stream.generate(Area::new).limit(Method.MAX_HALVINGS).toList();

    private long[] sums = {};

    /** Room for one matrix at a time. */
    static final class Area {
        private MatrixMemory memory = MatrixMemory.of(ByteBuffer.allocateDirect(0));

        /** It may hold anything. */
        Matrix matrix(int lines, int cells) {
            int bytes = Math.multiplyExact(Math.multiplyExact(lines, cells), Matrix.CELL_BYTES);
            if (memory.bytes().capacity() < bytes) {
                int room = Math.max(bytes, memory.bytes().capacity() / 2 * 3);
                memory = MatrixMemory.of(
                        ByteBuffer.allocateDirect(room + CACHE_LINE - 1).alignedSlice(CACHE_LINE));
            }
            return new Matrix(memory, lines, cells);
        }
    }

    /** A cell of zeros for each of so many queries, from {@link #START}, in which the Java loops add up one tile. */
    long[] sums(int queries) {
        int length = START + Math.multiplyExact(queries, RowOps.ROW);
        if (sums.length < length) {
            sums = new long[length];
        }
        Arrays.fill(sums, 0, length, 0);
        return sums;
    }

    /** Writes those sums to a column of replies. */
    void writeSums(RowOps ops, Matrix column, Write write) {
        Matrix written = tileSums.matrix(column.lines(), 1);
        written.memory().bytes().asLongBuffer().put(sums, START, column.lines() * RowOps.ROW);
        if (write == Write.REPLACE) {
            new Sums(ops).clear(column);
        }
        new Sums(ops).xor(column, column, written);
    }
}
