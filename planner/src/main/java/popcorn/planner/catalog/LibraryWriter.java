package popcorn.planner.catalog;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import popcorn.plan.Extent;
import popcorn.plan.Library;
import popcorn.plan.PlannedCollection;

/** Spells length classes out as a plan's library: its collections, its entries, and what it took to fit them. */
public final class LibraryWriter {
    /** Even a collection that nobody is said to watch must be able to serve someone. */
    private static final double LEAST_REQUEST_SHARE = 1e-6;

    private final Catalog catalog;
    private final SizingRules rules;
    private final Ladder ladder;
    private final double totalViews;
    private final List<PlannedCollection> collections = new ArrayList<>();
    private final List<Library.Entry> entries = new ArrayList<>();
    private int padded;
    private int compressed;
    private int smallestClass = Integer.MAX_VALUE;
    private double worstSqueeze = 1;

    // Sums over the titles, each by its views.
    private double viewingSeconds;
    private double fetchedObjects;
    private double fetchedSeconds;
    private double paddingSeconds;

    private LibraryWriter(Catalog catalog, SizingRules rules, Ladder ladder) {
        this.catalog = catalog;
        this.rules = rules;
        this.ladder = ladder;
        totalViews = catalog.totalViews();
    }

    /** Counts past an int come out as its maximum. */
    public static Library write(Catalog catalog, SizingRules rules, Ladder ladder, List<FittedClass> classes) {
        var writer = new LibraryWriter(catalog, rules, ladder);
        classes.forEach(writer::add);
        return writer.library();
    }

    private void add(FittedClass fitted) {
        int lengthClass = collections.size() / ladder.rungs().size();
        FittedClass.Shape highest = fitted.shapes().getLast();
        var classSizes = new HashMap<Integer, Integer>();
        double views = 0;
        double parts = 0;
        long used = 0;
        for (FittedClass.Placed title : fitted.titles()) {
            Catalog.Film film = title.film();
            count(title, highest);
            classSizes.merge(title.parts(), 1, Integer::sum);
            views += film.views();
            parts += film.views() * title.parts();
            used += title.objects();
            if (catalog.named()) {
                entries.add(new Library.Entry(
                        film.name(),
                        film.seconds(),
                        title.objects(),
                        title.parts(),
                        lengthClass == 0 ? null : lengthClass,
                        null,
                        film.sha256(),
                        title.kept() ? true : null,
                        film.description()));
            }
        }
        smallestClass = Math.min(smallestClass, Collections.min(classSizes.values()));
        int objects = Extent.clamped(
                fitted.volumes().stream().mapToLong(count -> count).sum());
        PlannedCollection.Mix mix =
                mix(fitted.titles().stream().map(FittedClass.Placed::film).toList(), views);
        for (int rung = 0; rung < fitted.shapes().size(); rung++) {
            FittedClass.Shape shape = fitted.shapes().get(rung);
            collections.add(new PlannedCollection(
                    fitted.titles().size(),
                    objects,
                    shape.objectSeconds(),
                    shape.chunkBytes(),
                    shape.slices(),
                    shape.bitrateBps(),
                    Math.max(
                            LEAST_REQUEST_SHARE,
                            views / totalViews * ladder.rungs().get(rung).share()),
                    views == 0 ? 1 : Math.max(1, parts / views),
                    fitted.volumes(),
                    Extent.clamped(objects - used),
                    mix));
        }
    }

    private void count(FittedClass.Placed title, FittedClass.Shape shape) {
        Catalog.Film film = title.film();
        double fill = film.seconds() / (title.objects() * shape.objectSeconds());
        boolean squeezed = fill > 1 + ObjectSizer.ROUNDING;
        padded += title.parts() == 1 && !squeezed ? 1 : 0;
        compressed += title.parts() == 1 && squeezed ? 1 : 0;
        worstSqueeze = Math.max(worstSqueeze, squeezed ? fill : 1);
        viewingSeconds +=
                film.views() * ObjectSizer.chunksFor(film.seconds(), shape.chunkSeconds()) * shape.chunkSeconds();
        fetchedObjects += film.views() * title.parts();
        fetchedSeconds += film.views() * title.parts() * shape.objectSeconds();
        paddingSeconds += film.views() * (title.parts() - title.objects() * Math.min(1, fill)) * shape.objectSeconds();
    }

    private static PlannedCollection.Mix mix(List<Catalog.Film> films, double views) {
        DoubleSummaryStatistics seconds =
                films.stream().mapToDouble(Catalog.Film::seconds).summaryStatistics();
        Catalog.Film top = Collections.max(films, Comparator.comparingDouble(Catalog.Film::views));
        return new PlannedCollection.Mix(
                seconds.getMin(),
                views == 0
                        ? seconds.getAverage()
                        : films.stream()
                                        .mapToDouble(film -> film.views() * film.seconds())
                                        .sum()
                                / views,
                seconds.getMax(),
                top.name(),
                views == 0 ? 1.0 / films.size() : top.views() / views);
    }

    private Library library() {
        int titles = catalog.films().size();
        double highest = ladder.highest().bitsPerSecond();
        Path folder = catalog.folder();
        return new Library(
                titles,
                catalog.skipped().stream().mapToInt(Library.Skipped::rows).sum(),
                catalog.skipped(),
                catalog.totalSeconds(),
                Extent.of(collections),
                new Library.Sizing(
                        padded,
                        compressed,
                        titles - padded - compressed,
                        rules.spareObjects(),
                        catalog.kind().byteForByte() ? 0 : rules.maxCompression(),
                        paddingSeconds / fetchedSeconds,
                        highest / worstSqueeze,
                        smallestClass,
                        fetchedObjects / totalViews),
                catalog.kind(),
                rules.publicContent(),
                folder == null ? null : folder.toString(),
                rules.watchedShare() * viewingSeconds / totalViews,
                rules.minAnonymity(),
                rules.growth() > 0 ? rules.growth() : null,
                collections,
                null,
                catalog.languages().stated() ? catalog.languages() : null,
                entries);
    }
}
