package popcorn.engine.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MethodCostsTest {
    /** A machine on which an entry or a look-up takes a nanosecond, or three once a block has outgrown the cache. */
    private static List<IntToDoubleFunction> machine(int cachedQueries) {
        return IntStream.rangeClosed(0, 8)
                .<IntToDoubleFunction>mapToObj(group -> queries -> group == 0
                        ? queries / 2.0
                        : ((1 << group) + queries * (queries > cachedQueries ? 3.0 : 1)) / group)
                .toList();
    }

    @Test
    void groupsGrowWithTheBatch() {
        var costs = new MethodCosts(machine(4096), 1e6);
        assertThat(IntStream.of(1, 20, 64, 1024)
                        .map(queries -> costs.quickest(queries, 8192, 4).groupRows()))
                .containsExactly(0, 4, 5, 8);
    }

    @Test
    void aBatchIsCutIntoEqualBlocksThatFitTheCache() {
        assertThat(new MethodCosts(machine(512), 1e6).quickest(1200, 8192, 4).blockQueries())
                .isEqualTo(400);
    }

    @Test
    void winogradRunsOnlyWhereItsSumsAreCheapAndTilesPairUp() {
        var cheap = new MethodCosts(machine(4096), 0.1);
        assertThat(cheap.quickest(16384, 8192, 4).halvings()).isEqualTo(2);
        assertThat(cheap.quickest(16384, 8192, 3).halvings()).isZero();
        assertThat(new MethodCosts(machine(4096), 1e6).quickest(16384, 8192, 4).halvings())
                .isZero();
    }
}
