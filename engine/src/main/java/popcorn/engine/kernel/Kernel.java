package popcorn.engine.kernel;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Picks the inner loops once for the JVM and times them, and by those timings picks a method for each batch. */
public final class Kernel {
    /** Forces a vector width of 128, 256 or 512 bits, or with 0 the scalar loops. */
    static final String BITS_PROPERTY = "popcorn.vector.bits";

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
        Optional<String> obstacle = obstacleToVectors();
        return obstacle.isPresent()
                ? new Kernel(new ScalarRowOps(), "scalar, because " + obstacle.get())
                : new Kernel(new VectorRowOps(), VectorRowOps.bits() + "-bit vectors");
    }

    private static Optional<String> obstacleToVectors() {
        Integer forced = Integer.getInteger(BITS_PROPERTY);
        if (forced != null && !Set.of(128, 256, 512).contains(forced)) {
            return Optional.of(BITS_PROPERTY + " is " + forced + ", not 128, 256 or 512");
        }
        if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
            return Optional.of("the JVM was started without --add-modules=jdk.incubator.vector");
        }
        if (forced != null) {
            return Optional.empty();
        }
        if (!optimisingCompilerRuns()) {
            return Optional.of("this JVM does not run HotSpot's C2 compiler, without which vectors are slow");
        }
        int bits = VectorRowOps.hardwareBits();
        return bits < 128 ? Optional.of("this processor's vectors have only " + bits + " bits") : Optional.empty();
    }

    private static boolean optimisingCompilerRuns() {
        try {
            HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            return vm != null
                    && Boolean.parseBoolean(vm.getVMOption("UseCompiler").getValue())
                    && vm.getVMOption("TieredStopAtLevel").getValue().equals("4");
        } catch (IllegalArgumentException notHotSpot) {
            return false;
        }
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
