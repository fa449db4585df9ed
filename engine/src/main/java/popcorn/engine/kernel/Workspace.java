package popcorn.engine.kernel;

import java.util.Arrays;
import java.util.stream.Stream;

/** One thread's scratch memory. It grows to the largest batch seen, and after that nothing is allocated. */
public final class Workspace {
    /** Where data begins in an array: a cache line in, counting the array's 16-byte header. */
    static final int START = 6;

    final long[] tables = matrix(RowOps.TABLES << FourRussians.MAX_GROUP_ROWS);
    final RowCursor stripe = new RowCursor();
    final RowCursor[] operandRows =
            Stream.generate(RowCursor::new).limit(Method.MAX_HALVINGS).toArray(RowCursor[]::new);
    private final long[][] scratch = new long[1 + 2 * Method.MAX_HALVINGS][0];

    /** An array for so many rows of a tile, counted over all its tiles. */
    public static long[] matrix(int rows) {
        return new long[Math.addExact(START, Math.multiplyExact(rows, RowOps.ROW))];
    }

    /** Whether a matrix has room for so many rows. */
    static boolean holds(long[] matrix, int rows) {
        return matrix.length >= START + (long) rows * RowOps.ROW;
    }

    long[] replies(int rows) {
        return zeroed(0, rows);
    }

    /** It may hold anything. */
    long[] operand(int depth, int rows) {
        return grown(1 + 2 * depth, rows);
    }

    long[] product(int depth, int rows) {
        return zeroed(2 + 2 * depth, rows);
    }

    private long[] zeroed(int slot, int rows) {
        long[] matrix = grown(slot, rows);
        Arrays.fill(matrix, START, START + rows * RowOps.ROW, 0);
        return matrix;
    }

    private long[] grown(int slot, int rows) {
        if (!holds(scratch[slot], rows)) {
            scratch[slot] = matrix(rows + rows / 4);
        }
        return scratch[slot];
    }
}
