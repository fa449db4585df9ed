package popcorn.plan;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What other choices would cost, over all regions. None has been simulated.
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

    /** A title, and what is saved without it and those before it. Only the last is priced. */
    public record Outlier(
            String name,
            double seconds,
            double downloadShareSaved,
            @Nullable Double usdPerMonthSaved) {}

    /** Among round figures, smallest first, one that still leaves a library of so many titles several classes. */
    public static Optional<Integer> suggested(List<Integer> figures, int titles) {
        return figures.stream()
                .filter(least -> 4 * least <= titles)
                .max(Comparator.comparing((Integer least) -> least.toString().startsWith("1"))
                        .thenComparing(least -> least))
                .or(() -> figures.stream().findFirst());
    }

    public Optional<Point> suggested(int titles) {
        return suggested(anonymity.stream().map(Point::minAnonymity).toList(), titles)
                .flatMap(least -> anonymity.stream()
                        .filter(point -> point.minAnonymity() == least)
                        .findFirst());
    }
}
