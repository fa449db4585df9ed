package popcorn.planner.analysis;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import popcorn.plan.Library;
import popcorn.plan.Outlook;
import popcorn.planner.Planner;
import popcorn.planner.model.Draft;
import popcorn.planner.model.Service;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.SpecReader;
import popcorn.planner.spec.Viewership;

/** A spec's later years. Each region keeps its providers, and each year is sized for its own peak and its own library. */
record Years(Planner planner, Service first) {
    private Viewership audience() {
        return first.regions().getFirst().spec().audience();
    }

    int count() {
        return audience().years();
    }

    /** Nothing, if no plan carries it. */
    Optional<Service> draft(int year) {
        double viewers = audience().growthBy(year);
        double titles = audience().libraryBy(year);
        if (viewers == 1 && titles == 1) {
            return Optional.of(first);
        }
        Library library = titles == 1 ? first.library() : first.library().grownBy(titles);
        List<Spec> regions = first.regions().stream()
                .map(draft -> draft.basis()
                        .withViewers(viewers * draft.spec().allViewers())
                        .withLibrary(library))
                .toList();
        return regions.stream().anyMatch(region -> region.workload().concurrentViewers() > SpecReader.MAX_VIEWERS)
                ? Optional.empty()
                : planner.aside().tryDraft(regions);
    }

    /** What is kept of a year, since its draft is large. */
    record Fleet(double viewers, int titles, double usdPerMonth, Map<Rented, Integer> machines) {
        static Fleet of(Service service) {
            var machines = new LinkedHashMap<Rented, Integer>();
            for (Draft draft : service.regions()) {
                draft.rented()
                        .forEach((rented, count) -> machines.merge(
                                new Rented(
                                        draft.region(),
                                        rented.payer(),
                                        rented.type().terms().model(),
                                        rented.type().terms().setupUsd()),
                                count,
                                Integer::sum));
            }
            return new Fleet(
                    service.sum(
                            draft -> draft.provisioning().schedule().workload.concurrentViewers()),
                    service.library().titles(),
                    service.usdPerMonth(),
                    machines);
        }
    }

    /** A machine's port can be changed, so a set-up fee goes with its model. */
    record Rented(String region, String payer, String model, double setupUsd) {}

    /** Each year pays the set-up fees of the machines that the year before lacked. */
    static List<Outlook.Year> totals(List<Fleet> fleets) {
        var years = new ArrayList<Outlook.Year>();
        for (Fleet fleet : fleets) {
            Map<Rented, Integer> there = years.isEmpty() ? Map.of() : fleets.get(years.size() - 1).machines;
            double setup = fleet.machines.entrySet().stream()
                    .mapToDouble(each -> each.getKey().setupUsd
                            * Math.max(0, each.getValue() - there.getOrDefault(each.getKey(), 0)))
                    .sum();
            years.add(new Outlook.Year(
                    years.size() + 1,
                    fleet.viewers,
                    fleet.titles,
                    fleet.machines.values().stream().mapToInt(count -> count).sum(),
                    fleet.usdPerMonth,
                    setup,
                    12 * fleet.usdPerMonth + setup));
        }
        return years;
    }
}
