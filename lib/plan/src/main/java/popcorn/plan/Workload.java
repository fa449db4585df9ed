package popcorn.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import popcorn.base.text.Suggestions;
import popcorn.core.schedule.Timetable;

/**
 * The load that a plan is made for, and what it promises.
 *
 * @param concurrentViewers the mean number watching at peak, each for {@link Library#viewingSeconds}
 * @param stallProbability the share of viewers who may stall, start late or be refused
 * @param averageToPeak the mean load over a month, as a share of the peak
 * @param downloadLead how much faster than playback an object is delivered, as a share
 * @param watchedShare as it is stored; read it through {@link #shareWatched}
 * @param viewerLinks likewise, through {@link #links}
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Workload(
        double concurrentViewers,
        double startupDelaySeconds,
        double playbackBufferSeconds,
        double stallProbability,
        double averageToPeak,
        @Nullable Double downloadLead,
        @Nullable Burst burst,
        @Nullable Double watchedShare,
        @Nullable List<ViewerLink> viewerLinks) {
    /**
     * A crowd that comes for one title, on top of the peak.
     *
     * @param lengthClass that of the title, if one is named; read it through {@link #lengthClassesOf}
     * @param parts that title's, if it is split; read it through {@link #requestsEach}
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Burst(
            double viewers,
            double overSeconds,
            @Nullable Integer lengthClass,
            @Nullable Integer parts) {
        /** Returns the title that a user names for one, or throws {@link IllegalArgumentException} if the library lacks it. */
        public static String titleAmong(List<String> titles, String title) {
            if (!titles.contains(title)) {
                throw new IllegalArgumentException("the library has no title '%s'. %s"
                        .formatted(title, Suggestions.nearest(title, titles).orElse("Name one, or none.")));
            }
            return title;
        }

        /** The crowd comes again for each part. */
        public int requestsEach() {
            return parts == null ? 1 : parts;
        }

        /** How many of the crowd's parts are being asked for at once, if it is still arriving when its first viewers come again. */
        public int overlap(double downloadSeconds) {
            return Math.clamp((long) Math.ceil(overSeconds / downloadSeconds), 1, requestsEach());
        }

        /** Those that need room for it. Each class admits its viewers by itself, so for any title that is every one. */
        public List<Integer> lengthClassesOf(Library library) {
            return lengthClass == null
                    ? IntStream.range(0, library.lengthClasses()).boxed().toList()
                    : List.of(lengthClass);
        }
    }

    /** The share of a title that people watch. */
    public double shareWatched() {
        return watchedShare == null ? 1 : watchedShare;
    }

    /** Only the wear of disks counts on them. */
    public List<ViewerLink> links() {
        return viewerLinks == null ? ViewerLink.ASSUMED : viewerLinks;
    }

    /** Downloads run to their end, so those of viewers who have left are still under way. */
    public double concurrentDownloads() {
        return concurrentViewers / shareWatched();
    }

    /** Whether so many troubled viewers among so many still count as smooth. No viewers prove nothing. */
    public boolean tolerates(long troubled, long viewers) {
        return viewers > 0 && troubled <= stallProbability * viewers;
    }

    /** The fewest viewers whose being all untroubled shows, with 95% confidence, that the promise is kept: the rule of three. */
    public long viewersToShowSmooth() {
        return (long) Math.ceil(3 / stallProbability);
    }

    /** Whether so many viewers are enough for "smooth" to mean anything. */
    public boolean shownBy(long viewers) {
        return viewers >= viewersToShowSmooth();
    }

    /** In a word or two. */
    public String describe(Verdict verdict) {
        return !verdict.smooth() ? "not smooth" : shownBy(verdict.viewers()) ? "smooth" : "inconclusive";
    }

    public Timetable timetable(double chunkSeconds, List<Timetable.Cycle> segments) {
        return new Timetable(chunkSeconds, startupDelaySeconds, playbackBufferSeconds, segments, downloadLead);
    }

    public Workload withViewers(double viewers) {
        return new Workload(
                viewers,
                startupDelaySeconds,
                playbackBufferSeconds,
                stallProbability,
                averageToPeak,
                downloadLead,
                burst,
                watchedShare,
                viewerLinks);
    }

    public Workload withStartupDelay(double seconds, double bufferSeconds) {
        return new Workload(
                concurrentViewers,
                seconds,
                bufferSeconds,
                stallProbability,
                averageToPeak,
                downloadLead,
                burst,
                watchedShare,
                viewerLinks);
    }

    public Workload withBurst(@Nullable Burst other) {
        return new Workload(
                concurrentViewers,
                startupDelaySeconds,
                playbackBufferSeconds,
                stallProbability,
                averageToPeak,
                downloadLead,
                other,
                watchedShare,
                viewerLinks);
    }
}
