package popcorn.engine.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MethodCostsTest {
    /** A machine on which an entry or a look-up takes a nanosecond, or three once a block has outgrown the cache. */
    private static Map<Method, IntToDoubleFunction> machine(int cachedQueries) {
        var curves = new LinkedHashMap<Method, IntToDoubleFunction>();
        curves.put(new Method.Picking(), queries -> queries / 2.0);
        IntStream.rangeClosed(1, 8)
                .forEach(group -> curves.put(
                        new Method.Tables(group, 4096),
                        queries -> ((1 << group) + queries * (queries > cachedQueries ? 3.0 : 1)) / group));
        return curves;
    }

    @Test
    void groupsGrowWithTheBatch() {
        var costs = new MethodCosts(machine(4096), 1e6, 0);
        assertThat(IntStream.of(1, 20, 64, 1024).mapToObj(queries -> costs.quickest(queries, 8192, 4, 1)))
                .containsExactly(
                        new Method.Picking(),
                        new Method.Tables(4, 20),
                        new Method.Tables(5, 64),
                        new Method.Tables(8, 1024));
    }

    @Test
    void aBatchIsCutIntoEqualBlocksThatFitTheCache() {
        assertThat(new MethodCosts(machine(512), 1e6, 0).quickest(1200, 8192, 4, 1))
                .isEqualTo(new Method.Tables(7, 400));
    }

    @Test
    void aMethodForAnyBatchRunsWhereItIsQuickestAndPastTheLargestThatWasTimed() {
        Map<Method, IntToDoubleFunction> curves = machine(4096);
        curves.put(new Method.Picking(), queries -> queries > 4096 ? Double.POSITIVE_INFINITY : 20 + queries / 20.0);
        var costs = new MethodCosts(curves, 1e6, 0);
        assertThat(IntStream.of(16, 256, 10_000)
                        .mapToObj(queries -> costs.quickest(queries, 8192, 4, 1) instanceof Method.Picking))
                .containsExactly(false, true, true);
    }

    @Test
    void winogradRunsOnlyWhereItsSumsAreCheapAndTilesPairUp() {
        var cheap = new MethodCosts(machine(4096), 0.1, 0);
        assertThat(cheap.quickest(16384, 8192, 4, 1).halvings()).isEqualTo(2);
        assertThat(cheap.quickest(16384, 8192, 3, 1).halvings()).isZero();
        assertThat(new MethodCosts(machine(4096), 1e6, 0)
                        .quickest(16384, 8192, 4, 1)
                        .halvings())
                .isZero();
    }

    @Test
    void andOnlyWhereAPassHasEnoughStripesToRepayItsFurtherShares() {
        var costs = new MethodCosts(machine(4096), 0.1, 0.5);
        assertThat(IntStream.of(1, 100)
                        .map(stripes -> costs.quickest(16384, 8192, 4, stripes).halvings()))
                .containsExactly(0, 2);
    }
}
