package popcorn.core.schedule;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.Formats;
import popcorn.core.layout.Layout;

/**
 * When each chunk of a collection is delivered and played, and how often each slice may be read.
 *
 * @param chunkSeconds how long a chunk plays
 * @param downloadLead how much faster than playback an object is delivered, as a share; null for none
 */
public record Timetable(
        double chunkSeconds,
        double startupDelaySeconds,
        double playbackBufferSeconds,
        List<Cycle> segments,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double downloadLead) {
    public static final double MAX_LEAD = 4;

    public Timetable(
            double chunkSeconds, double startupDelaySeconds, double playbackBufferSeconds, List<Cycle> segments) {
        this(chunkSeconds, startupDelaySeconds, playbackBufferSeconds, segments, null);
    }

    /**
     * A segment's cycle.
     *
     * @param batchMax viewers to admit within one cycle; null to admit all
     */
    public record Cycle(
            int firstSlice,
            int slices,
            double cycleSeconds,
            @Nullable Integer batchMax) {}

    /** How far into playback the slice's chunk begins. */
    public double playsAt(int slice) {
        return slice * chunkSeconds;
    }

    /** The rate of delivery over that of playback. */
    public double speed() {
        return downloadLead == null ? 1 : 1 + downloadLead;
    }

    /** How long after its start a download asks for the slice. */
    public double requestedAt(int slice) {
        return playsAt(slice) / speed();
    }

    /** How long an object takes to deliver. */
    public double downloadSeconds(Layout layout) {
        return requestedAt(layout.slices());
    }

    /** The highest rate of arrivals that admission lets through for long; infinite if it admits all. */
    public double admittedPerSecond() {
        return segments.stream()
                .mapToDouble(segment -> segment.batchMax() == null
                        ? Double.POSITIVE_INFINITY
                        : segment.batchMax() / segment.cycleSeconds())
                .min()
                .orElseThrow();
    }

    public Timetable withSegments(List<Cycle> others) {
        return new Timetable(chunkSeconds, startupDelaySeconds, playbackBufferSeconds, others, downloadLead);
    }

    public int segmentOf(int slice) {
        int segment = 0;
        for (int step = Integer.highestOneBit(segments.size()); step > 0; step /= 2) {
            int next = segment + step;
            segment = next < segments.size() && segments.get(next).firstSlice() <= slice ? next : segment;
        }
        return segment;
    }

    /** Throws {@link IllegalArgumentException} unless the segments cover so many slices and every time is sound. */
    public void check(int slices) {
        if (!(chunkSeconds > 0 && playbackBufferSeconds >= 0 && startupDelaySeconds > playbackBufferSeconds)
                || !Double.isFinite(chunkSeconds + startupDelaySeconds)) {
            throw new IllegalArgumentException(
                    "the startup delay must exceed the playback buffer, which cannot be negative");
        }
        if (!(speed() >= 1 && speed() <= 1 + MAX_LEAD)) {
            throw new IllegalArgumentException("download_lead must be from 0 to " + Formats.rounded(MAX_LEAD));
        }
        long next = 0;
        for (Cycle segment : segments) {
            Integer batchMax = segment.batchMax();
            if (segment.firstSlice() != next || segment.slices() < 0) {
                throw new IllegalArgumentException("the segments leave a gap or overlap at slice " + next);
            }
            if (!(segment.cycleSeconds() >= 1e-3 && segment.cycleSeconds() < 1e9)
                    || (batchMax != null && batchMax < 1)) {
                throw new IllegalArgumentException(
                        "the segment at slice %d needs a positive cycle_seconds and batch_max".formatted(next));
            }
            next += segment.slices();
        }
        if (next != slices) {
            throw new IllegalArgumentException("the segments cover %d slices of %d".formatted(next, slices));
        }
    }
}
