package popcorn.planner.shape;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import popcorn.planner.catalog.Catalog;
import popcorn.planner.catalog.ObjectSizer;
import popcorn.planner.spec.Spec;

/**
 * Divides a catalog, in order of length, into the runs that cost least. A shorter object saves padding, and a smaller
 * collection saves scanning, so even titles of one length may be divided. They then keep the catalog's order, which tends
 * to keep a series together.
 */
final class LengthClasses {
    private static final int MAX_CLASSES = 64;

    /** Hiding among more is worth something, so a further class must save this share of the whole. */
    private static final double MIN_SAVING = 0.001;

    /** How many places are tried as the end of a class. */
    private static final int PLACES = 400;

    private final Spec spec;
    private final CostEstimate estimate;
    private final int[] byLength;
    private final double[] seconds;

    /** The share of all views that go to the titles before each. */
    private final double[] viewsBefore;

    LengthClasses(Spec spec) {
        this.spec = spec;
        estimate = new CostEstimate(spec);
        List<Catalog.Film> films = spec.catalog().films();
        byLength = spec.catalog().byLength();
        seconds = Arrays.stream(byLength)
                .mapToDouble(title -> films.get(title).seconds())
                .toArray();
        viewsBefore = new double[seconds.length + 1];
        double total = spec.catalog().totalViews();
        for (int i = 0; i < seconds.length; i++) {
            viewsBefore[i + 1] = viewsBefore[i] + films.get(byLength[i]).views() / total;
        }
    }

    /** Classes, shortest first, and their estimate in servers. */
    record Division(List<ObjectSizer> classes, double servers) {}

    /** With no class of fewer titles than this. */
    Division cheapest(int leastTitles) {
        int[] cuts = cuts(leastTitles);
        double[][] cost = new double[cuts.length][];
        Arrays.setAll(
                cost,
                to -> IntStream.range(0, to)
                        .mapToDouble(from -> cuts[to] - cuts[from] < leastTitles
                                ? Double.POSITIVE_INFINITY
                                : costOf(cuts[from], cuts[to]))
                        .toArray());
        List<Integer> path = shortestPath(cost, 0);
        double toll = Math.max(Double.MIN_NORMAL, MIN_SAVING * lengthOf(path, cost));
        do {
            path = shortestPath(cost, toll);
            toll *= 2;
        } while (path.size() - 1 > MAX_CLASSES);
        var classes = new ArrayList<ObjectSizer>();
        for (int i = 1; i < path.size(); i++) {
            List<Catalog.Film> films = Arrays.stream(byLength, cuts[path.get(i - 1)], cuts[path.get(i)])
                    .sorted()
                    .mapToObj(spec.catalog().films()::get)
                    .toList();
            classes.add(new ObjectSizer(
                    spec.catalog().withFilms(films), spec.rules().withinCollections(), spec.ladder()));
        }
        return new Division(classes, lengthOf(path, cost));
    }

    private static double lengthOf(List<Integer> path, double[][] cost) {
        return IntStream.range(1, path.size())
                .mapToDouble(i -> cost[path.get(i)][path.get(i - 1)])
                .sum();
    }

    /** Even steps down from the longest title, which meet every multiple of the least size if they can; and the largest jumps in length. */
    private int[] cuts(int leastTitles) {
        int titles = seconds.length;
        double coarsest = Math.max(1, 2.0 * titles / PLACES);
        double step = coarsest >= leastTitles ? coarsest : leastTitles / Math.floor(leastTitles / coarsest);
        IntStream steps =
                IntStream.iterate(0, i -> i * step < titles, i -> i + 1).map(i -> titles - (int) Math.round(i * step));
        IntStream jumps = IntStream.range(1, titles)
                .filter(i -> seconds[i] > seconds[i - 1])
                .boxed()
                .sorted(Comparator.comparingDouble(i -> -(seconds[i] - seconds[i - 1]) * viewsBefore[i]))
                .limit(PLACES / 2)
                .mapToInt(i -> i);
        return IntStream.concat(IntStream.of(0, Math.min(titles, leastTitles)), IntStream.concat(steps, jumps))
                .distinct()
                .sorted()
                .toArray();
    }

    /** As {@link ObjectSizer} would size it: at least half the titles keep their bitrate, and none is split. */
    private double costOf(int from, int to) {
        double median = (seconds[(from + to - 1) / 2] + seconds[(from + to) / 2]) / 2;
        double objectSeconds = Math.max(
                median, seconds[to - 1] / spec.rules().stretch(spec.catalog().kind()));
        return estimate.servers(to - from, objectSeconds, viewsBefore[to] - viewsBefore[from]);
    }

    /** The cuts, from the first to the last, if each class costs a toll besides. */
    private static List<Integer> shortestPath(double[][] cost, double toll) {
        double[] least = new double[cost.length];
        int[] before = new int[cost.length];
        for (int to = 1; to < cost.length; to++) {
            least[to] = Double.POSITIVE_INFINITY;
            for (int from = 0; from < to; from++) {
                if (least[from] + cost[to][from] + toll < least[to]) {
                    least[to] = least[from] + cost[to][from] + toll;
                    before[to] = from;
                }
            }
        }
        var path = new ArrayDeque<>(List.of(cost.length - 1));
        while (path.getFirst() > 0) {
            path.addFirst(before[path.getFirst()]);
        }
        return List.copyOf(path);
    }
}
