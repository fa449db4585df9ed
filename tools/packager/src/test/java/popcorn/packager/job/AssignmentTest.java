package popcorn.packager.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import popcorn.plan.Extent;
import popcorn.plan.Library;
import popcorn.plan.PlannedCollection;

class AssignmentTest {
    @Property(seed = "1", tries = 100)
    void shardsTakeEveryTitleAndObjectOnceInOrderAndAboutEqually(@ForAll long seed) {
        var random = new Random(seed);
        var entries = new ArrayList<Library.Entry>();
        var collections = new ArrayList<PlannedCollection>();
        for (int lengthClass = 0, classes = 1 + random.nextInt(3); lengthClass < classes; lengthClass++) {
            int objects = random.nextInt(3);
            for (int title = random.nextInt(30); title >= 0; title--) {
                entries.add(new Library.Entry("t", 1, 1 + random.nextInt(2), 2, lengthClass, null, null, null, null));
                objects += entries.getLast().objects();
            }
            collections.add(new PlannedCollection(
                    1, objects, 10.0 * (1 + lengthClass), 1, 1, 8, 1, 1, List.of(objects), 0, null));
        }
        var library = new Library(
                entries.size(),
                0,
                List.of(),
                0,
                new Extent(0, 0, 1, 1, 8),
                null,
                Library.Kind.MEDIA,
                false,
                null,
                1,
                null,
                null,
                collections,
                null,
                null,
                entries);
        int count = 1 + random.nextInt(40);
        List<Assignment> shards = IntStream.rangeClosed(1, count)
                .mapToObj(number -> Assignment.of(library, new Shard(number, count)))
                .toList();
        ToDoubleFunction<List<Library.Entry>> seconds = some -> some.stream()
                .mapToDouble(entry -> 10.0 * (1 + entry.inClass()) * entry.objects())
                .sum();

        assertThat(shards.stream().flatMap(shard -> shard.entries().stream().boxed()))
                .containsExactlyElementsOf(
                        IntStream.range(0, entries.size()).boxed().toList());
        assertThat(shards)
                .allMatch(shard -> Math.abs(seconds.applyAsDouble(shard.entriesOf(library))
                                - seconds.applyAsDouble(entries) / count)
                        <= 60);
        for (int lengthClass = 0; lengthClass < collections.size(); lengthClass++) {
            int next = 0;
            for (Assignment shard : shards) {
                Assignment.Run run = shard.runs().getOrDefault(lengthClass, new Assignment.Run(next, 0));
                assertThat(run.first()).isEqualTo(next);
                next += run.objects();
            }
            assertThat(next).isEqualTo(collections.get(lengthClass).objects());
        }
    }
}
