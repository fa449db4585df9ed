package popcorn.engine.kernel;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The rows that shares are multiplied by, where they lie: those of one volume, then those of the next, and so on. */
public final class Stripe {
    /** None is empty, and all have the same tiles. */
    final List<Part> parts;

    final int rows;
    final int tiles;

    /** One volume's rows. */
    public static final class Part {
        final Matrix cells;
        final RunningChecksum checksum;

        /** Of a direct buffer that holds tile after tile. The checksum is of the same buffer. */
        public Part(ByteBuffer bytes, int rows, int tiles, RunningChecksum checksum) {
            this(new Matrix(MatrixMemory.of(bytes), tiles, rows), checksum);
        }

        private Part(Matrix cells, RunningChecksum checksum) {
            this.cells = cells;
            this.checksum = checksum;
        }
    }

    public Stripe(List<Part> all) {
        parts = new ArrayList<>(all.size());
        int sum = 0;
        for (Part part : all) {
            if (!part.cells.isEmpty()) {
                parts.add(part);
                sum += part.cells.cells();
                if (part.cells.lines() != parts.getFirst().cells.lines()) {
                    throw new IllegalArgumentException("a stripe's volumes differ in width");
                }
            }
        }
        rows = sum;
        tiles = parts.isEmpty() ? 0 : parts.getFirst().cells.lines();
    }

    /** Rows that need no checking. */
    static Stripe of(Matrix cells) {
        return new Stripe(List.of(new Part(cells, RunningChecksum.ofNothing())));
    }

    /** As much of a rectangle as lies within it. */
    Stripe clip(int firstTile, int tileCount, int firstRow, int rowCount) {
        var clipped = new ArrayList<Part>();
        int before = 0;
        for (Part part : parts) {
            if (before < firstRow + rowCount && before + part.cells.cells() > firstRow) {
                clipped.add(
                        new Part(part.cells.clip(firstTile, tileCount, firstRow - before, rowCount), part.checksum));
            }
            before += part.cells.cells();
        }
        return new Stripe(clipped);
    }

    /** Whether it is one matrix of just that size. */
    boolean lies(int tileCount, int rowCount) {
        return parts.size() == 1 && tiles == tileCount && rows == rowCount;
    }

    /** Call it just after the rows were used. */
    void checksumWhileInCache() {
        for (Part part : parts) {
            part.checksum.coverUpTo(part.cells.offset() + part.cells.span());
        }
    }
}
