package popcorn.pir.seal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static popcorn.pir.seal.SealTableTest.SEAL;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.pir.PirQuery;
import popcorn.pir.ring.Pages;
import popcorn.pir.simd.NativeKernel;

class ExpansionTest {
    /** A hash of each selector, in order. */
    private static List<Integer> expand(QueryShape shape, PirQuery query, Expansion.SplitterFactory splitters) {
        var hashes = new ArrayList<Integer>();
        Expansion.run(SEAL, shape, query, selector -> hashes.add(Arrays.deepHashCode(selector)), splitters);
        return hashes;
    }

    private static void check(QueryShape shape, PirQuery query) {
        assumeTrue(NativeKernel.get() instanceof NativeKernel.Loaded);
        var kernel = (NativeKernel.Loaded) NativeKernel.get();
        List<Integer> seals =
                expand(shape, query, (scope, keys) -> new SealSplitter(SEAL, scope, keys, shape.levels()));
        assertThat(seals).hasSize(shape.selectors());
        assertThat(kernel.lanes())
                .isNotEmpty()
                .allSatisfy(lanes -> assertThat(expand(
                                shape,
                                query,
                                (scope, keys) -> new NativeSplitter(kernel, lanes, SEAL, scope, keys, shape.levels())))
                        .isEqualTo(seals));
    }

    @ParameterizedTest
    @CsvSource({"1,0", "3,0", "2,1", "11,2", "37,6", "21,9"})
    void theNativeKernelGivesSealsSelectorsToTheLastBit(int selectors, int levels) {
        var shape = new QueryShape(selectors, levels);
        try (var secrets = new Secrets(SEAL)) {
            check(shape, secrets.query(shape, BitSet.valueOf(new long[] {1L << (selectors - 1)})));
        }
    }

    /** A viewer need not encrypt: it may send any residues, and the largest are the hardest on arithmetic in doubles. */
    @Property(tries = 4, seed = "30")
    void andSoItDoesForResiduesAtTheEndsOfTheirRange(@ForAll long seed) {
        var random = new SplittableRandom(seed);
        var shape = new QueryShape(8, 3);
        byte[] bytes = new byte[(int) shape.bytes()];
        ByteBuffer wire = WireForm.littleEndian(bytes);
        for (int[] object : new int[][] {{1, 2}, {2 * shape.levels(), 3}}) {
            for (int polynomial = 0; polynomial < object[0] * object[1]; polynomial++) {
                long prime = SealContext.PRIMES.get(polynomial % object[1]);
                long[] ends = {prime - 1, prime / 2, prime / 2 + 1, 0};
                int kinds = random.nextInt(1, ends.length + 1);
                for (int i = 0; i < Pages.DEGREE; i++) {
                    long residue = ends[random.nextInt(kinds)];
                    wire.putInt((int) residue).put((byte) (residue >> 32));
                }
            }
            for (int i = 0; i < 8 * object[0]; i++) {
                wire.putLong(random.nextLong());
            }
        }
        check(shape, new PirQuery(bytes));
    }
}
