package popcorn.planner.analysis;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.plan.Outlook;
import popcorn.plan.Plan;
import popcorn.plan.Tradeoffs;
import popcorn.planner.Planner;
import popcorn.planner.compute.Jobs;
import popcorn.planner.compute.Progress;
import popcorn.planner.model.Service;

/**
 * The extras of a plan: what else its service could cost. They are worked out only after the plan has been written, side by
 * side on every core, and are of all regions together.
 *
 * @param tradeoffs empty where {@code min_anonymity} does not apply
 */
public record Appraisal(
        List<Outlook.Lever> levers,
        List<Outlook.Range> ranges,
        List<Outlook.Year> years,
        Optional<Outlook.Night> night,
        Optional<Tradeoffs> tradeoffs,
        List<String> warnings) {
    /** A service with no total has only its tradeoffs. */
    public static Appraisal of(Variations variations, Service service, Progress progress) {
        boolean priced = service.priced() && service.usdPerMonth() > 0;
        Planner planner = variations.planner();
        var levers = new Levers(variations, service);
        var years = new Years(planner, service);
        var levels = new AnonymityLevels(variations, service);

        var jobs = new Jobs();
        Supplier<Optional<Level>> level = jobs.add(() -> levels.suggested()
                .flatMap(least -> levels.at(least)
                        .map(found -> new Level(
                                AnonymityLevels.point(least, found),
                                priced ? levers.lever(levels.trial(least), found) : Optional.empty()))));
        Supplier<Optional<Tradeoffs.Point>> own = jobs.add(levels::ownPoint);
        List<Supplier<Optional<Outlook.Lever>>> tried =
                jobs.addEach(priced ? levers.trials() : List.of(), levers::tryOut);
        List<Supplier<Optional<Years.Fleet>>> fleets = jobs.addEach(
                IntStream.rangeClosed(1, priced ? years.count() : 0).boxed().toList(),
                year -> years.draft(year).map(Years.Fleet::of));
        Supplier<List<Outlook.Range>> ranges =
                jobs.add(() -> priced ? new Ranges(variations, service).find() : List.of());
        Supplier<Optional<Outlook.Night>> night =
                jobs.add(() -> priced ? Optional.of(Nights.of(planner, service)) : Optional.empty());
        Supplier<List<Tradeoffs.Outlier>> outliers =
                jobs.add(() -> levels.apply() ? new Outliers(variations, service).find() : List.of());
        jobs.run(progress.begin(years.count() > 1 ? "Trying levers and later years" : "Trying levers"));

        List<Years.Fleet> carried = fleets.stream()
                .map(Supplier::get)
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
        return new Appraisal(
                Stream.concat(
                                tried.stream().map(Supplier::get),
                                level.get().stream().map(Level::lever))
                        .flatMap(Optional::stream)
                        .sorted(Comparator.comparingDouble(Outlook.Lever::usdPerMonthSaved)
                                .reversed())
                        .toList(),
                ranges.get(),
                Years.totals(carried),
                night.get(),
                Optional.of(new Tradeoffs(
                                Stream.concat(level.get().stream().map(Level::point), own.get().stream())
                                        .toList(),
                                outliers.get()))
                        .filter(found -> levels.apply()),
                carried.size() == fleets.size()
                        ? List.of()
                        : List.of(
                                "No plan carries the viewers and the library of year %d, so the totals end before it. Lower workload.years or the yearly_growth."
                                        .formatted(carried.size() + 1)));
    }

    /** Another {@code min_anonymity}, which is both a row of the tradeoffs and a lever. */
    private record Level(Tradeoffs.Point point, Optional<Outlook.Lever> lever) {}

    /** A plan whose outlook so far has only its regions, with all of this. */
    public Plan addedTo(Plan plan) {
        Plan warned = tradeoffs.map(plan::withTradeoffs).orElse(plan).withWarnings(warnings);
        Outlook regions = plan.outlook();
        return regions == null
                ? warned
                : warned.withOutlook(new Outlook(levers, ranges, regions.regions(), years, night.orElse(null)));
    }
}
