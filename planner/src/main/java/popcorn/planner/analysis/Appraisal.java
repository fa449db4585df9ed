package popcorn.planner.analysis;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import popcorn.core.units.Formats;
import popcorn.core.units.Money;
import popcorn.plan.MachineType;
import popcorn.plan.Outlook;
import popcorn.plan.Plan;
import popcorn.planner.spec.Spec;

/** Gives a plan its {@link Outlook}. */
public final class Appraisal {
    /** Estimated speeds are tried at this factor either way. It is a judgement, not a measured spread. */
    private static final double SPEED_FACTOR = 1.5;

    private static final double EXCHANGE_SWING = 0.1;

    private Appraisal() {}

    /** {@code spec} is settled, and is what the plan was made from. A plan with no total is returned as it is. */
    public static Plan of(Spec spec, Plan plan) {
        if (Objects.requireNonNullElse(plan.cost().usdPerMonth(), 0.0) == 0) {
            return plan;
        }
        var variations = new Variations(spec, plan);
        // Changes are sketched, so they are set against a sketch too.
        Spec afresh = spec.varied(List.of()).withLibrary(plan.library()).keepingProvidersOf(plan);
        double usdAfresh = Variations.usd(Variations.sketch(afresh).orElse(plan));
        var forecast = new Forecast(spec, plan);
        return plan.withOutlook(new Outlook(
                new Levers(variations, Math.min(usdAfresh, Variations.usd(plan))).find(),
                Stream.concat(speeds(afresh, plan, usdAfresh), exchange(plan)).toList(),
                forecast.regions(),
                forecast.years()));
    }

    private static Stream<Outlook.Range> speeds(Spec afresh, Plan plan, double usdAfresh) {
        List<MachineType> types = plan.domains().stream()
                .flatMap(domain -> domain.machineTypes().stream())
                .toList();
        String what = Stream.of(
                        Map.entry(
                                "disk",
                                types.stream().anyMatch(type -> type.terms().diskEstimated())),
                        Map.entry(
                                plan.scheme().pirKind().label(),
                                types.stream()
                                        .anyMatch(type -> type.kernelEstimated(
                                                plan.scheme().pirKind()))))
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .collect(Collectors.joining(" and "));
        if (what.isEmpty()) {
            return Stream.empty();
        }
        List<Optional<Double>> changes = Stream.of(SPEED_FACTOR, 1 / SPEED_FACTOR)
                .parallel()
                .map(factor -> Variations.sketch(afresh.withDomains(
                                afresh.scheme(),
                                afresh.domains().stream()
                                        .map(market -> market.withTypes(market.types().stream()
                                                .map(type -> type.withEstimatesTimes(factor))
                                                .toList()))
                                        .toList()))
                        .map(other -> Variations.usd(other) - usdAfresh))
                .toList();
        double usd = Variations.usd(plan);
        return Stream.of(new Outlook.Range(
                "%s rates, %s times as high or as low".formatted(what, SPEED_FACTOR),
                usd + Math.min(0, changes.getFirst().orElse(0.0)),
                changes.getLast().map(more -> usd + Math.max(0, more)).orElse(null)));
    }

    private static Stream<Outlook.Range> exchange(Plan plan) {
        double usd = Variations.usd(plan);
        return requireNonNull(plan.cost().exchangeRates()).entrySet().stream().map(rate -> {
            double swing = EXCHANGE_SWING
                    * plan.cost().lines().stream()
                            .filter(line -> rate.getKey().equals(line.currency()))
                            .mapToDouble(line -> requireNonNull(line.usdPerMonth()))
                            .sum();
            return new Outlook.Range(
                    "%s at %s, give or take %s"
                            .formatted(rate.getKey(), new Money(rate.getValue()), Formats.percent(EXCHANGE_SWING)),
                    usd - swing,
                    usd + swing);
        });
    }
}
