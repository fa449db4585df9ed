package popcorn.engine.kernel;

import java.util.List;
import java.util.Optional;
import popcorn.pir.simd.VectorSupport;

/** Picks the inner loops once for the JVM and times them, and by those timings picks a method for each batch. */
public final class Kernel {
    private static final Kernel BEST = choose();

    final RowOps ops;
    private final MethodCosts costs;
    private final String description;

    private Kernel(RowOps ops, String description) {
        this.ops = ops;
        this.description = description;
        costs = new Tuner(ops).measure();
    }

    /** The first call takes a second or two, in which the JIT compiles the loops and they are timed. */
    public static Kernel best() {
        return BEST;
    }

    private static Kernel choose() {
        Optional<String> obstacle = VectorSupport.obstacle();
        return obstacle.isPresent()
                ? new Kernel(new ScalarRowOps(), "scalar, because " + obstacle.get())
                : new Kernel(new VectorRowOps(), VectorSupport.bits() + "-bit vectors");
    }

    /** Which loops run, and if they are the scalar ones, why. */
    public String description() {
        return description;
    }

    /** In words, how such a batch would be multiplied. */
    public String method(int queries, int rows, int stripeTiles) {
        return costs.quickest(queries, rows, stripeTiles).describe();
    }

    /** Prepares at least one share, a bit for each row, for stripes of up to so many tiles. */
    public Batch prepare(List<byte[]> shares, int rows, int stripeTiles) {
        Method method = costs.quickest(shares.size(), rows, stripeTiles);
        return new Batch(method.arrange(ops, Bits.of(shares, rows)), shares.size());
    }
}
