package popcorn.planner.analysis;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import popcorn.base.units.Formats;
import popcorn.base.units.Money;
import popcorn.core.layout.PirKind;
import popcorn.plan.Cost;
import popcorn.plan.MachineType;
import popcorn.plan.Outlook;
import popcorn.planner.compute.Cores;
import popcorn.planner.model.Draft;
import popcorn.planner.model.Service;
import popcorn.planner.provision.Pool;

/** How far a service's monthly sum could move with the figures that are only estimated. */
record Ranges(Variations variations, Service service) {
    /** Estimated speeds are tried at this factor either way. It is a judgement, not a measured spread. */
    private static final double SPEED_FACTOR = 1.5;

    private static final double EXCHANGE_SWING = 0.1;

    List<Outlook.Range> find() {
        return Stream.of(speeds().stream(), traffic().stream(), exchange())
                .flatMap(each -> each)
                .toList();
    }

    private Optional<Outlook.Range> speeds() {
        PirKind kind = service.regions().getFirst().spec().scheme().pirKind();
        List<MachineType> types = service.regions().stream()
                .flatMap(draft -> draft.provisioning().fleets().stream())
                .flatMap(fleet -> fleet.pools().stream())
                .map(Pool::type)
                .toList();
        String what = Stream.of(
                        Map.entry(
                                "disk",
                                types.stream().anyMatch(type -> type.terms().diskEstimated())),
                        Map.entry(kind.label(), types.stream().anyMatch(type -> type.kernelEstimated(kind))))
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .collect(Collectors.joining(" and "));
        if (what.isEmpty()) {
            return Optional.empty();
        }
        double usd = service.usdPerMonth();
        // An update keeps its machines, and these are chosen afresh, so they are set against a fresh choice.
        boolean update =
                service.regions().stream().anyMatch(draft -> draft.spec().predecessor() != null);
        double base = update ? atSpeed(1).orElse(usd) : usd;
        List<Optional<Double>> sums = Cores.map(List.of(SPEED_FACTOR, 1 / SPEED_FACTOR), this::atSpeed);
        return Optional.of(new Outlook.Range(
                "%s rates, %s times as high or as low".formatted(what, SPEED_FACTOR),
                usd + Math.min(0, sums.getFirst().orElse(base) - base),
                sums.getLast().map(slower -> usd + Math.max(0, slower - base)).orElse(null)));
    }

    private Optional<Double> atSpeed(double factor) {
        return variations
                .planner()
                .aside()
                .tryDraft(service.regions().stream()
                        .map(draft -> draft.basis()
                                .on(draft.spec().domains().stream()
                                        .map(market -> market.withTypes(market.types().stream()
                                                .map(type -> type.withEstimatesTimes(factor))
                                                .toList()))
                                        .toList()))
                        .toList())
                .map(Service::usdPerMonth);
    }

    private Optional<Outlook.Range> traffic() {
        if (service.regions().stream().noneMatch(Draft::countsOnUnlimitedTraffic)) {
            return Optional.empty();
        }
        double usd = service.usdPerMonth();
        return Optional.of(new Outlook.Range(
                "\"unlimited\" traffic, against metered: true",
                usd,
                variations
                        .with(Changes.metered())
                        .filter(Service::priced)
                        .map(metered -> Math.max(usd, metered.usdPerMonth()))
                        .orElse(null)));
    }

    private Stream<Outlook.Range> exchange() {
        Cost cost = service.cost();
        double usd = service.usdPerMonth();
        return requireNonNull(cost.exchangeRates()).entrySet().stream().map(rate -> {
            double swing =
                    EXCHANGE_SWING * cost.usdPerMonthOf(line -> rate.getKey().equals(line.currency()));
            return new Outlook.Range(
                    "%s at %s, give or take %s"
                            .formatted(rate.getKey(), new Money(rate.getValue()), Formats.percent(EXCHANGE_SWING)),
                    usd - swing,
                    usd + swing);
        });
    }
}
