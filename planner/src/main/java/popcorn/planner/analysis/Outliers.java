package popcorn.planner.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import popcorn.plan.Tradeoffs;
import popcorn.planner.catalog.Catalog;
import popcorn.planner.catalog.ObjectSizer;
import popcorn.planner.model.Service;

/**
 * What a service would save without its longest titles, which set the length of others' objects. Each is taken to be as long
 * as the next, so that what is saved is what its length costs and not what its viewers do.
 */
record Outliers(Variations variations, Service service) {
    private static final int MOST = 5;

    /** Outliers are worth naming if they cost this share of all that is downloaded. */
    private static final double MIN_SAVING = 0.002;

    /** Longest first. A price takes a plan of its own, so only the last has one. */
    List<Tradeoffs.Outlier> find() {
        if (!variations.spec().catalog().named()) {
            return List.of();
        }
        List<ObjectSizer> classes = variations
                .planner()
                .shapes()
                .classes(service.regions().getFirst().spec());
        double planned = fetchedSeconds(classes);
        List<Catalog.Film> longest = classes.getLast().catalog().films().stream()
                .sorted(Comparator.comparingDouble(Catalog.Film::seconds).reversed())
                .limit(MOST + 1)
                .toList();
        // By how many are left out.
        double[] saved = new double[longest.size()];
        int count = 0;
        for (int without = 1; without < saved.length; without++) {
            var capped = new ArrayList<>(classes);
            capped.set(
                    capped.size() - 1,
                    classes.getLast().cappedAt(longest.get(without).seconds()));
            saved[without] = Math.max(saved[without - 1], 1 - fetchedSeconds(capped) / planned);
            count = saved[without] > saved[count] && saved[without] >= MIN_SAVING ? without : count;
        }
        var outliers = new ArrayList<Tradeoffs.Outlier>();
        for (int without = 1; without <= count; without++) {
            Catalog.Film film = longest.get(without - 1);
            Optional<Double> usd =
                    without == count ? usdSavedAt(longest.get(without).seconds()) : Optional.empty();
            outliers.add(new Tradeoffs.Outlier(film.name(), film.seconds(), saved[without], usd.orElse(null)));
        }
        return outliers;
    }

    /** The seconds of objects that an average request fetches. */
    private static double fetchedSeconds(List<ObjectSizer> classes) {
        double views = 0;
        double fetched = 0;
        for (ObjectSizer sizer : classes) {
            double objectSeconds = sizer.objectSeconds();
            views += sizer.catalog().totalViews();
            fetched += sizer.catalog().totalViews() * sizer.objectsPerRequest(objectSeconds) * objectSeconds;
        }
        return fetched / views;
    }

    private Optional<Double> usdSavedAt(double longestSeconds) {
        Catalog capped = variations.spec().catalog().cappedAt(longestSeconds);
        return Optional.of(service)
                .filter(own -> own.priced() && own.usdPerMonth() > 0)
                .flatMap(own -> variations.with(new Change(List.of(), each -> each.withCatalog(capped))))
                .filter(Service::priced)
                .map(other -> Math.max(0, service.usdPerMonth() - other.usdPerMonth()));
    }
}
