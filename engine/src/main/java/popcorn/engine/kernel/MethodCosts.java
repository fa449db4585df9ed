package popcorn.engine.kernel;

import java.util.Map;
import java.util.function.IntToDoubleFunction;

/**
 * What the kernel's steps take on one machine, and so which method is quickest for a batch.
 *
 * @param curves for each method that was timed, the nanoseconds that one row of a tile takes at so many queries
 * @param sumNanos what one cell takes in the sums of {@link Winograd}
 * @param shareNanos what one bit of a share takes to be summed and arranged, once for a pass
 */
record MethodCosts(Map<Method, IntToDoubleFunction> curves, double sumNanos, double shareNanos) {
    /** The most queries that were timed at once. Their replies for one tile take 512 KiB. */
    static final int MAX_BLOCK_QUERIES = 4096;

    private static final int MIN_BLOCK_QUERIES = 256;

    private record Priced(Method method, double nanos) {
        Priced orQuicker(Priced other) {
            return other.nanos < nanos ? other : this;
        }
    }

    /** For a pass over so many stripes. */
    Method quickest(int queries, int rows, int tiles, int stripes) {
        return quickest(queries, rows, tiles, stripes, Method.MAX_HALVINGS).method;
    }

    /** The time is that of one stripe. */
    private Priced quickest(int queries, int rows, int tiles, int stripes, int halvingsLeft) {
        Priced base = quickestBase(queries);
        var whole = new Priced(base.method, base.nanos * rows * tiles + shareNanos * queries * rows / stripes);
        if (halvingsLeft == 0 || tiles % 2 != 0) {
            return whole;
        }
        Priced half = quickest(Math.ceilDiv(queries, 2), Bits.half(rows), tiles / 2, stripes, halvingsLeft - 1);
        double summed = Winograd.SUMS * ((double) rows + queries) * tiles / 4;
        return whole.orQuicker(
                new Priced(new Method.Halved(half.method), Winograd.PRODUCTS * half.nanos + sumNanos * summed));
    }

    /** The time is that of one row. Smaller blocks keep their replies in a nearer cache, and fill the tables more often. */
    private Priced quickestBase(int queries) {
        var best = new Priced(new Method.Tables(1, MAX_BLOCK_QUERIES), Double.POSITIVE_INFINITY);
        for (Map.Entry<Method, IntToDoubleFunction> curve : curves.entrySet()) {
            if (curve.getKey() instanceof Method.Tables tables) {
                for (int limit = MAX_BLOCK_QUERIES; limit >= MIN_BLOCK_QUERIES; limit /= 2) {
                    int blocks = Math.ceilDiv(queries, limit);
                    int each = Math.ceilDiv(queries, blocks);
                    best = best.orQuicker(new Priced(
                            new Method.Tables(tables.groupRows(), each),
                            blocks * curve.getValue().applyAsDouble(each)));
                }
            } else {
                int timed = Math.min(queries, MAX_BLOCK_QUERIES);
                best = best.orQuicker(
                        new Priced(curve.getKey(), curve.getValue().applyAsDouble(timed) * queries / timed));
            }
        }
        return best;
    }
}
