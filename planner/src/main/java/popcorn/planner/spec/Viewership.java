package popcorn.planner.spec;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.units.Formats;
import popcorn.planner.input.Values;
import popcorn.planner.input.yaml.Section;
import popcorn.planner.market.Markets;

/**
 * Where a spec's viewers are, and how they and the library grow.
 *
 * @param shares of the viewers, by region or area; each has a deployment of its own
 * @param planned which of those this spec is for; null if there are none
 * @param years how many to give totals for; 0 for none
 */
public record Viewership(
        SequencedMap<String, Double> shares,
        @Nullable String planned,
        double yearlyGrowth,
        double libraryGrowth,
        int years) {
    private static final int MAX_REGIONS = 8;
    private static final int MAX_YEARS = 10;
    private static final int DEFAULT_YEARS = 3;

    /** So that thirds may be written as 33%. */
    private static final double ROUNDING = 0.011;

    /** Unless a region is asked for, the first is planned. */
    static Viewership read(Section top, Section library, Section workload, Markets markets, @Nullable String asked) {
        var shares = new LinkedHashMap<String, Double>();
        List<Section> regions = top.sections("regions", List.of("name", "share"));
        if (regions.size() > MAX_REGIONS) {
            throw top.error("regions", "list at most %d.".formatted(MAX_REGIONS));
        }
        for (Section region : regions) {
            String name = region.require("name", Values.oneOf(markets.places()), "europe");
            double share = regions.size() == 1 && !region.has("share")
                    ? 1
                    : region.require("share", Values.share(0.001, 1), "60%");
            if (shares.put(name, share) != null) {
                throw region.error("name", "'%s' is listed twice. Remove one.".formatted(name));
            }
        }
        double sum = shares.values().stream().mapToDouble(share -> share).sum();
        if (!shares.isEmpty() && Math.abs(sum - 1) > ROUNDING) {
            throw top.error("regions", "the shares come to %s. Make them 100%%.".formatted(Formats.percent(sum)));
        }
        shares.replaceAll((name, share) -> share / sum);
        if (asked != null && !shares.containsKey(asked)) {
            throw new BadInputException("--region: the spec lists %s under 'regions'."
                    .formatted(shares.isEmpty() ? "nothing" : String.join(" and ", shares.keySet())));
        }
        Optional<Double> growth = workload.get("yearly_growth", Values.share(0, 10));
        Optional<Double> titles = library.get("yearly_growth", Values.share(0, 10));
        return new Viewership(
                shares,
                asked != null || shares.isEmpty() ? asked : shares.firstEntry().getKey(),
                growth.orElse(0.0),
                titles.orElse(0.0),
                workload.get("years", Values.whole(1, MAX_YEARS))
                        .orElse(growth.isPresent() || titles.isPresent() ? DEFAULT_YEARS : 0));
    }

    Viewership in(String region) {
        return new Viewership(shares, region, yearlyGrowth, libraryGrowth, years);
    }

    /** A year's library over the first's. */
    public double libraryBy(int year) {
        return Math.pow(1 + libraryGrowth, year - 1);
    }

    /** Of all viewers, in the region that is planned. */
    double share() {
        return shares.getOrDefault(planned, 1.0);
    }

    /** A year's viewers over the first's. */
    public double growthBy(int year) {
        return Math.pow(1 + yearlyGrowth, year - 1);
    }
}
