package popcorn.plan;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What other choices would cost. All are estimates from a quick model, and none is a plan.
 *
 * @param anonymity by the least size of a class, smallest first
 * @param outliers the longest titles, longest first
 */
public record Tradeoffs(List<Point> anonymity, List<Outlier> outliers) {
    /** The cheapest collections under one {@code min_anonymity}; {@code downloadRatio} is what is fetched over what is watched. */
    public record Point(
            int minAnonymity,
            int lengthClasses,
            double downloadRatio,
            @Nullable Double usdPerMonth) {}

    /** A title, and what is saved without it and those before it. */
    public record Outlier(
            String name,
            double seconds,
            double downloadShareSaved,
            @Nullable Double usdPerMonthSaved) {}

    /** A round figure that still leaves a library of so many titles several classes. */
    public Optional<Point> suggested(int titles) {
        return anonymity.stream()
                .filter(point -> 4 * point.minAnonymity() <= titles)
                .max(Comparator.comparing((Point point) ->
                                Integer.toString(point.minAnonymity()).startsWith("1"))
                        .thenComparingInt(Point::minAnonymity))
                .or(() -> anonymity.stream().findFirst());
    }
}
