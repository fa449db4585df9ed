package popcorn.pir.simd;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Popcorn's C library, which libexec/kernel builds, or why there is none. Nothing depends on it but speed. */
public sealed interface NativeKernel {
    /** The library's path, or {@code none}. The launchers set it. */
    String LIBRARY_VARIABLE = "POPCORN_KERNEL_LIB";

    /** Forces a slower {@link Form} than the processor's best, by its name. */
    String FORM_PROPERTY = "popcorn.kernel.form";

    /** Loads the library on first use. */
    static NativeKernel get() {
        return Loaded.Once.KERNEL;
    }

    record Absent(String reason) implements NativeKernel {}

    final class Loaded implements NativeKernel {
        private static final class Once {
            static final NativeKernel KERNEL = load(Objects.toString(System.getenv(LIBRARY_VARIABLE), ""));
        }

        final Linkage linkage;

        private Loaded(Linkage linkage) {
            this.linkage = linkage;
        }

        static NativeKernel load(String file) {
            if (file.isEmpty()) {
                return new Absent("it is not built, which takes an x86-64 processor and a C compiler");
            }
            if (file.equals("none")) {
                return new Absent(LIBRARY_VARIABLE + " is none");
            }
            try {

                var kernel = new Loaded(
                        Runtime.version().feature() >= ForeignLinkage.FIRST_JAVA
                                ? new ForeignLinkage(file)
                                : new JnaLinkage(file));
                if (kernel.exports().popcorn_version() != Exports.VERSION) {
                    return new Absent(file + " is of another release");
                }
                return kernel.forms().isEmpty() ? new Absent("this processor has no AVX2") : kernel;
            } catch (ReflectiveOperationException | LinkageError e) {
                String why = String.valueOf(
                        Objects.requireNonNullElse(e.getCause(), e).getMessage());
                return new Absent("%s cannot be loaded: %s".formatted(file, why.replaceAll("\\s+", " ")));
            }
        }

        public Exports exports() {
            return linkage.exports();
        }

        /** Those that run here, slowest first. */
        public List<Form> forms() {
            int supported = exports().popcorn_forms();
            return Stream.of(Form.values())
                    .filter(form -> (supported >> form.code() & 1) != 0)
                    .toList();
        }

        /** The fastest, unless another that runs here is forced. */
        public Form form() {
            List<Form> forms = forms();
            return forms.stream()
                    .filter(form -> form.name().equalsIgnoreCase(System.getProperty(FORM_PROPERTY)))
                    .findFirst()
                    .orElse(forms.getLast());
        }

        /** The widths, in doubles, at which the loops on polynomials run here, narrowest first. */
        public List<Integer> lanes() {
            return Stream.of(4, 8)
                    .filter(lanes -> lanes <= exports().popcorn_lanes())
                    .toList();
        }

        /** The widest of those, unless narrower vectors are forced. */
        public int bestLanes() {
            List<Integer> lanes = lanes();
            return Math.clamp(
                    Integer.getInteger(VectorSupport.BITS_PROPERTY, 512) / Double.SIZE,
                    lanes.getFirst(),
                    lanes.getLast());
        }

        /** The address of so many bytes of a direct buffer, which must stay reachable while it is in use. */
        public long address(ByteBuffer buffer, int index, int bytes) {
            if (!buffer.isDirect()) {
                throw new IllegalArgumentException("native code cannot reach a buffer on the heap");
            }
            return linkage.addressOf(buffer) + Objects.checkFromIndexSize(index, bytes, buffer.capacity());
        }
    }
}
