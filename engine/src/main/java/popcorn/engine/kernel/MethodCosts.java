package popcorn.engine.kernel;

import java.util.List;
import java.util.function.IntToDoubleFunction;

/**
 * What the kernel's steps take on one machine, and so which method is quickest for a batch.
 *
 * @param curves for each group size, 0 being streaming, the nanoseconds that one row of a tile takes at so many queries
 * @param sumNanos what one row takes in the sums of {@link Winograd}
 */
record MethodCosts(List<IntToDoubleFunction> curves, double sumNanos) {
    /** The most queries that were timed at once. Their replies for one tile take 512 KiB. */
    static final int MAX_BLOCK_QUERIES = 4096;

    private static final int MIN_BLOCK_QUERIES = 256;

    private record Priced(Method method, double nanos) {}

    Method quickest(int queries, int rows, int tiles) {
        return quickest(queries, rows, tiles, Method.MAX_HALVINGS).method;
    }

    private Priced quickest(int queries, int rows, int tiles, int halvingsLeft) {
        Priced best = quickestBase(queries, (double) rows * tiles);
        if (halvingsLeft == 0 || tiles % 2 != 0) {
            return best;
        }
        Priced half = quickest(Math.ceilDiv(queries, 2), Math.ceilDiv(rows, 2), tiles / 2, halvingsLeft - 1);
        double nanos =
                Winograd.PRODUCTS * half.nanos + sumNanos * Winograd.SUMS_PER_ROW * ((double) rows + queries) * tiles;
        return nanos < best.nanos ? new Priced(half.method.withHalvings(half.method.halvings() + 1), nanos) : best;
    }

    /** Smaller blocks keep their replies in a nearer cache, and fill the tables more often. */
    private Priced quickestBase(int queries, double rows) {
        Priced best = new Priced(new Method(0, 0, queries), Double.POSITIVE_INFINITY);
        for (int limit = MAX_BLOCK_QUERIES; limit >= MIN_BLOCK_QUERIES; limit /= 2) {
            int blocks = Math.ceilDiv(queries, limit);
            int blockQueries = Math.ceilDiv(queries, blocks);
            for (int groupRows = 0; groupRows < curves.size(); groupRows++) {
                double nanos = rows * blocks * curves.get(groupRows).applyAsDouble(blockQueries);
                best = nanos < best.nanos ? new Priced(new Method(0, groupRows, blockQueries), nanos) : best;
            }
        }
        return best;
    }
}
