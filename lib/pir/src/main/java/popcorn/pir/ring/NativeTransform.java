package popcorn.pir.ring;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import popcorn.pir.simd.NativeKernel;
import popcorn.pir.simd.NativeMemory;

/** A page's transform by the native kernel, to the spectrum that {@link Fourier} gives. Safe for concurrent use. */
final class NativeTransform {
    private static final int SPECTRUM_BYTES = Pages.DEGREE * Double.BYTES;

    private final NativeKernel.Loaded kernel;
    private final int lanes;
    private final NativeMemory twiddles;

    /** Native code cannot reach the heap, so each thread has a page and a spectrum outside it. */
    private final ThreadLocal<Buffers> buffers;

    private record Buffers(NativeMemory memory, ByteBuffer page, DoubleBuffer spectrum) {}

    /** Takes the twiddles for the lanes, and those for the first step. */
    NativeTransform(NativeKernel.Loaded kernel, int lanes, double[] later, double[] first) {
        if (!kernel.lanes().contains(lanes)) {
            throw new IllegalArgumentException("the native kernel has no loops of %d lanes here".formatted(lanes));
        }
        this.kernel = kernel;
        this.lanes = lanes;
        int firstLength = 2 * lanes * lanes;
        int bytes = SPECTRUM_BYTES + firstLength * Double.BYTES;
        twiddles = new NativeMemory(kernel, bytes);
        twiddles.view(0, bytes)
                .asDoubleBuffer()
                .put(later, SpectrumOps.START, Pages.DEGREE)
                .put(first, SpectrumOps.START, firstLength);
        buffers = ThreadLocal.withInitial(() -> {
            var memory = new NativeMemory(kernel, Pages.BYTES + SPECTRUM_BYTES);
            return new Buffers(
                    memory,
                    memory.view(0, Pages.BYTES),
                    memory.view(Pages.BYTES, SPECTRUM_BYTES).asDoubleBuffer());
        });
    }

    void forward(byte[] page, double[] spectrum, int at) {
        Buffers own = buffers.get();
        try {
            own.page.put(0, page);
            kernel.exports()
                    .popcorn_transform(
                            lanes,
                            own.memory.address(0, Pages.BYTES),
                            twiddles.address(),
                            own.memory.address(Pages.BYTES, SPECTRUM_BYTES));
            own.spectrum.get(0, spectrum, at, Pages.DEGREE);
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
