package popcorn.pir.simd;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Optional;
import java.util.Set;
import jdk.incubator.vector.LongVector;

/** Decides between vector and scalar loops, and says why when it is the latter. */
public final class VectorSupport {
    /** Forces a vector width of 128, 256 or 512 bits, or with 0 the scalar loops. */
    public static final String BITS_PROPERTY = "popcorn.vector.bits";

    private VectorSupport() {}

    /** Loaded only once the module is known to be there. */
    private static final class Hardware {
        static final int BITS = LongVector.SPECIES_PREFERRED.vectorBitSize();
    }

    /** The width to use, if there is no {@link #obstacle}. */
    public static int bits() {
        return Integer.getInteger(BITS_PROPERTY, Math.min(512, Hardware.BITS));
    }

    public static Optional<String> obstacle() {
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
        if (!optionIs("UseCompiler", "true") || !optionIs("TieredStopAtLevel", "4")) {
            return Optional.of("this JVM does not run HotSpot's C2 compiler, without which vectors are slow");
        }
        return bits() < 128 ? Optional.of("this processor's vectors have only " + bits() + " bits") : Optional.empty();
    }

    /** For loops that multiply and add in one step, which Java does with {@code BigDecimal} where the processor cannot. */
    public static Optional<String> obstacleToFma() {
        return obstacle()
                .or(() -> optionIs("UseFMA", "true")
                        ? Optional.empty()
                        : Optional.of("this processor has no fused multiply-add"));
    }

    private static boolean optionIs(String name, String value) {
        try {
            HotSpotDiagnosticMXBean vm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            return vm != null && vm.getVMOption(name).getValue().equals(value);
        } catch (IllegalArgumentException notHotSpot) {
            return false;
        }
    }
}
