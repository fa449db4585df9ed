package popcorn.pir.xor;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.pir.PirQuery;
import popcorn.pir.Retrieval;

class ShareTest {
    private static SecureRandom seeded(long seed) throws NoSuchAlgorithmException {
        SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
        random.setSeed(seed);
        return random;
    }

    /** With six rows every one of the 64 possible shares can be counted, which tests the bits jointly. */
    @ParameterizedTest
    @CsvSource({"6,2,0", "6,2,5", "3,3,1", "2,4,1"})
    void eachDomainsSharesLookUniform(int objects, int domains, int object) throws Exception {
        int draws = 64_000;
        int[][] counts = new int[domains][64];
        SecureRandom random = seeded(object + 1L);
        for (int draw = 0; draw < draws; draw++) {
            List<PirQuery> shares = new XorPir(objects, 100, domains, 1)
                    .retrieve(object, random)
                    .queries();
            for (int domain = 0; domain < domains; domain++) {
                counts[domain][shares.get(domain).bytes()[0]]++;
            }
        }
        for (int[] seen : counts) {
            // The 0.01% and 99.99% points of chi-squared with 63 degrees of freedom.
            assertThat(Arrays.stream(seen)
                            .mapToDouble(count -> Math.pow(count - draws / 64.0, 2) / (draws / 64.0))
                            .sum())
                    .isBetween(29.5, 113.5);
        }
    }

    @Test
    void everyBitOfALongShareIsFairWhicheverTheTitle() throws Exception {
        SecureRandom random = seeded(1);
        int[][] ones = new int[2][1001];
        for (int draw = 0; draw < 4000; draw++) {
            List<PirQuery> shares =
                    new XorPir(1001, 100, 2, 1).retrieve(1000, random).queries();
            for (int domain = 0; domain < 2; domain++) {
                int[] counts = ones[domain];
                BitSet.valueOf(shares.get(domain).bytes()).stream().forEach(row -> counts[row]++);
            }
        }
        // Five standard deviations.
        assertThat(Stream.of(ones).flatMapToInt(Arrays::stream)).allMatch(count -> Math.abs(count - 2000) < 158);
    }

    @Property(seed = "1", tries = 200)
    void repliesAddUpToTheChunk(
            @ForAll @IntRange(min = 1, max = 20) int objects,
            @ForAll @IntRange(min = 2, max = 8) int domains,
            @ForAll @IntRange(min = 1, max = 50) int chunkBytes,
            @ForAll boolean chor,
            @ForAll long seed)
            throws Exception {
        var scheme = new XorPir(objects, chunkBytes, domains, chor ? domains - 1 : 1);
        var random = new Random(seed);
        byte[][] chunks = new byte[objects][chunkBytes];
        Stream.of(chunks).forEach(random::nextBytes);
        int object = random.nextInt(objects);

        Retrieval retrieval = scheme.retrieve(object, seeded(seed));
        List<byte[]> replies = XorTable.of(scheme, List.of(chunks)).answer(retrieval.queries());

        assertThat(retrieval.decode(replies)).contains(chunks[object]);
        assertThat(retrieval.decode(replies.stream()
                        .map(reply -> Arrays.copyOf(reply, reply.length - 1))
                        .toList()))
                .isEmpty();
    }

    /** The example of docs/design/xor.md. */
    @Test
    void theTutorialsFourTitlesComeOutAsPrinted() {
        var scheme = new XorPir(4, 1, 2, 1);
        var table = new XorTable(scheme, new byte[] {0b0110_0001, 0b0101_1100, 0b0011_1010, 0b0000_1111});

        assertThat(table.answer(List.of(new PirQuery(new byte[] {0b1001}), new PirQuery(new byte[] {0b1101}))))
                .containsExactly(new byte[] {0b0110_1110}, new byte[] {0b0101_0100});
    }
}
