package popcorn.engine.kernel;

import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import popcorn.core.layout.Layout;

/**
 * Hands an algorithm the rows of a matrix, in order. Rows that lie in a buffer are tabulated from there. For any other use
 * they are copied, where the algorithm allows in pieces that are multiplied before they leave the cache.
 */
final class RowCursor {
    /** About how many rows to take at once: a long run for the prefetcher, and a small part of any second-level cache. */
    static final int PIECE_ROWS = 512;

    private long[] piece = {};
    private long[] array = piece;
    private int next;
    private @Nullable RowSource source;

    // The rows that are being tabulated: lent, or else in the array.
    private @Nullable BufferRows lent;
    private int takenAt;

    /** Starts on a matrix that lies in its array from {@link Workspace#START}. */
    RowCursor over(long[] matrix) {
        source = null;
        array = matrix;
        next = Workspace.START;
        return this;
    }

    RowCursor over(RowSource rows) {
        source = rows;
        return this;
    }

    /** Returns where the next rows begin in {@link #array}. They stay there until more are taken. */
    int take(int rows) {
        if (source == null) {
            // The vector loops may run without bounds checks, and this is the only size that comes from outside.
            int length = Math.multiplyExact(rows, RowOps.ROW);
            int at = Objects.checkFromIndexSize(next, length, array.length);
            next += length;
            return at;
        }
        if (!Workspace.holds(piece, rows)) {
            piece = Workspace.matrix(rows);
        }
        array = piece;
        source.read(piece, Workspace.START, rows);
        return Workspace.START;
    }

    /** Takes the next rows for {@link #tabulate}. */
    void takeForTables(int rows) {
        ByteBuffer bytes = source == null ? null : source.lend(rows);
        if (bytes == null) {
            lent = null;
            takenAt = take(rows);
        } else {
            Objects.checkFromIndexSize(0, Math.multiplyExact(rows, Layout.TILE_BYTES), bytes.remaining());
            lent = BufferRows.of(bytes);
        }
    }

    /** Fills the tables from some of those rows. */
    void tabulate(RowOps ops, int first, int rows, int groupRows, long[] tables) {
        if (lent == null) {
            ops.tabulate(array, takenAt + first * RowOps.ROW, rows, groupRows, tables);
        } else {
            ops.tabulate(lent, first * Layout.TILE_BYTES, rows, groupRows, tables);
        }
    }

    long[] array() {
        return array;
    }
}
