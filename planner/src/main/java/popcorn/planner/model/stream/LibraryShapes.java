package popcorn.planner.model.stream;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.IntStream;
import popcorn.core.layout.Layout;
import popcorn.core.units.Bytes;
import popcorn.plan.Library;
import popcorn.planner.catalog.LibraryWriter;
import popcorn.planner.catalog.ObjectSizer;
import popcorn.planner.spec.Predecessor;
import popcorn.planner.spec.Spec;

/** The shapes that a spec's library could have, which differ in the size of their chunks. */
public final class LibraryShapes {
    private static final double LONGEST_CHUNK_SECONDS = 2;
    private static final double SHORTEST_CHUNK_SECONDS = 1.0 / 16;

    private LibraryShapes() {}

    /** Largest chunks first. An update has one shape, which is that of what is packed. */
    public static List<Library> of(Spec spec) {
        Library decided = spec.library();
        if (decided != null) {
            return List.of(decided);
        }
        Predecessor predecessor = spec.predecessor();
        if (predecessor != null) {
            return List.of(spec.requireWithinLimits(LibraryUpdate.of(spec, predecessor)));
        }
        record Choices(ObjectSizer sizer, double objectSeconds, List<Integer> chunkSizes) {}
        List<Choices> classes = new LengthClasses(spec)
                .chosen().stream()
                        .map(sizer -> {
                            double objectSeconds = sizer.objectSeconds();
                            return new Choices(sizer, objectSeconds, chunkSizes(spec, objectSeconds));
                        })
                        .toList();
        return IntStream.range(
                        0,
                        classes.stream()
                                .mapToInt(each -> each.chunkSizes.size())
                                .max()
                                .orElseThrow())
                .mapToObj(halvings -> classes.stream()
                        .map(each -> each.sizer.place(
                                each.objectSeconds,
                                each.chunkSizes.get(Math.min(halvings, each.chunkSizes.size() - 1))))
                        .toList())
                .map(fitted -> spec.requireWithinLimits(
                        LibraryWriter.write(spec.catalog(), spec.rules(), spec.ladder(), fitted)))
                .toList();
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
