package popcorn.packager.video;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lays the runs of a picture and a sound track end to end. Where the clock restarts, or jumps in both tracks, both move by
 * the same amount, so that they stay together; a gap in one track alone is part of the film, and stays.
 */
final class Timeline {
    /** A track with nothing for longer has a gap. */
    static final double MAX_GAP_SECONDS = 1;

    /** A run may reach so far back into the one before, and still be on its clock. */
    private static final double MAX_OVERLAP_SECONDS = 0.5;

    private final Lane picture;
    private final Lane sound;
    private final boolean closesLoneGaps;

    /** From this packet of a track on, so many more seconds are added to its timestamps. */
    record Jump(long firstPacket, double seconds) {}

    private static final class Lane {
        final Deque<Packets.Run> left;
        final List<Jump> jumps = new ArrayList<>();
        final Map<Packets.Run, Double> offsets = new LinkedHashMap<>();
        Packets.@Nullable Run last;
        double offset;
        double end = Double.NEGATIVE_INFINITY;

        Lane(List<Packets.Run> runs) {
            left = new ArrayDeque<>(runs);
        }

        long nextPosition() {
            return left.isEmpty() ? Long.MAX_VALUE : left.getFirst().position();
        }

        void place(Packets.Run run, double newOffset) {
            if (newOffset != offset) {
                jumps.add(new Jump(run.firstPacket(), newOffset - offset));
            }
            offsets.put(run, newOffset);
            last = run;
            offset = newOffset;
            end = Math.max(end, run.end() + offset);
        }
    }

    /** {@code closesLoneGaps} if a gap where no other track plays is a fault, as in a broadcast, and not a still picture. */
    Timeline(List<Packets.Run> pictureRuns, List<Packets.Run> soundRuns, boolean closesLoneGaps) {
        picture = new Lane(pictureRuns);
        sound = new Lane(soundRuns);
        this.closesLoneGaps = closesLoneGaps;
        while (!picture.left.isEmpty() || !sound.left.isEmpty()) {
            Lane own = picture.nextPosition() < sound.nextPosition() ? picture : sound;
            Packets.Run run = own.left.removeFirst();
            own.place(run, offset(run, own, own == picture ? sound : picture));
        }
    }

    private double offset(Packets.Run run, Lane own, Lane other) {
        Packets.Run before = own.last;
        if (before == null) {
            return firstOffset(run, other);
        }
        if (isStray(run, before, own.left.peekFirst())) {
            return own.end - run.start();
        }
        if (other.last != null
                && run.start() + other.offset >= own.end - MAX_OVERLAP_SECONDS
                && run.start() + other.offset <= other.end + MAX_GAP_SECONDS) {
            return other.offset;
        }
        Packets.Run partner = other.left.peekFirst();
        if (other.last != null && partner != null && overlap(run, partner)) {
            return Math.max(own.end - run.start(), other.end - partner.start());
        }
        if (!closesLoneGaps && run.start() > before.end()) {
            return own.offset;
        }
        return own.end - run.start();
    }

    /** A track that begins late is on the other's clock, and one that begins far from it on a clock of its own. */
    private double firstOffset(Packets.Run run, Lane other) {
        Packets.Run beside = other.last;
        boolean apart = beside != null
                && closesLoneGaps
                && !overlap(run, beside)
                && other.left.stream().noneMatch(later -> overlap(run, later));
        return apart ? requireNonNull(beside).start() + other.offset - run.start() : other.offset;
    }

    /** A damaged timestamp makes a short run, after which the clock goes on as it was. */
    private static boolean isStray(Packets.Run run, Packets.Run before, Packets.@Nullable Run after) {
        return after != null
                && run.end() - run.start() < MAX_GAP_SECONDS
                && Math.abs(after.start() - before.end()) < MAX_GAP_SECONDS;
    }

    private static boolean overlap(Packets.Run one, Packets.Run other) {
        return one.start() <= other.end() + MAX_GAP_SECONDS && other.start() <= one.end() + MAX_GAP_SECONDS;
    }

    /** The jumps of a further track, each of whose runs moves as the picture does that is stored nearest to it on its clock. */
    List<Jump> follow(List<Packets.Run> runs) {
        var follower = new Lane(runs);
        for (Packets.Run run : runs) {
            follower.place(
                    run,
                    picture.offsets.entrySet().stream()
                            .filter(placed -> overlap(run, placed.getKey()))
                            .min(Comparator.comparingLong(
                                    placed -> Math.abs(placed.getKey().position() - run.position())))
                            .map(Map.Entry::getValue)
                            .orElse(follower.offset));
        }
        return follower.jumps;
    }

    /** Where a time on a clock that jumps only forwards comes to lie. */
    double place(double seconds) {
        return seconds
                + picture.offsets.entrySet().stream()
                        .filter(placed -> placed.getKey().start() <= seconds)
                        .reduce((earlier, later) -> later)
                        .map(Map.Entry::getValue)
                        .orElse(0.0);
    }

    List<Jump> pictureJumps() {
        return picture.jumps;
    }

    List<Jump> soundJumps() {
        return sound.jumps;
    }

    int jumps() {
        return Math.max(picture.jumps.size(), sound.jumps.size());
    }

    double endSeconds() {
        return Math.max(picture.end, sound.end);
    }
}
