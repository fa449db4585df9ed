package popcorn.planner.choice;

import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.core.scheme.DeliveryScheme;
import popcorn.plan.Availability;
import popcorn.planner.model.Draft;
import popcorn.planner.provision.InfeasibleException;
import popcorn.planner.spec.Spec;

/** Adds the cheapest spares with which a deployment is as available as its spec requires. */
public final class SpareChoice {
    private SpareChoice() {}

    /**
     * A draft that meets the requirement; or, if even every spare falls short, the draft with all of them.
     *
     * @param spec with its markets settled
     */
    public static Optional<Draft> cheapest(Spec spec, Function<Spec, Optional<Draft>> draft) {
        Spec least = spec.withSpares(alreadyThere(spec));
        return draft.apply(least).map(plain -> {
            List<String> open = open(plain);
            if (plain.availability().meetsRequirement() || open.isEmpty()) {
                return plain;
            }
            Draft all = draft.apply(least.withSpares(Set.copyOf(open))).orElse(plain);
            return !all.availability().meetsRequirement()
                    ? all
                    : promising(plain, all, open).stream()
                            .flatMap(names -> draft.apply(least.withSpares(names)).stream())
                            .filter(some -> some.availability().meetsRequirement())
                            .filter(some ->
                                    some.cost().firstYearUsd() <= all.cost().firstYearUsd())
                            .findFirst()
                            .orElse(all);
        });
    }

    /** Why a draft that has every spare still falls short, and what would help. */
    public static InfeasibleException shortfall(Draft draft) {
        Availability.Part weakest = Collections.max(
                draft.availability().parts(), Comparator.comparingDouble(Availability.Part::unavailability));
        return new InfeasibleException(
                "%s: with every spare that the planner can add, the service is up %s of the time, and %s is down most. %s"
                        .formatted(
                                draft.spec().origin().availability(),
                                Availability.percent(draft.availability().expected()),
                                weakest.name(),
                                weakest.spare() == Availability.Spare.NONE && !pooled(draft.spec())
                                        ? "Add a domain with 'spare: true', or lower workload.availability."
                                        : "Shorten its repair_time, or lower workload.availability."));
    }

    /** An update keeps the spares that an earlier plan added, or their slices would move again. */
    private static Set<String> alreadyThere(Spec spec) {
        return Stream.ofNullable(spec.predecessor())
                .filter(earlier -> !earlier.rebalance() && spec.availability().isPresent())
                .flatMap(earlier -> Stream.ofNullable(earlier.plan().availability()))
                .flatMap(availability -> availability.parts().stream())
                .filter(part -> part.spare() != Availability.Spare.NONE)
                .map(Availability.Part::name)
                .collect(Collectors.toSet());
    }

    /** The operators that could have a spare machine, and have none. A mirror of blocks cannot. */
    private static List<String> open(Draft plain) {
        boolean pooled = pooled(plain.spec());
        return plain.availability().parts().stream()
                .filter(part -> part.spare() == Availability.Spare.NONE)
                .map(Availability.Part::name)
                .filter(name -> pooled || name.equals(Availability.KEY_SERVERS))
                .toList();
    }

    private static boolean pooled(Spec spec) {
        return switch (spec.delivery()) {
            case DeliveryScheme.Streamed streamed -> true;
            case DeliveryScheme.Blocks blocks -> false;
        };
    }

    /** The sets of them that would do, cheapest first, if each operator fared as it does with all spares or with none. */
    private static List<Set<String>> promising(Draft plain, Draft all, List<String> open) {
        List<Availability.Part> parts = plain.availability().parts();
        return IntStream.range(1, (1 << open.size()) - 1)
                .mapToObj(bits -> BitSet.valueOf(new long[] {bits}).stream()
                        .mapToObj(open::get)
                        .collect(Collectors.toCollection(TreeSet::new)))
                .filter(names -> Downtime.expected(
                                plain.spec(),
                                IntStream.range(0, parts.size())
                                        .mapToDouble(part -> (names.contains(
                                                                parts.get(part).name())
                                                        ? all
                                                        : plain)
                                                .availability()
                                                .parts()
                                                .get(part)
                                                .unavailability())
                                        .toArray())
                        >= plain.spec().availability().orElseThrow())
                .sorted(Comparator.comparingDouble(
                        names -> all.cost().usdPerMonthOf(line -> names.contains(line.payer()))
                                - plain.cost().usdPerMonthOf(line -> names.contains(line.payer()))))
                .<Set<String>>map(names -> names)
                .toList();
    }
}
