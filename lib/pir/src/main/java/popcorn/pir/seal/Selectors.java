package popcorn.pir.seal;

import java.util.List;
import java.util.stream.Stream;
import popcorn.pir.ring.InnerProducts;
import popcorn.pir.ring.Multipliers;
import popcorn.pir.ring.Pages;

/** An encrypted bit for each of some rows, ready to be multiplied by any table of that height. Once set, safe for concurrent use. */
public final class Selectors {
    /** Where a mask is in two parts, the first is so many bits. Its sums are whole numbers, and so come out exact. */
    static final int HIGH_BITS = 12;

    private final int rows;

    /** The body, the mask, and perhaps the mask's high bits. */
    private final List<Multipliers> columns;

    /** Is given each page's replies in order of page. The reply is used again. */
    public interface Sink {
        void accept(int query, int page, ReplyPage reply);
    }

    Selectors(int rows) {
        this.rows = rows;
        columns = Stream.generate(() -> new Multipliers(rows))
                .limit(polynomials(rows))
                .toList();
    }

    /** How many polynomials a row's page is multiplied by. */
    public static int polynomials(int rows) {
        return Noise.needsTwoParts(rows) ? 3 : 2;
    }

    public static long memoryBytes(int rows) {
        return (long) rows * polynomials(rows) * Multipliers.BYTES_PER_ROW;
    }

    /** Takes a ciphertext's two polynomials, as fractions of the modulus in units of 2^-64. */
    void set(int row, long[][] ciphertext, InnerProducts kernel) {
        double[] polynomial = new double[Pages.DEGREE];
        int lowBits = Long.SIZE - HIGH_BITS;
        for (int column = 0; column < columns.size(); column++) {
            long[] fractions = ciphertext[Math.min(column, 1)];
            for (int i = 0; i < polynomial.length; i++) {
                long low = fractions[i] << HIGH_BITS >> HIGH_BITS;
                if (column == 2) {
                    polynomial[i] = (double) ((fractions[i] - low) >> lowBits);
                } else {
                    polynomial[i] = (double) (column == 1 && columns.size() == 3 ? low : fractions[i]) * 0x1p-64;
                }
            }
            kernel.set(columns.get(column), row, polynomial);
        }
    }

    /** Has each query select one row of so many pages. They must be of one height, and share the work of reading it. */
    public static void select(List<Selectors> queries, Pages table, int pages, InnerProducts kernel, Sink sink) {
        int each = polynomials(queries.getFirst().rows);
        var reply = new ReplyPage();
        kernel.multiply(
                queries.stream().flatMap(query -> query.columns.stream()).toList(),
                table,
                pages,
                (column, page, sums) -> {
                    switch (column % each) {
                        case 0 -> reduce(sums, reply.body());
                        case 1 -> reduce(sums, reply.mask());
                        default -> {
                            for (int i = 0; i < sums.length; i++) {
                                reply.mask()[i] += (int) (long) Math.rint(sums[i]) << (Integer.SIZE - HIGH_BITS);
                            }
                        }
                    }
                    if (column % each == each - 1) {
                        sink.accept(column / each, page, reply);
                    }
                });
    }

    /** The one reduction of a whole sum: whole multiples of the modulus fall off the top. */
    private static void reduce(double[] sums, int[] fractions) {
        for (int i = 0; i < sums.length; i++) {
            // A double of this size has its fraction in its low 32 bits, and taking those is far quicker than a cast.
            fractions[i] = (int) Double.doubleToRawLongBits(sums[i] - Math.rint(sums[i]) + 0x1.8p20);
        }
    }
}
