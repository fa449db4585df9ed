package popcorn.client.internal.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import popcorn.core.manifest.DomainPlacement;

class PlacementTest {
    @Property(seed = "1", tries = 100)
    void whateverIsLostEachNeededSliceIsAskedOfExactlyOneMachineThatHoldsIt(@ForAll long seed) {
        var random = new Random(seed);
        Supplier<List<List<String>>> copy = () -> random.ints(12, 0, 4)
                .mapToObj(machine -> List.of("m" + machine))
                .toList();
        var domain = new DomainPlacement("a", copy.get(), random.nextBoolean() ? copy.get() : null);
        var placement = new Placement(
                domain, 0, BitSet.valueOf(new long[] {(1L << domain.placement().size()) - 1}));
        var needed = new TreeSet<>(IntStream.range(0, 12).boxed().toList());

        for (int step = 0; step < 10; step++) {
            int received = random.nextInt(12);
            placement.received(received);
            needed.remove(received);
            String lost = "m" + random.nextInt(4);
            assertThat(placement.moveFrom(lost)).doesNotContain(lost);

            assertThat(placement.machines().stream()
                            .flatMap(machine ->
                                    placement.neededFrom(machine).stream().boxed()))
                    .containsExactlyInAnyOrderElementsOf(needed);
            assertThat(needed)
                    .allMatch(slice ->
                            domain.machines().get(placement.holderOf(slice)).get(slice));
        }
    }
}
