package popcorn.pir.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BatchCodeTest {
    private static void assertPlaced(BatchCode code, List<Integer> wanted) {
        Map<Integer, Integer> placed = code.place(wanted);
        int[][] members = code.members();
        assertThat(placed.keySet()).containsExactlyInAnyOrderElementsOf(Set.copyOf(wanted));
        assertThat(placed.values()).doesNotHaveDuplicates();
        placed.forEach((record, bucket) -> assertThat(members[bucket]).contains(record));
    }

    @Property(tries = 200, seed = "3")
    void consecutiveRecordsHaveABucketEach(@ForAll long seed) {
        var random = new Random(seed);
        int records = 1 + random.nextInt(200);
        int first = random.nextInt(records);
        int count = 1 + random.nextInt(records - first);
        assertPlaced(
                new ModuloCode(records, count + random.nextInt(9)),
                IntStream.range(first, first + count).boxed().toList());
    }

    @Property(tries = 200, seed = "4")
    void anySetIsPlacedInHalfAsManyBucketsAgain(@ForAll long seed) {
        var random = new Random(seed);
        int size = 2 << random.nextInt(8);
        var code = CuckooCode.fresh(1000, size, random);

        assertThat(code.buckets()).isEqualTo(size * 3 / 2 + (size >= 4 && size < 64 ? 6 : 0));
        assertThat(Stream.of(code.members())
                        .mapToLong(bucket -> IntStream.of(bucket).distinct().count())
                        .sum())
                .isEqualTo(3000);
        assertPlaced(code, random.ints(size, 0, 1000).boxed().toList());
    }

    /** Four records that share their three buckets are the smallest set that fails, and only under the seed that they were found for. */
    @Test
    void aSetThatFailsUnderOneSeedLosesOneRecordAndFitsUnderAnother() {
        var random = new Random(5);
        var code = CuckooCode.fresh(4000, 4, random);
        int[] choices = code.choices();
        List<Integer> doomed = IntStream.range(0, 4000)
                .filter(record ->
                        Arrays.stream(choices, 3 * record, 3 * record + 3).allMatch(bucket -> bucket < 3))
                .limit(4)
                .boxed()
                .toList();

        assertThat(code.place(doomed)).hasSize(3);
        assertPlaced(CuckooCode.fresh(4000, 4, random), doomed);
    }

    /** From AES-128's published answer for a key and a block of zeros: 66e94bd4 ef8a2c3b 884cfa59. */
    @Test
    void theHashesAreThoseOfTheProtocol() {
        // Modulo 384, 383 and 382 these are 340, 107 and 229, and each then steps over those before it.
        assertThat(new CuckooCode(1, 256, "0".repeat(32)).choices()).containsExactly(340, 107, 230);
    }
}
