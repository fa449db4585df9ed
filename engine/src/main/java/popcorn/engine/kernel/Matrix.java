package popcorn.engine.kernel;

import java.util.Objects;
import popcorn.core.layout.Layout;

/**
 * Lines of cells in a direct buffer, a cell being one row of one tile. In a stripe a line is a tile, and has a cell for each
 * row. In replies a line is a query, and has a cell for each tile. No matrix reaches outside its buffer, which is what
 * lets the loops run without checks.
 *
 * @param stride the bytes from one line's start to the next's
 */
record Matrix(MatrixMemory memory, int offset, int lines, int cells, int stride) {
    static final int CELL_BYTES = Layout.TILE_BYTES;

    Matrix {
        Objects.checkFromIndexSize(0, (long) cells * CELL_BYTES, stride);
        Objects.checkFromIndexSize(
                offset,
                span(Objects.checkIndex(lines, Integer.MAX_VALUE), cells, stride),
                memory.bytes().capacity());
    }

    /** With no gaps, from the start of the buffer. */
    Matrix(MatrixMemory memory, int lines, int cells) {
        this(memory, 0, lines, cells, Math.multiplyExact(cells, CELL_BYTES));
    }

    private static long span(int lines, int cells, int stride) {
        return lines == 0 || cells == 0 ? 0 : (lines - 1L) * stride + (long) cells * CELL_BYTES;
    }

    /** The bytes from its first cell to the end of its last. */
    int span() {
        return (int) span(lines, cells, stride);
    }

    int lineBytes() {
        return cells * CELL_BYTES;
    }

    boolean isEmpty() {
        return span() == 0;
    }

    boolean hasGaps() {
        return lines > 1 && stride > lineBytes();
    }

    int offsetOf(int line, int cell) {
        return offset + line * stride + cell * CELL_BYTES;
    }

    /** As much of a rectangle as lies within it. The corner may be before its first cell, but not above its first line. */
    Matrix clip(int firstLine, int lineCount, int firstCell, int cellCount) {
        int from = Math.clamp(firstCell, 0, cells);
        int width = Math.clamp((long) firstCell + cellCount, from, cells) - from;
        int height = Math.clamp(lines - firstLine, 0, lineCount);
        return new Matrix(
                memory, height == 0 || width == 0 ? offset : offsetOf(firstLine, from), height, width, stride);
    }
}
