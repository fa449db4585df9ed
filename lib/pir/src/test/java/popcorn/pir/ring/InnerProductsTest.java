package popcorn.pir.ring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import popcorn.pir.simd.NativeKernel;
import popcorn.pir.simd.VectorSupport;

class InnerProductsTest {
    private static final NativeKernel NONE = new NativeKernel.Absent("this is a test");
    private static final List<Fourier> KERNELS = List.of(
            Fourier.best(),
            new Fourier(new VectorSpectrumOps(), "vectors", NONE),
            new Fourier(new ScalarSpectrumOps(), "scalar", NONE));

    @Test
    void theVectorLoopsAreWhatIsTested() {
        assertThat(Fourier.best().description()).startsWith(VectorSupport.bits() + "-bit vectors");
        if (NativeKernel.get() instanceof NativeKernel.Loaded kernel
                && kernel.lanes().contains(VectorSupport.bits() / Double.SIZE)) {
            assertThat(Fourier.best().description()).contains("native transform");
        }
    }

    /** Multipliers of a few whole terms, whose product the schoolbook gives at once. */
    @Property(tries = 12, seed = "17")
    void sumsAreThoseOfTheSchoolbook(@ForAll long seed) {
        var random = new Random(seed);
        int rows = 1 + random.nextInt(19);
        int pages = 1 + random.nextInt(3);
        int columns = 1 + random.nextInt(5);
        int rowBytes = pages * Pages.BYTES - random.nextInt(Pages.BYTES);
        byte[] bytes = new byte[rows * rowBytes];
        random.nextBytes(bytes);
        Pages table = (row, page, into) -> Pages.copy(bytes, (long) row * rowBytes, (row + 1L) * rowBytes, page, into);

        double[][][] multipliers = new double[columns][rows][Pages.DEGREE];
        long[][][] expected = new long[columns][pages][Pages.DEGREE];
        for (int term = 0; term < 3 * rows * columns; term++) {
            int column = random.nextInt(columns);
            int row = random.nextInt(rows);
            int power = random.nextInt(Pages.DEGREE);
            int factor = random.nextInt(-1000, 1000);
            multipliers[column][row][power] += factor;
            for (int page = 0; page < pages; page++) {
                ByteBuffer words = ByteBuffer.allocate(Pages.BYTES).order(ByteOrder.LITTLE_ENDIAN);
                table.read(row, page, words.array());
                for (int i = power; words.hasRemaining(); i++) {
                    expected[column][page][i % Pages.DEGREE] +=
                            (long) (i < Pages.DEGREE ? factor : -factor) * words.getShort();
                }
            }
        }

        for (Fourier fourier : KERNELS) {
            var kernel = new InnerProducts(fourier);
            List<Multipliers> prepared = Stream.of(multipliers)
                    .map(column -> {
                        var set = new Multipliers(rows);
                        IntStream.range(0, rows).forEach(row -> kernel.set(set, row, column[row]));
                        return set;
                    })
                    .toList();
            long[][][] sums = new long[columns][pages][];
            kernel.multiply(
                    prepared,
                    table,
                    pages,
                    (column, page, sum) -> sums[column][page] =
                            Arrays.stream(sum).mapToLong(Math::round).toArray());
            assertThat(Arrays.deepEquals(sums, expected))
                    .as(fourier.description())
                    .isTrue();
        }
    }

    /** The noise bound rests on this figure. Multipliers of 36 bits make the error far larger than one. */
    @Test
    void theRoundingErrorIsWithinWhatIsClaimed() {
        var random = new Random(8);
        int rows = 3;
        ByteBuffer table = ByteBuffer.allocate(rows * Pages.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        random.nextBytes(table.array());
        long[][] multipliers = new long[rows][];
        long[] exact = new long[Pages.DEGREE];
        for (int row = 0; row < rows; row++) {
            multipliers[row] = random.longs(Pages.DEGREE, -1L << 35, 1L << 35).toArray();
            for (int i = 0; i < Pages.DEGREE; i++) {
                long word = table.getShort();
                for (int j = 0; j < Pages.DEGREE; j++) {
                    exact[(i + j) % Pages.DEGREE] += (i + j < Pages.DEGREE ? word : -word) * multipliers[row][j];
                }
            }
        }
        double norm = Math.sqrt(LongStream.of(exact)
                .mapToDouble(sum -> (double) sum * (double) sum)
                .sum());

        for (Fourier fourier : KERNELS) {
            var kernel = new InnerProducts(fourier);
            var column = new Multipliers(rows);
            for (int row = 0; row < rows; row++) {
                kernel.set(
                        column,
                        row,
                        LongStream.of(multipliers[row]).asDoubleStream().toArray());
            }
            var errors = new ArrayList<Double>();
            kernel.multiply(
                    List.of(column),
                    (row, page, into) -> table.get(row * Pages.BYTES, into),
                    1,
                    (c, page, sums) -> errors.add(Math.sqrt(IntStream.range(0, sums.length)
                            .mapToDouble(i -> Math.pow((double) ((long) sums[i] - exact[i]), 2))
                            .sum())));
            assertThat(errors.getFirst() / norm).isPositive().isLessThan(InnerProducts.relativeError(rows));
        }
    }

    @Test
    void columnsOfUnequalHeightAreRefused() {
        assertThatThrownBy(() -> new InnerProducts()
                        .multiply(List.of(new Multipliers(9), new Multipliers(1)), (r, p, i) -> {}, 1, (c, p, s) -> {}))
                .hasMessageContaining("differ in height");
    }
}
