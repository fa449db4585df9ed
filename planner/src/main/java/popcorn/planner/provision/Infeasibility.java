package popcorn.planner.provision;

import java.math.BigDecimal;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import popcorn.core.AnswerIsNoException;
import popcorn.core.units.Durations;
import popcorn.planner.market.Market;
import popcorn.planner.spec.Spec;

/** Says why nothing fits, and the nearest change that would. */
final class Infeasibility {
    private static final int MOST_TENTHS = 36_000;

    private Infeasibility() {}

    static AnswerIsNoException explain(Spec spec, Planner.Method method) {
        Predicate<Spec> fits = changed -> method == Planner.Method.PAPER
                ? new PaperMethod(changed).solve().isPresent()
                : new Optimiser(changed, Headroom.USABLE).feasible();
        double delay = spec.workload().startupDelaySeconds();
        String problem = "%s: no machine on offer can start a title within %s"
                .formatted(spec.delayPlace(), Durations.format(delay));
        String smallerChunk = spec.chunk() != null && fits.test(spec.withFreeChunk())
                ? ", or leave library.chunk to the planner"
                : "";
        if (fits.test(spec.withStartupDelay(MOST_TENTHS / 10.0))) {
            int tenths = Search.firstPassing(
                            (int) (10 * delay) + 1, MOST_TENTHS, t -> fits.test(spec.withStartupDelay(t / 10.0)))
                    .orElse(MOST_TENTHS);
            return new AnswerIsNoException("%s. Raise workload.startup_delay to %s s or more%s."
                    .formatted(
                            problem,
                            BigDecimal.valueOf(tenths, 1).stripTrailingZeros().toPlainString(),
                            smallerChunk));
        }
        Design design = new Optimiser(spec.withStartupDelay(MOST_TENTHS / 10.0), Headroom.USABLE).easiest();
        for (Market market : spec.domains()) {
            var search = new FleetSearch(design, market.types(), Double.POSITIVE_INFINITY);
            if (Double.isInfinite(search.bound())) {
                String reasons = market.types().stream()
                        .limit(3)
                        .map(type -> type.name() + " " + search.obstacle(type))
                        .collect(Collectors.joining("; "));
                return new AnswerIsNoException(
                        "%s: no machine of domain %s can serve this library at any startup delay: %s. Offer larger machines or lower the bitrate%s."
                                .formatted(spec.libraryPlace(), market.name(), reasons, smallerChunk));
            }
        }
        return new AnswerIsNoException("%s, or within an hour. Offer larger machines or lower the bitrate%s."
                .formatted(problem, smallerChunk));
    }
}
