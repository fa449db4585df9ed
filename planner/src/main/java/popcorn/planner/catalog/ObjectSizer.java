package popcorn.planner.catalog;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import popcorn.base.units.Durations;
import popcorn.core.layout.BlockPacking;
import popcorn.plan.Extent;
import popcorn.plan.Library;

/** Chooses a length class's object length, and whether each title is padded, compressed or split (section 4.4 of the paper). */
public final class ObjectSizer {
    /** A viewer's program refuses a smaller class, so a part count that fewer titles share is given more, at the price of fetching more padding. */
    public static final int MIN_CLASS = 10;

    static final double ROUNDING = 1e-12;

    private final Catalog catalog;
    private final SizingRules rules;
    private final Ladder ladder;

    /** The titles' places in the catalog, and their lengths; shortest first. */
    private final int[] byLength;

    private final double[] sorted;

    /** In the order of {@link #sorted}, as shares of all. */
    private final double[] views;

    private final double stretch;

    public ObjectSizer(Catalog catalog, SizingRules rules, Ladder ladder) {
        this.catalog = catalog;
        this.rules = rules;
        this.ladder = ladder;
        byLength = catalog.byLength();
        List<Catalog.Film> films =
                Arrays.stream(byLength).mapToObj(catalog.films()::get).toList();
        double total = Math.max(Double.MIN_NORMAL, catalog.totalViews());
        sorted = films.stream().mapToDouble(Catalog.Film::seconds).toArray();
        views = films.stream().mapToDouble(film -> film.views() / total).toArray();
        stretch = rules.stretch(catalog.kind());
    }

    public Catalog catalog() {
        return catalog;
    }

    /** The same, if no title were longer than this. */
    public ObjectSizer cappedAt(double seconds) {
        return new ObjectSizer(catalog.cappedAt(seconds), rules, ladder);
    }

    /** The shortest object that splits no more titles than allowed. */
    public double shortestSeconds() {
        int splittable = catalog.kind().byteForByte() ? 0 : (int) (rules.maxSplitShare() * sorted.length + 1e-9);
        return sorted[Math.max(0, sorted.length - 1 - splittable)] / stretch;
    }

    /** The stated length; or, from the median title up, the one at which an average request fetches least. */
    public double objectSeconds() {
        if (rules.objectDuration() != null) {
            return Durations.seconds(rules.objectDuration());
        }
        double least = Math.max(shortestSeconds(), (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2);
        // The cost of a request falls only where a title stops being split.
        double[] steps = Arrays.stream(sorted)
                .map(seconds -> seconds / stretch)
                .filter(seconds -> seconds > least)
                .distinct()
                .toArray();
        double best = least;
        double leastFetched = least * objectsPerRequest(least);
        for (int i = 0; i < steps.length && steps[i] < leastFetched; i += Math.ceilDiv(steps.length, 100)) {
            double fetched = steps[i] * objectsPerRequest(steps[i]);
            if (fetched < leastFetched) {
                best = steps[i];
                leastFetched = fetched;
            }
        }
        return best;
    }

    private int objectsFor(double seconds, double objectSeconds) {
        return chunksFor(seconds, objectSeconds * stretch);
    }

    /** How many pieces of one length hold another; at least one. */
    public static int chunksFor(double seconds, double pieceSeconds) {
        return seconds == 0 ? 1 : (int) Math.clamp(Math.ceil(seconds / pieceSeconds * (1 - ROUNDING)), 1, 1 << 30);
    }

    /** A title that is fetched in so many parts. Objects that are fetched anyway may as well spare it its compression. */
    public static FittedClass.Placed place(Catalog.Film film, double objectSeconds, int parts) {
        return new FittedClass.Placed(film, Math.min(chunksFor(film.seconds(), objectSeconds), parts), parts, false);
    }

    /** How many titles fetch each number of objects. Counts are rounded up to powers of two, and rare ones merged. */
    private NavigableMap<Integer, Integer> classes(double objectSeconds) {
        var classes = new TreeMap<Integer, Integer>();
        int whole = sorted.length;
        for (; whole > 0 && objectsFor(sorted[whole - 1], objectSeconds) > 1; whole--) {
            classes.merge(2 * Integer.highestOneBit(objectsFor(sorted[whole - 1], objectSeconds) - 1), 1, Integer::sum);
        }
        for (int parts : List.copyOf(classes.keySet())) {
            Integer above = classes.higherKey(parts);
            if (above != null && classes.getOrDefault(parts, 0) < MIN_CLASS) {
                classes.merge(above, requireNonNull(classes.remove(parts)), Integer::sum);
            }
        }
        if (classes.size() > 1 && classes.lastEntry().getValue() < MIN_CLASS) {
            classes.merge(
                    classes.lastKey(),
                    requireNonNull(classes.remove(classes.lowerKey(classes.lastKey()))),
                    Integer::sum);
        }
        if (whole > 0) {
            classes.put(1, whole);
        }
        return classes;
    }

    /** The parts of each title that has several, longest first. If too few are split to hide among, the next longest fetch as many. */
    private int[] partsOfLongest(double objectSeconds) {
        NavigableMap<Integer, Integer> classes = classes(objectSeconds);
        int split = sorted.length - classes.getOrDefault(1, 0);
        int[] parts = new int[split > 0 && sorted.length >= 2 * MIN_CLASS ? Math.max(split, MIN_CLASS) : split];
        Arrays.setAll(
                parts,
                rank -> requireNonNull(
                        classes.ceilingKey(Math.max(2, objectsFor(sorted[sorted.length - 1 - rank], objectSeconds)))));
        return parts;
    }

    public double objectsPerRequest(double objectSeconds) {
        int[] parts = partsOfLongest(objectSeconds);
        double objects = 1;
        for (int rank = 0; rank < parts.length; rank++) {
            objects += views[sorted.length - 1 - rank] * (parts[rank] - 1);
        }
        return objects;
    }

    /** The library of a release in blocks of this size. Small files share blocks, and block counts are padded to classes. */
    public Library blocks(int blockBytes) {
        long[] sizes = catalog.films().stream()
                .mapToLong(film -> Math.round(film.seconds() * ladder.highest().bytesPerSecond()))
                .toArray();
        Library apart = fit(blockBytes / ladder.highest().bytesPerSecond(), blockBytes);
        return apart.withObjects((int) Math.min(
                Integer.MAX_VALUE,
                BlockPacking.arrange(sizes, blockBytes)[sizes.length] / blockBytes + rules.spareObjects()));
    }

    /** The library of these titles alone; see {@link #place(double, int)}. */
    public Library fit(double leastSeconds, int chunkBytes) {
        return LibraryWriter.write(catalog, rules, ladder, List.of(place(leastSeconds, chunkBytes)));
    }

    /** The titles in objects that are at least so long, in whole chunks. A chunk plays as long at every rung as {@code chunkBytes} at the highest. */
    public FittedClass place(double leastSeconds, int chunkBytes) {
        List<FittedClass.Shape> shapes = ladder.rungs().stream()
                .map(Ladder.Rung::bitrate)
                .map(bitrate -> {
                    int bytes = (int) Math.ceil(chunkBytes
                            * (bitrate.bitsPerSecond() / ladder.highest().bitsPerSecond())
                            * (1 - ROUNDING));
                    return new FittedClass.Shape(
                            bytes, chunksFor(leastSeconds, bytes / bitrate.bytesPerSecond()), bitrate.bitsPerSecond());
                })
                .toList();
        double objectSeconds = FittedClass.shortestOf(shapes);
        int[] parts = partsOfLongest(objectSeconds);
        List<FittedClass.Placed> titles = new ArrayList<>();
        catalog.films().forEach(film -> titles.add(place(film, objectSeconds, 1)));
        for (int rank = 0; rank < parts.length; rank++) {
            int title = byLength[sorted.length - 1 - rank];
            Catalog.Film film = catalog.films().get(title);
            titles.set(
                    title,
                    objectsFor(film.seconds(), objectSeconds) > 1
                            ? place(film, objectSeconds, parts[rank])
                            : new FittedClass.Placed(film, 1, parts[rank], false));
        }
        return new FittedClass(
                shapes,
                titles,
                List.of(Extent.clamped(
                        titles.stream().mapToLong(FittedClass.Placed::objects).sum() + rules.spareObjects())));
    }
}
