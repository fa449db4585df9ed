package popcorn.planner.report;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.BitRate;
import popcorn.base.units.Bytes;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.base.units.Money;
import popcorn.plan.Library;
import popcorn.plan.PlannedCollection;
import popcorn.plan.Site;
import popcorn.sim.Scenario;

/** The phrases that reports share. An unknown figure is a dash. */
final class ReportText {
    private ReportText() {}

    static String money(@Nullable Double usd) {
        return usd == null ? "-" : new Money(usd).toString();
    }

    static String moneyChange(@Nullable Double usd) {
        return usd == null ? "-" : (usd <= -0.005 ? "-" : "+") + new Money(Math.abs(usd) < 0.005 ? 0 : Math.abs(usd));
    }

    static String ratio(@Nullable Double ratio) {
        return ratio == null ? "-" : Formats.rounded(ratio) + "x";
    }

    static String share(@Nullable Double share) {
        return share == null ? "-" : Math.round(100 * share) + "%";
    }

    static String bytes(double bytes) {
        return new Bytes((long) bytes).toString();
    }

    static String bitrates(Library library, String between) {
        return library.collectionsOf(0).stream()
                .map(rung -> new BitRate(rung.bitrateBps()).toString())
                .collect(Collectors.joining(between));
    }

    static String site(Site site) {
        return site.place()
                + (site.listed() ? ", " + site.commitment() : "")
                + (site.discount() > 0 ? ", " + Formats.percent(site.discount()) + " off" : "");
    }

    /** How each title of a library is made to fit its objects. */
    static Function<Library.Entry, String> treatments(Library library) {
        double[] objectSeconds = IntStream.range(0, library.lengthClasses())
                .mapToDouble(lengthClass ->
                        library.collectionsOf(lengthClass).getLast().objectSeconds())
                .toArray();
        return entry -> entry.parts() > 1
                ? "split"
                : entry.seconds() > objectSeconds[entry.inClass()] * (1 + 1e-12) ? "compressed" : "padded";
    }

    static String fault(Scenario.Fault fault) {
        String slowed = Stream.of(Map.entry("cpu", fault.cpuSpeed()), Map.entry("disk", fault.diskSpeed()))
                .filter(speed -> speed.getValue() != 1)
                .map(speed -> speed.getKey() + " at " + Formats.percent(speed.getValue()))
                .collect(Collectors.joining(" and "));
        return fault.dies() ? "dead" : slowed.isEmpty() ? "sound" : slowed;
    }

    /** One of several, as the table of collections numbers it. */
    static String lengthClass(Library library, int number) {
        PlannedCollection.Mix mix =
                requireNonNull(library.collectionsOf(number).getFirst().mix());
        return "class %d (%s to %s)"
                .formatted(number + 1, Durations.format(mix.shortestSeconds()), Durations.format(mix.longestSeconds()));
    }
}
