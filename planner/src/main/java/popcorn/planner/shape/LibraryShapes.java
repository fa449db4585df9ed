package popcorn.planner.shape;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import popcorn.base.units.Bytes;
import popcorn.core.layout.Layout;
import popcorn.plan.Library;
import popcorn.planner.catalog.Catalog;
import popcorn.planner.catalog.FittedClass;
import popcorn.planner.catalog.Ladder;
import popcorn.planner.catalog.LibraryWriter;
import popcorn.planner.catalog.ObjectSizer;
import popcorn.planner.catalog.SizingRules;
import popcorn.planner.compute.Cores;
import popcorn.planner.compute.Memo;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.UpdateRequest;

/** The shapes that a spec's library could have, which differ in the size of their chunks. They do not depend on any market. */
public final class LibraryShapes {
    private static final double LONGEST_CHUNK_SECONDS = 2;
    private static final double SHORTEST_CHUNK_SECONDS = 1.0 / 16;

    /** Estimates know no prices, so those within this ratio may be in either order. */
    private static final double NEAR_TIE = 1.1;

    /** Machines are rented whole, so estimates that differ by less than so many may be in either order too. */
    private static final double NEAR_TIE_SERVERS = 1;

    private final Memo<Titles, LengthClasses.Division> divisions = new Memo<>();
    private final Memo<Cutting, List<Library>> libraries = new Memo<>();

    /** What length classes depend on. */
    private record Titles(Catalog catalog, SizingRules rules, CostEstimate.Sketch load) {}

    /** Loads that lead to the same classes and chunks share their libraries, and so all that follows from those. */
    private record Cutting(Catalog catalog, SizingRules rules, Ladder ladder, List<Choices> classes) {}

    /** One length class. Classes are runs in order of length, so their sizes tell them. */
    private record Choices(int titles, double objectSeconds, List<Integer> chunkSizes) {}

    /** The length classes that the spec asks for, shortest first. */
    public List<ObjectSizer> classes(Spec spec) {
        return spec.rules().minAnonymity() == null
                ? List.of(spec.sizer())
                : division(spec).classes();
    }

    private LengthClasses.Division division(Spec spec) {
        return divisions.get(
                new Titles(spec.catalog(), spec.rules(), CostEstimate.Sketch.of(spec)),
                titles -> new LengthClasses(spec)
                        .cheapest(Math.min(
                                spec.catalog().films().size(), spec.rules().smallestClass())));
    }

    /** The spec with the next round figure, or else the whole library, that gives it fewer classes, if their estimate is so near that only a plan can tell. */
    public Optional<Spec> coarser(Spec spec) {
        if (spec.library() != null
                || spec.predecessor() != null
                || classes(spec).size() == 1) {
            return Optional.empty();
        }
        LengthClasses.Division own = division(spec);
        int all = spec.catalog().films().size();
        return IntStream.concat(roundFigures(all), IntStream.of(all))
                .filter(titles -> titles > spec.rules().smallestClass())
                .mapToObj(spec::withSmallestClass)
                .filter(other -> classes(other).size() < own.classes().size())
                .findFirst()
                .filter(other -> division(other).servers() < NEAR_TIE * own.servers() + NEAR_TIE_SERVERS);
    }

    /** 2, 5, 10, 20 and so on, as far as they leave room for two classes among so many titles. */
    public static IntStream roundFigures(int titles) {
        return IntStream.iterate(1, power -> power < titles, power -> 10 * power)
                .flatMap(power -> IntStream.of(2 * power, 5 * power, 10 * power))
                .filter(least -> 2 * least <= titles);
    }

    /** Largest chunks first. An update has one shape, which is that of what is packed. */
    public List<Library> of(Spec spec) {
        Library decided = spec.library();
        if (decided != null) {
            return List.of(spec.requireWithinLimits(decided));
        }
        UpdateRequest predecessor = spec.predecessor();
        if (predecessor != null) {
            return List.of(spec.requireWithinLimits(LibraryUpdate.of(spec, predecessor)));
        }
        List<ObjectSizer> sizers = classes(spec);
        List<Choices> choices = sizers.stream()
                .map(sizer -> {
                    double objectSeconds = sizer.objectSeconds();
                    return new Choices(sizer.catalog().films().size(), objectSeconds, chunkSizes(spec, objectSeconds));
                })
                .toList();
        List<Library> shapes = libraries.get(new Cutting(spec.catalog(), spec.rules(), spec.ladder(), choices), key -> {
            int sizes = choices.stream()
                    .mapToInt(each -> each.chunkSizes.size())
                    .max()
                    .orElseThrow();
            return Cores.map(
                    IntStream.range(0, sizes).boxed().toList(), halvings -> write(spec, sizers, choices, halvings));
        });
        shapes.forEach(spec::requireWithinLimits);
        return shapes;
    }

    private static Library write(Spec spec, List<ObjectSizer> sizers, List<Choices> choices, int halvings) {
        var fitted = new ArrayList<FittedClass>();
        for (Choices each : choices) {
            fitted.add(sizers.get(fitted.size())
                    .place(each.objectSeconds, each.chunkSizes.get(Math.min(halvings, each.chunkSizes.size() - 1))));
        }
        return LibraryWriter.write(spec.catalog(), spec.rules(), spec.ladder(), fitted);
    }

    /** Largest first. A chunk must download within the playback buffer, and not pad a short object by much. */
    private static List<Integer> chunkSizes(Spec spec, double objectSeconds) {
        Bytes stated = spec.chunk();
        if (stated != null) {
            return List.of((int) stated.count());
        }
        double buffer = spec.workload().playbackBufferSeconds();
        double longest = Math.min(
                objectSeconds / 8, buffer > 0 ? buffer : spec.workload().startupDelaySeconds() / 4);
        longest = Math.max(longest, Math.max(SHORTEST_CHUNK_SECONDS, 2 * objectSeconds / Layout.MAX_SLICES));
        var sizes = new LinkedHashSet<Integer>();
        for (double seconds = LONGEST_CHUNK_SECONDS; seconds >= SHORTEST_CHUNK_SECONDS; seconds /= 2) {
            int bytes = Math.clamp(Math.round(seconds * spec.bitrate().bytesPerSecond()), 1000, Layout.MAX_CHUNK_BYTES);
            if (seconds <= longest
                    && (sizes.isEmpty()
                            || objectSeconds * spec.bitrate().bytesPerSecond() / bytes < Layout.MAX_SLICES)) {
                sizes.add(bytes);
            }
        }
        return List.copyOf(sizes);
    }
}
