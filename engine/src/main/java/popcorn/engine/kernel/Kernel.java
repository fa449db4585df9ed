package popcorn.engine.kernel;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import popcorn.core.layout.Layout;
import popcorn.pir.simd.NativeKernel;
import popcorn.pir.simd.VectorSupport;

/** Finds the inner loops that run here and times them, once for the JVM, and by those timings picks a method for each batch. */
public final class Kernel {
    /** Scalar loops have no vectors to wait for. */
    private static final Duration MAX_VECTOR_WARM_UP = Duration.ofSeconds(5);

    private static final Kernel BEST = choose();

    final RowOps ops;
    private final MethodCosts costs;
    private final String description;

    private Kernel(RowOps ops, String loops, Duration maxWarmUp) {
        this.ops = ops;
        var others = new ArrayList<Method>();
        switch (NativeKernel.get()) {
            case NativeKernel.Loaded kernel -> {
                others.add(new Method.Native(kernel, kernel.form()));
                description = "native with %s, and Java with %s"
                        .formatted(kernel.form().description(), loops);
            }
            case NativeKernel.Absent absent ->
                description = "Java with %s; no native kernel, because %s".formatted(loops, absent.reason());
        }
        costs = new Tuner(ops, others).measure(maxWarmUp);
    }

    /** The first call takes a second or two, in which the JIT compiles the loops and they are timed. */
    public static Kernel best() {
        return BEST;
    }

    private static Kernel choose() {
        Optional<String> obstacle = VectorSupport.obstacle();
        return obstacle.isPresent()
                ? new Kernel(new ScalarRowOps(), "scalar loops, because " + obstacle.get(), Duration.ZERO)
                : new Kernel(new VectorRowOps(), VectorSupport.bits() + "-bit vectors", MAX_VECTOR_WARM_UP);
    }

    /** Which loops run, and why any faster ones do not. */
    public String description() {
        return description;
    }

    /** In words, how such a batch would be multiplied. */
    public String method(int queries, Layout layout) {
        return quickest(queries, layout).describe();
    }

    /** Prepares at least one share, a bit for each row, for a pass over a slice. */
    public Batch prepare(List<byte[]> shares, Layout layout) {
        return new Batch(quickest(shares.size(), layout), ops, shares, layout.rows());
    }

    private Method quickest(int queries, Layout layout) {
        return costs.quickest(queries, layout.rows(), layout.tilesIn(0), layout.stripes());
    }
}
