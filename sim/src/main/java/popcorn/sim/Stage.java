package popcorn.sim;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import popcorn.core.layout.Layout;
import popcorn.core.layout.SliceShape;
import popcorn.core.schedule.Timetable;
import popcorn.plan.Plan;
import popcorn.plan.PlannedCollection;

/**
 * One collection, as a run follows it.
 *
 * @param planned says what a pass costs a disk
 * @param firstSlice with {@code firstSegment}, where its own begin among the plan's
 */
record Stage(
        int collection,
        Timetable timetable,
        SliceShape shape,
        PlannedCollection planned,
        int firstSlice,
        int firstSegment) {
    static List<Stage> allIn(Plan plan, boolean cohorts) {
        var stages = new ArrayList<Stage>();
        int firstSegment = 0;
        for (PlannedCollection collection : plan.library().collections()) {
            int number = stages.size();
            Timetable planned = plan.timetable(number);
            stages.add(new Stage(
                    number,
                    cohorts ? inCohorts(planned) : planned,
                    plan.shape(number),
                    collection,
                    plan.library().firstSliceOf(number),
                    firstSegment));
            firstSegment += planned.segments().size();
        }
        return stages;
    }

    private static Timetable inCohorts(Timetable planned) {
        Timetable.Cycle first = planned.segments().getFirst();
        return planned.withSegments(planned.segments().stream()
                .map(segment -> new Timetable.Cycle(
                        segment.firstSlice(), segment.slices(), first.cycleSeconds(), first.batchMax()))
                .toList());
    }

    Layout layout() {
        return shape.layout();
    }

    double objectSeconds() {
        return timetable.playsAt(layout().slices());
    }

    double downloadSeconds() {
        return timetable.downloadSeconds(layout());
    }

    /** From a viewer's arrival to the end of playback. */
    double viewingSeconds() {
        return timetable.startupDelaySeconds() + objectSeconds();
    }

    /** The place of a slice's segment among the plan's. */
    int segmentOf(int slice) {
        return firstSegment + timetable.segmentOf(slice);
    }

    /** Those of the plan's slices that are this collection's, counted from 0. */
    BitSet own(BitSet slices) {
        return slices.get(firstSlice, firstSlice + layout().slices());
    }
}
