package popcorn.planner.analysis;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import popcorn.base.units.Formats;
import popcorn.core.scheme.DeliveryScheme;
import popcorn.plan.Library;
import popcorn.plan.Tradeoffs;
import popcorn.planner.model.Service;
import popcorn.planner.shape.LibraryShapes;
import popcorn.planner.spec.Spec;

/** The values of {@code min_anonymity} that are worth a look, and what a service costs under each. */
record AnonymityLevels(Variations variations, Service service) {
    private static final int MOST_ROUND_FIGURES = 6;

    /** Whether the spec could state another. */
    boolean apply() {
        Spec spec = variations.spec();
        boolean streamed = switch (spec.delivery()) {
            case DeliveryScheme.Streamed streams -> true;
            case DeliveryScheme.Blocks blocks -> false;
        };
        return streamed
                && variations.regions().stream().allMatch(region -> region.predecessor() == null)
                && titles() > 1
                && service.library().meanTitleSeconds() > 0;
    }

    private int titles() {
        return service.library().titles();
    }

    int own() {
        return Objects.requireNonNullElse(service.library().minAnonymity(), titles());
    }

    /** Round figures that leave room for two classes, and the whole library; smallest first, and without the spec's own. */
    List<Integer> others() {
        List<Integer> round = LibraryShapes.roundFigures(titles()).boxed().toList();
        return Stream.concat(round.stream().skip(Math.max(0, round.size() - MOST_ROUND_FIGURES)), Stream.of(titles()))
                .filter(least ->
                        least != own() && apply() && variations.spec().rules().allowCollections())
                .toList();
    }

    /** The one to offer as a lever: where the spec states a figure, the next smaller. */
    Optional<Integer> suggested() {
        List<Integer> smaller = others().stream().filter(least -> least < own()).toList();
        return service.library().minAnonymity() == null
                ? Tradeoffs.suggested(smaller, titles())
                : smaller.reversed().stream().findFirst();
    }

    Levers.Trial trial(int least) {
        Integer stated = service.library().minAnonymity();
        String instead =
                stated != null ? ", not " + Formats.count(stated) : splits() ? " of a like length" : ", not all";
        return new Levers.Trial(
                Changes.minAnonymity(least),
                found -> "Hide each title among %s%s (min_anonymity)".formatted(Formats.count(least), instead));
    }

    /** Length classes split no title, so a few very long ones can make them dearer than one collection is. */
    Optional<Levers.Trial> oneCollection() {
        return apply() && variations.spec().rules().minAnonymity() != null
                ? Optional.of(new Levers.Trial(
                        Changes.oneCollection(),
                        found -> "Leave min_anonymity out, which hides each title among at least %s"
                                .formatted(Formats.count(found.library().fit().smallestAnonymitySet()))))
                : Optional.empty();
    }

    private boolean splits() {
        return service.library().fit().split() > 0;
    }

    /** The cost at {@link #own}. A plan that splits titles hides them among fewer than all, so all takes another plan. */
    Optional<Tradeoffs.Point> ownPoint() {
        return (apply() && splits() ? at(own()) : Optional.of(service)).map(found -> point(own(), found));
    }

    Optional<Service> at(int least) {
        return variations.with(Changes.minAnonymity(least));
    }

    static Tradeoffs.Point point(int least, Service found) {
        Library library = found.library();
        return new Tradeoffs.Point(
                least,
                library.lengthClasses(),
                library.downloadRatio(),
                found.cost().usdPerMonth());
    }
}
