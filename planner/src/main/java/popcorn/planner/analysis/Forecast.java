package popcorn.planner.analysis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import popcorn.core.units.Formats;
import popcorn.plan.MachineType;
import popcorn.plan.Outlook;
import popcorn.plan.Plan;
import popcorn.planner.Planner;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.provision.InfeasibleException;
import popcorn.planner.spec.Audience;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.SpecReader;

/** A spec's regions and years. Each region keeps its providers, and each year is sized for its own peak. */
final class Forecast {
    private final Audience audience;
    private final SequencedMap<String, Variations> regions = new LinkedHashMap<>();

    /** @throws InfeasibleException if another region cannot be served */
    Forecast(Spec spec, Plan plan) {
        audience = spec.audience();
        if (audience.shares().isEmpty()) {
            regions.put("", new Variations(spec, plan));
        }
        for (String name : audience.shares().keySet()) {
            if (name.equals(audience.planned())) {
                regions.put(name, new Variations(spec, plan));
            } else {
                Spec other = Planner.settled(spec.inRegion(name).withLibrary(plan.library()));
                regions.put(name, new Variations(other, Planner.plan(other, PlanningMethod.OPTIMAL)));
            }
        }
    }

    List<Outlook.Region> regions() {
        return audience.shares().keySet().stream()
                .map(name -> Outlook.Region.of(
                        name,
                        name.equals(audience.planned()),
                        requireNonNull(regions.get(name)).plan()))
                .toList();
    }

    List<Outlook.Year> years() {
        var years = new ArrayList<Outlook.Year>();
        List<Plan> before = List.of();
        for (int year = 1; year <= audience.years(); year++) {
            List<Plan> plans = plansOf(year);
            double setup = 0;
            for (int region = 0; region < plans.size(); region++) {
                setup += setupUsd(plans.get(region), before.isEmpty() ? Map.of() : machinesOf(before.get(region)));
            }
            double month = plans.stream().mapToDouble(Variations::usd).sum();
            years.add(new Outlook.Year(
                    year,
                    plans.stream()
                            .mapToDouble(plan -> plan.workload().concurrentViewers())
                            .sum(),
                    plans.stream().mapToInt(Plan::machineCount).sum(),
                    month,
                    setup,
                    12 * month + setup));
            before = plans;
        }
        return years;
    }

    private List<Plan> plansOf(int year) {
        double factor = audience.growthBy(year);
        return regions.values().stream()
                .parallel()
                .map(first -> {
                    Spec spec = first.spec().withLibrary(first.plan().library());
                    double viewers = factor * spec.workload().concurrentViewers();
                    return factor == 1
                            ? first.plan()
                            : Optional.of(spec.withViewers(viewers))
                                    .filter(grown -> viewers <= SpecReader.MAX_VIEWERS)
                                    .flatMap(grown -> Planner.draft(grown, PlanningMethod.OPTIMAL))
                                    .orElseThrow(() -> new InfeasibleException(
                                            "no plan carries the %s times as many viewers of year %d. Lower workload.years or workload.yearly_growth."
                                                    .formatted(Formats.rounded(factor), year)));
                })
                .toList();
    }

    /** For the machines that a plan has beyond those that are there. */
    private static double setupUsd(Plan plan, Map<Rented, Long> there) {
        return machinesOf(plan).entrySet().stream()
                .mapToDouble(each ->
                        each.getKey().setupUsd() * Math.max(0, each.getValue() - there.getOrDefault(each.getKey(), 0L)))
                .sum();
    }

    private record Rented(String payer, String model, double setupUsd) {
        Rented(String payer, MachineType type) {
            this(payer, type.terms().model(), type.terms().setupUsd());
        }
    }

    private static Map<Rented, Long> machinesOf(Plan plan) {
        return Stream.concat(
                        plan.domains().stream()
                                .flatMap(domain -> domain.machines().stream()
                                        .map(machine -> new Rented(domain.name(), domain.typeOf(machine)))),
                        plan.keyserver().machines().stream()
                                .map(machine -> new Rented("", plan.keyserver().typeOf(machine))))
                .collect(Collectors.groupingBy(rented -> rented, LinkedHashMap::new, Collectors.counting()));
    }
}
