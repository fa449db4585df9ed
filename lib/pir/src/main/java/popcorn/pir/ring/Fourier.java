package popcorn.pir.ring;

import static popcorn.pir.ring.SpectrumOps.START;

import java.util.Optional;
import popcorn.pir.simd.NativeKernel;
import popcorn.pir.simd.VectorSupport;

/**
 * The negacyclic Fourier transform, after which a product of polynomials is a product at each point.
 *
 * <p>A real polynomial modulo x^4096 + 1 is a complex one modulo x^2048 - i, with its upper half as the imaginary parts. A
 * polynomial modulo x^2n - w^2 splits into its remainders modulo x^n - w and x^n + w, and so on down to single points. The
 * first step takes one remainder for each lane, so that no later step moves anything between lanes.
 */
public final class Fourier {
    private static final Fourier BEST = VectorSupport.obstacleToFma()
            .map(why -> new Fourier(new ScalarSpectrumOps(), "scalar, because " + why, NativeKernel.get()))
            .orElseGet(() ->
                    new Fourier(new VectorSpectrumOps(), VectorSupport.bits() + "-bit vectors", NativeKernel.get()));

    private static final int HALF = Pages.DEGREE / 2;

    final SpectrumOps ops;
    private final String description;
    private final int lanes;
    private final int points;
    private final double[] toLanes;
    private final double[] fromLanes;

    /** Of a binary tree whose root is 1. Each node has the w by which its block is split. */
    private final double[] twiddles = SpectrumOps.array(Pages.DEGREE);

    private final Optional<NativeTransform> pages;

    Fourier(SpectrumOps ops, String loops, NativeKernel kernel) {
        this.ops = ops;
        lanes = ops.lanes();
        points = HALF / lanes;
        toLanes = SpectrumOps.array(2 * lanes * lanes);
        fromLanes = SpectrumOps.array(2 * lanes * lanes);
        for (int lane = 0; lane < lanes; lane++) {
            double turns = (0.25 + lane) / lanes;
            for (int power = 0; power < lanes; power++) {
                put(toLanes, power, lane, power * turns, 1);
                put(fromLanes, lane, power, -power * turns, 1.0 / HALF);
            }
            fillTwiddles(twiddles, points, 1, lane, turns);
        }
        pages = kernel instanceof NativeKernel.Loaded loaded && loaded.lanes().contains(lanes)
                ? Optional.of(new NativeTransform(loaded, lanes, twiddles, firstTwiddles()))
                : Optional.empty();
        description = loops
                + switch (kernel) {
                    case NativeKernel.Loaded loaded ->
                        pages.isPresent() ? "; native transform and expansion" : "; native expansion";
                    case NativeKernel.Absent absent -> "; no native kernel, because " + absent.reason();
                };
    }

    /** For the first step as butterflies. They are the same in every lane. */
    private double[] firstTwiddles() {
        double[] first = SpectrumOps.array(2 * lanes * lanes);
        for (int lane = 0; lane < lanes; lane++) {
            fillTwiddles(first, lanes, 1, lane, 0.25);
        }
        return first;
    }

    public static Fourier best() {
        return BEST;
    }

    /** Which loops run, and if they are the scalar ones, why. */
    public String description() {
        return description;
    }

    private void fillTwiddles(double[] tree, int nodes, int node, int lane, double turns) {
        if (node < nodes) {
            put(tree, node, lane, turns / 2, 1);
            fillTwiddles(tree, nodes, 2 * node, lane, turns / 2);
            fillTwiddles(tree, nodes, 2 * node + 1, lane, turns / 2 + 0.5);
        }
    }

    /** Whole quarter turns are taken out first, exactly, since a large angle would lose the last bits of its sine. */
    private void put(double[] table, int point, int lane, double turns, double length) {
        long quarters = Math.round(4 * turns);
        double angle = 2 * Math.PI * (turns - quarters / 4.0);
        double[] cosines = {Math.cos(angle), -Math.sin(angle), -Math.cos(angle), Math.sin(angle)};
        table[START + 2 * lanes * point + lane] = length * cosines[Math.floorMod(quarters, 4)];
        table[START + 2 * lanes * point + lanes + lane] = length * cosines[Math.floorMod(quarters - 1, 4)];
    }

    /** Spoils {@code scratch}. */
    void forward(byte[] page, double[] scratch, double[] spectrum, int at) {
        if (pages.isPresent()) {
            pages.get().forward(page, spectrum, at);
        } else {
            ops.widen(page, scratch);
            forward(scratch, spectrum, at);
        }
    }

    void forward(double[] coefficients, double[] spectrum, int at) {
        ops.mix(coefficients, 1, points, HALF, toLanes, spectrum, at);
        int blocks = 1;
        if (Integer.numberOfTrailingZeros(points) % 2 == 1) {
            ops.split(spectrum, at, blocks, twiddles);
            blocks = 2;
        }
        for (; blocks < points; blocks *= 4) {
            ops.splitTwice(spectrum, at, blocks, twiddles);
        }
    }

    /** Spoils the spectrum, and {@code scratch}. The coefficients begin at 0. */
    void inverse(double[] spectrum, int at, double[] scratch, double[] coefficients) {
        for (int blocks = points / 2; blocks > 0; blocks /= 2) {
            ops.join(spectrum, at, blocks, twiddles);
        }
        System.arraycopy(spectrum, at, scratch, START, Pages.DEGREE);
        ops.mix(scratch, 2 * lanes, 1, lanes, fromLanes, spectrum, at);
        for (int lane = 0; lane < lanes; lane++) {
            for (int point = 0; point < points; point++) {
                coefficients[lane * points + point] = spectrum[at + 2 * lanes * point + lane];
                coefficients[HALF + lane * points + point] = spectrum[at + 2 * lanes * point + lanes + lane];
            }
        }
    }
}
