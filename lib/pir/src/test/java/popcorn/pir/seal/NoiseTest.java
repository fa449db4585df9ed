package popcorn.pir.seal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static popcorn.pir.seal.SealException.check;
import static popcorn.pir.seal.SealTableTest.SEAL;

import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import popcorn.pir.batch.ModuloCode;
import popcorn.pir.ring.InnerProducts;
import popcorn.pir.ring.Pages;

/** Our kernel against SEAL's exact arithmetic, and the computed bounds against what is measured. */
class NoiseTest {
    enum Table {
        RANDOM,
        /** The largest norm, spread over all frequencies. */
        RANDOM_EXTREMES,
        /** The largest norm, in the frequency where key switching leaves most noise. */
        ALL_LEAST,
        ALTERNATING;

        short[] page(int row) {
            var random = new SplittableRandom(row);
            short[] words = new short[Pages.DEGREE];
            for (int i = 0; i < words.length; i++) {
                words[i] = switch (this) {
                    case RANDOM -> (short) random.nextInt();
                    case RANDOM_EXTREMES -> random.nextBoolean() ? Short.MIN_VALUE : Short.MAX_VALUE;
                    case ALL_LEAST -> Short.MIN_VALUE;
                    case ALTERNATING -> i % 2 == 0 ? Short.MIN_VALUE : Short.MAX_VALUE;
                };
            }
            return words;
        }

        long[] residues(int row) {
            short[] words = page(row);
            return IntStream.range(0, words.length)
                    .mapToLong(i -> Math.floorMod((long) words[i], SealContext.PLAIN_MODULUS))
                    .toArray();
        }

        ReplyPage select(Selectors selectors) {
            var sum = new ArrayList<ReplyPage>();
            Selectors.select(
                    List.of(selectors),
                    (row, page, into) ->
                            WireForm.littleEndian(into).asShortBuffer().put(page(row)),
                    1,
                    new InnerProducts(),
                    (query, page, reply) -> sum.add(reply));
            return sum.getFirst();
        }
    }

    private static int tallestInOnePart() {
        return (int) IntStream.iterate(1, rows -> !Noise.needsTwoParts(rows), rows -> rows + 1)
                .count();
    }

    static IntStream heights() {
        return IntStream.of(1, tallestInOnePart(), tallestInOnePart() + 1);
    }

    @ParameterizedTest
    @MethodSource("heights")
    void theKernelGivesSealsOwnCiphertextToWithinItsRounding(int rows) {
        var selectors = new Selectors(rows);
        long[][] exact = new long[2][Pages.DEGREE];
        Table table = Table.RANDOM_EXTREMES;
        var kernel = new InnerProducts();
        try (var secrets = new Secrets(SEAL);
                var scope = new Scope(SEAL)) {
            Pointer sum = scope.ciphertext();
            Pointer term = scope.ciphertext();
            for (int row = 0; row < rows; row++) {
                scope.load(term, secrets.encrypt(row == 0 ? 1 : 0));
                Fractions.read(SEAL.selectorForm.residues(scope.saveCiphertext(term), 0), exact);
                selectors.set(row, exact, kernel);
                check(SEAL.api.Evaluator_MultiplyPlain(
                        SEAL.evaluator, term, scope.plaintext(table.residues(row)), row == 0 ? sum : term, null));
                if (row > 0) {
                    check(SEAL.api.Evaluator_Add(SEAL.evaluator, sum, term, sum));
                }
            }
            Fractions.read(SEAL.selectorForm.residues(scope.saveCiphertext(sum), 0), exact);
        }

        ReplyPage ours = table.select(selectors);

        // The sum's own deviation times the kernel's relative error, and the last bit of a 32-bit fraction.
        double rounding = 0x1p15 * Math.sqrt(rows * Pages.DEGREE / 12.0) * InnerProducts.relativeError(rows);
        assertThat(deviation(ours.body(), exact[0])).isLessThan(rounding + 0x1p-32);
        assertThat(deviation(ours.mask(), exact[1]))
                .isLessThan(Math.scalb(rounding, Noise.needsTwoParts(rows) ? -Selectors.HIGH_BITS : 0) + 0x1p-32);
    }

    private static double deviation(int[] ours, long[] exact) {
        return Math.sqrt(IntStream.range(0, ours.length)
                .mapToDouble(i -> Math.pow((double) (((long) ours[i] << 32) - exact[i]) * 0x1p-64, 2))
                .average()
                .orElseThrow());
    }

    static IntStream tallest() {
        return IntStream.of(tallestInOnePart(), TableShape.MAX_ROWS);
    }

    @ParameterizedTest
    @MethodSource("tallest")
    void theWorstTablesKeepTheComputedMarginAtTheDeepestExpansion(int rows) {
        var shape = new QueryShape(rows, QueryShape.MAX_LEVELS);
        var selectors = new Selectors(rows);
        var kernel = new InnerProducts();
        var ones = new BitSet();
        ones.set(rows - 1);
        var row = new AtomicInteger();
        try (var secrets = new Secrets(SEAL)) {
            Expansion.run(
                    SEAL,
                    shape,
                    secrets.query(shape, ones),
                    each -> selectors.set(row.getAndIncrement(), each, kernel));
            for (Table table : Table.values()) {
                byte[] wire = new byte[ReplyPage.BYTES];
                table.select(selectors).pack(wire, 0);
                ReplyPage reply = ReplyPage.unpack(wire, 0);
                assertThat(secrets.decrypt(reply)).as("%s", table).isEqualTo(table.residues(rows - 1));

                // Shifted either way by the room that is claimed, it stays right only if its error is within the bound.
                double rest = Noise.LIMIT - Noise.bound(rows, shape.levels(), Noise.needsTwoParts(rows));
                for (int sign : new int[] {-1, 1}) {
                    int shift = (int) (sign * rest * 0x1p32);
                    var shifted = new ReplyPage(
                            IntStream.of(reply.body()).map(each -> each + shift).toArray(), reply.mask());
                    assertThat(secrets.decrypt(shifted))
                            .as("%s, shifted", table)
                            .isEqualTo(table.residues(rows - 1));
                }
            }
        }
    }

    @Test
    void everyHeightThatIsAllowedHasAMarginAndAFarTallerTableIsRefused() {
        assertThat(IntStream.rangeClosed(1, TableShape.MAX_ROWS))
                .allMatch(rows -> Noise.marginBits(rows, QueryShape.MAX_LEVELS) > 0);
        assertThatThrownBy(() -> SealPir.ofRows(() -> SEAL, new ModuloCode(4 * TableShape.MAX_ROWS, 1), 32))
                .hasMessageContaining("too many for homomorphic PIR");
    }
}
