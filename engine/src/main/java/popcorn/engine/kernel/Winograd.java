package popcorn.engine.kernel;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One level of Strassen-Winograd: halve the queries, the rows and the tiles, and do seven products in place of eight.
 * The sums on the shares' side are made once a batch; those on the stripe's side are small beside the products.
 */
final class Winograd implements Algorithm {
    // For each product, the quarters of the shares and of the stripe that are summed into it, and the quarters of the
    // result that it is added to. Bit 0 is top left, bit 1 top right, bit 2 bottom left and bit 3 bottom right.
    private static final int[] SHARES = {0b0001, 0b0010, 0b1111, 0b1000, 0b1100, 0b1101, 0b0101};
    private static final int[] STRIPE = {0b0001, 0b0100, 0b1000, 0b1111, 0b0011, 0b1011, 0b1010};
    private static final int[] RESULT = {0b1111, 0b0001, 0b0010, 0b0100, 0b1010, 0b1110, 0b1100};

    static final int PRODUCTS = SHARES.length;

    /** For each row of the stripe or of the result, the rows that are added. */
    static final double SUMS_PER_ROW =
            Arrays.stream(STRIPE).map(Integer::bitCount).sum() / 4.0;

    private final RowOps ops;
    private final int rows;
    private final int queries;
    private final int depth;
    private final List<Product> products;
    private final AtomicInteger calls = new AtomicInteger();

    /** Arranged by the first thread that needs it. */
    private static final class Product {
        private final Supplier<Algorithm> source;
        private @Nullable Algorithm algorithm;

        Product(Supplier<Algorithm> source) {
            this.source = source;
        }

        synchronized Algorithm algorithm() {
            if (algorithm == null) {
                algorithm = source.get();
            }
            return algorithm;
        }
    }

    /** Levels that nest must differ in {@code depth}, which names their scratch memory. */
    Winograd(RowOps ops, Bits shares, int depth, Function<Bits, Algorithm> below) {
        this.ops = ops;
        this.depth = depth;
        rows = shares.columns();
        queries = shares.queries();
        products = Arrays.stream(SHARES)
                .mapToObj(mask -> new Product(() -> below.apply(shares.sumOfQuarters(mask))))
                .toList();
    }

    @Override
    public void addProduct(RowCursor in, long[] out, int tiles, Workspace workspace) {
        int inAt = in.take(tiles * rows);
        int halfTiles = Math.ceilDiv(tiles, 2);
        // Threads start at different products, and so share the work of arranging them.
        int first = 3 * (calls.getAndIncrement() & 0xffff);
        for (int step = 0; step < products.size(); step++) {
            int i = (first + step) % products.size();
            long[] operand = workspace.operand(depth, halfTiles * Math.ceilDiv(rows, 2));
            long[] product = workspace.product(depth, halfTiles * Math.ceilDiv(queries, 2));
            exchange(in.array(), inAt, rows, tiles, STRIPE[i], operand, true);
            products.get(i)
                    .algorithm()
                    .addProduct(workspace.operandRows[depth].over(operand), product, halfTiles, workspace);
            exchange(out, Workspace.START, queries, tiles, RESULT[i], product, false);
        }
    }

    /** Sums the chosen quarters of a matrix into a quarter-sized one, or adds that to each. An odd size is padded with zeros. */
    private void exchange(long[] whole, int start, int height, int tiles, int mask, long[] part, boolean intoPart) {
        int halfHeight = Math.ceilDiv(height, 2);
        int halfTiles = Math.ceilDiv(tiles, 2);
        for (int tile = 0; tile < halfTiles; tile++) {
            int partAt = Workspace.START + tile * halfHeight * RowOps.ROW;
            if (intoPart) {
                Arrays.fill(part, partAt, partAt + halfHeight * RowOps.ROW, 0);
            }
            for (int quarter = 0; quarter < 4; quarter++) {
                int wholeTile = tile + quarter % 2 * halfTiles;
                if ((mask >> quarter & 1) == 0 || wholeTile >= tiles) {
                    continue;
                }
                int firstRow = quarter / 2 * halfHeight;
                int count = Math.min(halfHeight, height - firstRow);
                int wholeAt = start + (wholeTile * height + firstRow) * RowOps.ROW;
                if (intoPart) {
                    ops.add(whole, wholeAt, part, partAt, count);
                } else {
                    ops.add(part, partAt, whole, wholeAt, count);
                }
            }
        }
    }
}
