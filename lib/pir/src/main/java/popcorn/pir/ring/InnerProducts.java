package popcorn.pir.ring;

import static popcorn.pir.ring.SpectrumOps.START;
import static popcorn.pir.ring.SpectrumOps.STRIDE;

import java.util.Arrays;
import java.util.List;

/**
 * One core's work of multiplying a table by columns of polynomials. Each page is transformed once for all the columns, and
 * each sum is transformed back once, so the table needs no preparation. Not safe for concurrent use.
 */
public final class InnerProducts {
    /** The sums in progress should stay in cache. */
    private static final int MAX_SUMS = 128;

    /** This much of a block's spectra stays in cache while every column is multiplied by it. */
    private static final int RUN = 512;

    private final Fourier fourier;
    private final byte[] page = new byte[Pages.BYTES];
    private final double[] coefficients = SpectrumOps.array(Pages.DEGREE);
    private final double[] result = new double[Pages.DEGREE];
    private final double[] scratch = SpectrumOps.array(Pages.DEGREE);
    private final double[] block = SpectrumOps.array(2 * Multipliers.BLOCK_ROWS * STRIDE);
    private double[] sums = {};

    /** Is given each page's sums in order of page, and within that of column. The array is used again. */
    public interface Sink {
        void accept(int column, int page, double[] coefficients);
    }

    public InnerProducts() {
        this(Fourier.best());
    }

    InnerProducts(Fourier fourier) {
        this.fourier = fourier;
    }

    /**
     * The standard deviation of the rounding error in a sum over so many rows, as a share of the sum's own. Each of the three
     * transforms rounds two or three times at each of its 11 stages, a block's sum twice for each row, and the running sum once for each block. */
    public static double relativeError(int rows) {
        double roundings = 3 * 2.5 * 11 + Multipliers.BLOCK_ROWS + rows / (2.0 * Multipliers.BLOCK_ROWS);
        return Math.ulp(1.0) / 4 * Math.sqrt(roundings);
    }

    /** Sets a row of a column to a polynomial. */
    public void set(Multipliers column, int row, double[] polynomial) {
        System.arraycopy(polynomial, 0, coefficients, START, Pages.DEGREE);
        fourier.forward(coefficients, scratch, START);
        column.set(row, scratch, 2 * fourier.ops.lanes());
    }

    /** For each column and each of so many pages, sums over the rows the row's multiplier times its page. */
    public void multiply(List<Multipliers> columns, Pages table, int pages, Sink sink) {
        // The vector loops may run without bounds checks.
        if (columns.stream().anyMatch(column -> column.rows != columns.getFirst().rows)) {
            throw new IllegalArgumentException("the columns differ in height");
        }
        int width = 2 * Math.clamp(MAX_SUMS / columns.size() / 2, 1, Math.ceilDiv(pages, 2));
        int length = START + Math.multiplyExact(2 * Math.ceilDiv(columns.size(), 2), width * STRIDE);
        if (sums.length < length) {
            sums = new double[length];
        }
        for (int first = 0; first < pages; first += width) {
            int end = Math.min(pages, first + width);
            Arrays.fill(sums, 0, length, 0);
            accumulate(columns, table, first, end, width);
            for (int number = first; number < end; number++) {
                for (int column = 0; column < columns.size(); column++) {
                    fourier.inverse(sums, sumAt(column, number - first, width), scratch, result);
                    sink.accept(column, number, result);
                }
            }
        }
    }

    /** Sums lie in fours: two columns of a page, and then of the next. */
    private static int sumAt(int column, int page, int width) {
        return START + (2 * (column / 2 * width + page) + column % 2) * STRIDE;
    }

    private void accumulate(List<Multipliers> columns, Pages table, int first, int end, int width) {
        Multipliers shape = columns.getFirst();
        for (int number = 0; number < shape.blocks.length; number++) {
            int rows = shape.rowsIn(number);
            for (int pair = first; pair < end; pair += 2) {
                // Beside an odd last page or column lies an earlier one, whose sum is not read.
                load(table, number * Multipliers.BLOCK_ROWS, rows, pair, Math.min(2, end - pair));
                for (int from = 0; from < Pages.DEGREE; from += RUN) {
                    for (int column = 0; column < columns.size(); column += 2) {
                        fourier.ops.multiplyAdd(
                                columns.get(column).blocks[number],
                                columns.get(Math.min(column + 1, columns.size() - 1)).blocks[number],
                                block,
                                rows,
                                from,
                                from + RUN,
                                sums,
                                sumAt(column, pair - first, width));
                    }
                }
            }
        }
    }

    private void load(Pages table, int firstRow, int rows, int firstPage, int pages) {
        for (int row = 0; row < rows; row++) {
            for (int i = 0; i < pages; i++) {
                table.read(firstRow + row, firstPage + i, page);
                fourier.forward(page, coefficients, block, START + (2 * row + i) * STRIDE);
            }
        }
    }
}
