package popcorn.pir.ring;

import static popcorn.pir.ring.SpectrumOps.START;

import java.util.Arrays;
import java.util.Objects;

/** A polynomial for each row of a table, transformed, and laid out as the kernel reads it. Once set, safe for concurrent use. */
public final class Multipliers {
    public static final int BYTES_PER_ROW = Pages.DEGREE * Double.BYTES;

    /** So many rows are multiplied in registers before their sum goes to memory. */
    static final int BLOCK_ROWS = 8;

    final int rows;
    final double[][] blocks;

    public Multipliers(int rows) {
        this.rows = rows;
        blocks = new double[Math.ceilDiv(rows, BLOCK_ROWS)][];
        Arrays.setAll(blocks, block -> SpectrumOps.array(rowsIn(block) * Pages.DEGREE));
    }

    int rowsIn(int block) {
        return Math.min(BLOCK_ROWS, rows - block * BLOCK_ROWS);
    }

    void set(int row, double[] spectrum, int pointLength) {
        int block = Objects.checkIndex(row, rows) / BLOCK_ROWS;
        double[] into = blocks[block];
        int height = rowsIn(block);
        for (int point = 0; point < Pages.DEGREE; point += pointLength) {
            System.arraycopy(
                    spectrum,
                    START + point,
                    into,
                    START + point * height + row % BLOCK_ROWS * pointLength,
                    pointLength);
        }
    }
}
