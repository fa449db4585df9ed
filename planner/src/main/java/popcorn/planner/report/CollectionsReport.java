package popcorn.planner.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import popcorn.base.text.Table;
import popcorn.base.units.BitRate;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.plan.Cost;
import popcorn.plan.Library;
import popcorn.plan.Plan;
import popcorn.plan.PlannedCollection;
import popcorn.plan.Update;
import popcorn.planner.report.Document.Part;

/** A plan's collections, with their shares of {@code cost}, and what its update changes. */
record CollectionsReport(Plan plan, Cost cost, boolean full) {
    private static final int BRIEF_ROWS = 12;

    List<Part> parts() {
        var parts = new ArrayList<Part>();
        Update update = plan.library().update();
        if (update != null) {
            parts.add(update(update));
        }
        if (plan.library().collections().size() > 1) {
            parts.add(collections());
        }

        return parts;
    }

    private Part update(Update update) {
        Table table = Table.of("change", "titles", "which");
        BiConsumer<String, List<String>> row =
                (change, names) -> table.add(change, Formats.count(names.size()), Formats.some(names));
        row.accept("added", update.added());
        row.accept("replaced", update.replaced());
        row.accept("renamed", update.visiblyRenamed());
        row.accept("withdrawn", update.withdrawn());
        List<PlannedCollection> collections = plan.library().collections();
        return new Part("Update " + update.sequence())
                .show(table)
                .say(
                        "%sThe library then has %s and %s. The slowest pass takes an estimated %s longer than on a fresh pack, %s."
                                .formatted(
                                        update.compacted().isEmpty()
                                                ? ""
                                                : "It compacts %d of %d length classes. "
                                                        .formatted(
                                                                update.compacted()
                                                                        .size(),
                                                                plan.library().lengthClasses()),
                                        Formats.count(
                                                collections.stream()
                                                        .mapToInt(each ->
                                                                each.volumes().size())
                                                        .sum(),
                                                "volume"),
                                        Formats.count(
                                                collections.stream()
                                                        .mapToInt(PlannedCollection::unusedObjects)
                                                        .sum(),
                                                "unused object"),
                                        ReportText.share(collections.stream()
                                                .mapToDouble(each -> each.passOverhead(
                                                        plan.scheme().layout(each)))
                                                .max()
                                                .orElseThrow()),
                                        update.compactionAdvised()
                                                ? "which a compaction would win back"
                                                : "too little to call for a compaction"))
                .say("'planner diff' gives the bytes that it moves.");
    }

    private Part collections() {
        Library library = plan.library();
        List<Double> usd = cost.collectionsUsdPerMonth();
        Table table = Table.of(
                "class",
                "titles",
                "from",
                "to",
                "object",
                "bitrate",
                "requests",
                "a month",
                "top title's share",
                "top title");
        Comparator<Integer> busiest = Comparator.comparingDouble(
                number -> -library.collections().get(number).requestShare());
        int count = library.collections().size();
        IntStream.range(0, count)
                .boxed()
                .sorted(usd == null ? busiest : Comparator.comparingDouble(number -> -usd.get(number)))
                .limit(full ? count : BRIEF_ROWS)
                .sorted()
                .forEach(number -> {
                    PlannedCollection collection = library.collections().get(number);
                    PlannedCollection.Mix mix = requireNonNull(collection.mix());
                    table.add(
                            Formats.count(library.idOf(number).lengthClass() + 1L),
                            Formats.count(collection.titles()),
                            Durations.format(mix.shortestSeconds()),
                            Durations.format(mix.longestSeconds()),
                            Durations.format(collection.objectSeconds()),
                            new BitRate(collection.bitrateBps()).toString(),
                            Formats.percent(collection.requestShare()),
                            ReportText.money(usd == null ? null : usd.get(number)),
                            Formats.percent(mix.topTitleShare()),
                            mix.topTitle());
                });
        var part = new Part("Collections").show(table);
        if (table.rows().size() < count) {
            part.say("These are the costliest %d of %d; --report lists all."
                    .formatted(table.rows().size(), count));
        }
        part.say("Servers learn a request's class%s, and nothing else of its title."
                .formatted(library.rungs() > 1 ? " and bitrate" : ""));
        bestGuess(library).ifPresent(part::say);
        Integer least = library.minAnonymity();
        if (least != null && library.fit().smallestAnonymitySet() == least) {
            part.say(
                    "The smallest class has no title to lose, so a withdrawal from it needs an addition. library.withdrawal_margin leaves some.");
        }
        return part;
    }

    /** Nothing where there is one collection, since a request then adds nothing to what a server could guess anyway. */
    static Optional<String> bestGuess(Library library) {
        return library.collections().size() == 1
                ? Optional.empty()
                : library.collections().stream()
                        .map(each -> requireNonNull(each.mix()).topTitleShare())
                        .max(Comparator.naturalOrder())
                        .map(share ->
                                "A server that guesses a class's most popular title is right for up to %s of that class's viewers."
                                        .formatted(Formats.percent(share)));
    }
}
