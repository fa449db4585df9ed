package popcorn.core.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is served, and the shape that hides it.
 *
 * @param folder where the files are, if the plan was made from a folder
 * @param chunkBytes content in a chunk, before sealing
 * @param entries the titles; empty if the spec gave only a count
 */
public record Library(
        int titles,
        int titlesSkipped,
        List<Skipped> skipped,
        double titleSecondsTotal,
        int objects,
        double objectSeconds,
        int chunkBytes,
        int slices,
        double bitrateBps,
        Fit fit,
        @Nullable String folder,
        List<Entry> entries) {

    public double chunkSeconds() {
        return chunkBytes * 8.0 / bitrateBps;
    }

    /** Catalog rows that were left out for one reason, with the first few of their line numbers. */
    public record Skipped(String reason, int rows, List<Integer> lines) {}

    /** A title, the objects that hold it, and the number that its viewer fetches, which may be more to hide it. */
    public record Entry(String name, double seconds, int objects, int parts) {}

    /**
     * What it took to make titles of many lengths look alike.
     *
     * @param paddingShare the share of what viewers fetch that is padding, if all titles are watched alike
     * @param smallestAnonymitySet the fewest titles that share a part count
     */
    public record Fit(
            int padded,
            int compressed,
            int split,
            int spareObjects,
            double paddingShare,
            double worstBitrateBps,
            int smallestAnonymitySet,
            double objectsPerRequest) {}
}
