package popcorn.planner.spec;

import java.util.List;
import org.jspecify.annotations.Nullable;
import popcorn.core.library.Layout;
import popcorn.core.plan.Library;
import popcorn.core.plan.Scheme;
import popcorn.core.plan.Workload;
import popcorn.core.units.BitRate;
import popcorn.core.units.Bytes;
import popcorn.core.units.Figures;
import popcorn.core.units.Money;
import popcorn.planner.catalog.Catalog;
import popcorn.planner.catalog.FitRules;
import popcorn.planner.catalog.Fitter;
import popcorn.planner.input.Place;
import popcorn.planner.market.Market;

/**
 * A spec, checked and with its files read.
 *
 * @param chunk null to let the planner choose
 * @param requestsPerSecond the load on a library of blocks; for streams, the workload has it
 * @param interconnect the price of a byte from the second domain to the first, if the spec gives one
 * @param libraryPlace where to point when the library is too large
 * @param delayPlace where to point when the startup delay cannot be met
 */
public record Spec(
        Catalog catalog,
        BitRate bitrate,
        @Nullable Bytes chunk,
        FitRules rules,
        Workload workload,
        double requestsPerSecond,
        Scheme scheme,
        @Nullable Money interconnect,
        List<Market> domains,
        Market keyserver,
        Place libraryPlace,
        Place delayPlace) {

    public Spec withStartupDelay(double seconds) {
        return with(
                chunk,
                new Workload(
                        workload.concurrentViewers(),
                        seconds,
                        workload.playbackBufferSeconds(),
                        workload.stallProbability(),
                        workload.averageToPeak()));
    }

    public Spec withViewers(double viewers) {
        return with(
                chunk,
                new Workload(
                        viewers,
                        workload.startupDelaySeconds(),
                        workload.playbackBufferSeconds(),
                        workload.stallProbability(),
                        workload.averageToPeak()));
    }

    public Spec withFreeChunk() {
        return with(null, workload);
    }

    private Spec with(@Nullable Bytes newChunk, Workload newWorkload) {
        return new Spec(
                catalog,
                bitrate,
                newChunk,
                rules,
                newWorkload,
                requestsPerSecond * newWorkload.concurrentViewers() / workload.concurrentViewers(),
                scheme,
                interconnect,
                domains,
                keyserver,
                libraryPlace,
                delayPlace);
    }

    public Spec withDomains(Scheme newScheme, List<Market> markets) {
        return new Spec(
                catalog,
                bitrate,
                chunk,
                rules,
                workload,
                requestsPerSecond,
                newScheme,
                interconnect,
                markets,
                keyserver,
                libraryPlace,
                delayPlace);
    }

    public boolean blocks() {
        return catalog.kind() == Library.Kind.BLOCKS;
    }

    /** Returns the library, unless it is too large to be packed. */
    public Library requireWithinLimits(Library library) {
        if (library.objects() > Layout.MAX_OBJECTS) {
            throw libraryPlace.error(
                    "the library comes to %s objects, and the limit is %s. Split fewer titles, or divide it into several libraries."
                            .formatted(Figures.count(library.objects()), Figures.count(Layout.MAX_OBJECTS)));
        }
        if (library.slices() > Layout.MAX_SLICES) {
            throw libraryPlace.error("an object comes to %s chunks, and the limit is %s. Set a larger library.chunk."
                    .formatted(Figures.count(library.slices()), Figures.count(Layout.MAX_SLICES)));
        }
        return library;
    }

    public Fitter fitter() {
        return new Fitter(catalog, rules, bitrate);
    }
}
