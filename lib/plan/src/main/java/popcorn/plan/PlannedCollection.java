package popcorn.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;
import popcorn.core.layout.Layout;

/**
 * Titles of one object length and one bitrate.
 *
 * @param objects those of all its volumes
 * @param chunkBytes content in a chunk, before sealing
 * @param requestShare the share of all requests that come to it
 * @param objectsPerRequest more than 1 where titles are split
 * @param volumes the objects in each
 * @param unusedObjects those that hold no listed title: spare, withdrawn or replaced
 * @param mix null in a plan from the first release
 */
public record PlannedCollection(
        int titles,
        int objects,
        double objectSeconds,
        int chunkBytes,
        int slices,
        double bitrateBps,
        double requestShare,
        double objectsPerRequest,
        List<Integer> volumes,
        int unusedObjects,
        @Nullable Mix mix) {
    /** An estimate of what a further volume costs a stripe, as bytes read in sequence; docs/reference/performance.md tests it. */
    private static final int VOLUME_READ_BYTES = 128 << 10;

    /** A compaction pays once it would shorten a pass by more than this share. */
    public static final double COMPACTION_THRESHOLD = 0.05;

    /**
     * What its viewers ask for.
     *
     * @param meanSeconds weighted by popularity
     * @param topTitleShare the share of its requests that its most popular title draws
     */
    public record Mix(
            double shortestSeconds, double meanSeconds, double longestSeconds, String topTitle, double topTitleShare) {}

    public double chunkSeconds() {
        return chunkBytes * 8.0 / bitrateBps;
    }

    /** What a pass costs a disk, as bytes read in sequence. */
    public double passBytes(Layout layout) {
        return layout.sliceBytes() + (double) VOLUME_READ_BYTES * (volumes.size() - 1) * layout.stripes();
    }

    /** An estimate of how much longer a pass takes than on a fresh pack of the same titles, as a share. */
    public double passOverhead(Layout layout) {
        double firstVolume = (double) VOLUME_READ_BYTES * layout.stripes();
        return (firstVolume + passBytes(layout))
                        / (firstVolume
                                + (double) layout.withObjects(Math.max(1, objects - unusedObjects))
                                        .sliceBytes())
                - 1;
    }

    /** As a fresh pack with so many times the objects. */
    PlannedCollection grownBy(double factor) {
        int grown = (int) Math.min(Integer.MAX_VALUE, Math.ceil(objects * factor - 1e-6));
        return new PlannedCollection(
                (int) Math.round(titles * factor),
                grown,
                objectSeconds,
                chunkBytes,
                slices,
                bitrateBps,
                requestShare,
                objectsPerRequest,
                List.of(grown),
                unusedObjects,
                mix);
    }
}
