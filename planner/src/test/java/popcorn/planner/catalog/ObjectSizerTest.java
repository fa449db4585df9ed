package popcorn.planner.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import popcorn.base.units.BitRate;
import popcorn.plan.Library;

class ObjectSizerTest {
    private static final Ladder RATE = Ladder.of(new BitRate(4e6));

    private static Catalog catalog(DoubleStream seconds) {
        return new Catalog(
                seconds.mapToObj(length -> new Catalog.Film("film", length)).toList(),
                true,
                List.of(),
                Library.Kind.CATALOG,
                null,
                List.of());
    }

    @Property(seed = "1", tries = 300)
    void everyTitleFitsWithinTheRules(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 900) int titles,
            @ForAll @DoubleRange(max = 1) double compression,
            @ForAll @DoubleRange(max = 0.3) double splitShare) {
        var random = new Random(seed);
        double spread = random.nextDouble(1.5);
        Catalog catalog =
                catalog(DoubleStream.generate(() -> 60 * Math.ceil(90 * Math.exp(spread * random.nextGaussian())))
                        .limit(titles));
        var sizer =
                new ObjectSizer(catalog, new SizingRules(null, compression, splitShare, 7, false, null, 0, 0, 1), RATE);
        Library library = sizer.fit(sizer.objectSeconds(), 1_000_000);
        Library.Sizing fit = library.fit();

        assertThat(2
                        * library.entries().stream()
                                .filter(entry ->
                                        entry.seconds() <= library.extent().objectSeconds())
                                .count())
                .isGreaterThanOrEqualTo(titles);
        assertThat(library.entries())
                .allMatch(entry ->
                        entry.seconds() <= entry.objects() * library.extent().objectSeconds() * (1 + compression) + 1e-6
                                && entry.objects() <= entry.parts()
                                && Integer.bitCount(entry.parts()) == 1);
        assertThat((double) library.entries().stream()
                        .filter(entry -> entry.objects() > 1)
                        .count())
                .isLessThanOrEqualTo(splitShare * titles + 1e-9);
        assertThat(fit.worstBitrateBps()).isBetween(4e6 / (1 + compression) - 1e-3, 4e6);
        assertThat(library.extent().objects())
                .isEqualTo(7
                        + library.entries().stream()
                                .mapToInt(Library.Entry::objects)
                                .sum());
        Map<Integer, Long> classes =
                library.entries().stream().collect(Collectors.groupingBy(Library.Entry::parts, Collectors.counting()));
        assertThat((long) fit.smallestAnonymitySet()).isEqualTo(Collections.min(classes.values()));
        if (titles >= 2 * ObjectSizer.MIN_CLASS) {
            assertThat(fit.smallestAnonymitySet()).isGreaterThanOrEqualTo(ObjectSizer.MIN_CLASS);
        }
        classes.remove(1);
        assertThat(classes.values()).allMatch(size -> size >= Math.min(ObjectSizer.MIN_CLASS, fit.split()));
        assertThat(sizer.objectsPerRequest(library.extent().objectSeconds()))
                .isCloseTo(fit.objectsPerRequest(), within(1e-9));
    }

    @Test
    void theNextLongestTitlesFetchAsMuchAsASplitOneSoThatItHidesAmongTen() {
        Library library = new ObjectSizer(
                        catalog(DoubleStream.concat(
                                DoubleStream.of(300),
                                DoubleStream.iterate(100, seconds -> seconds - 1)
                                        .limit(59))),
                        new SizingRules(null, 0.3, 0.02, 0, false, null, 0, 0, 1),
                        RATE)
                .fit(100, 1_000_000);
        assertThat(library.entries().subList(0, 11))
                .extracting(Library.Entry::parts)
                .containsExactly(4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 1);
        assertThat(library.extent().objects()).isEqualTo(62);
        assertThat(library.fit().smallestAnonymitySet()).isEqualTo(10);
    }

    @Test
    void aWorkedExample() {
        Library library = new ObjectSizer(
                        catalog(DoubleStream.of(50, 100, 125, 300)),
                        new SizingRules(null, 0.3, 0.25, 0, false, null, 0, 0, 1),
                        RATE)
                .fit(100, 1_000_000);
        assertThat(library.entries()).extracting(Library.Entry::parts).containsExactly(1, 1, 1, 4);
        assertThat(library.extent().objects()).isEqualTo(6);
        assertThat(library.fit()).isEqualTo(new Library.Sizing(2, 1, 1, 0, 0.3, 1.5 / 7, 3.2e6, 1, 1.75));
    }
}
