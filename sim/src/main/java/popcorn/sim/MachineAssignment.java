package popcorn.sim;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.Durations;
import popcorn.core.protocol.Timeouts;
import popcorn.core.schedule.Timetable;
import popcorn.plan.Domain;
import popcorn.plan.Machine;
import popcorn.plan.MachineType;
import popcorn.plan.Plan;

/**
 * A machine's place in a lane. It has no type if the plan does not list it.
 *
 * @param slices numbered as in the plan
 * @param heirs the standby of each slice; empty without a spare
 */
record MachineAssignment(
        int domain,
        @Nullable String id,
        @Nullable MachineType type,
        BitSet slices,
        Map<Integer, String> heirs,
        boolean keepsReplies,
        double death) {
    static List<MachineAssignment> allIn(Plan plan, int lane, List<Scenario.Fault> faults) {
        var assignments = new ArrayList<MachineAssignment>();
        for (int number : IntStream.range(0, plan.scheme().domains()).toArray()) {
            Domain domain = plan.domains().get(number);
            Map<String, MachineType> types =
                    domain.machines().stream().collect(Collectors.toMap(Machine::id, domain::typeOf));
            List<List<String>> standby = domain.standby();
            var held = new LinkedHashMap<Optional<String>, BitSet>();
            for (int slice = 0; slice < domain.placement().size(); slice++) {
                List<String> holders = domain.placement().get(slice);
                held.computeIfAbsent(
                                lane < holders.size() ? Optional.of(holders.get(lane)) : Optional.empty(),
                                id -> new BitSet())
                        .set(slice);
                if (standby != null) {
                    held.computeIfAbsent(Optional.of(standby.get(slice).get(lane)), id -> new BitSet());
                }
            }
            held.forEach((id, slices) -> {
                MachineType type = id.map(types::get).orElse(null);
                assignments.add(new MachineAssignment(
                        number,
                        id.orElse(null),
                        type,
                        slices,
                        standby == null
                                ? Map.of()
                                : slices.stream()
                                        .boxed()
                                        .collect(Collectors.toMap(
                                                slice -> slice,
                                                slice -> standby.get(slice).get(lane))),
                        domain.fileServers().isEmpty(),
                        type == null ? Double.NEGATIVE_INFINITY : deathOf(id.orElseThrow(), faults)));
            });
        }
        return assignments;
    }

    static double deathOf(String machine, List<Scenario.Fault> faults) {
        return faults.stream()
                .filter(fault -> fault.dies() && fault.machine().equals(machine))
                .mapToDouble(Scenario.Fault::atSeconds)
                .min()
                .orElse(Double.POSITIVE_INFINITY);
    }

    /** From when one of its slices of a collection has no living holder. A spare covers a death, but not a machine that was never there. */
    double unservedFrom(Stage stage, List<MachineAssignment> lane) {
        if (death == Double.POSITIVE_INFINITY || stage.own(slices).isEmpty()) {
            return Double.POSITIVE_INFINITY;
        }
        if (type == null || heirs.isEmpty()) {
            return death;
        }
        Set<String> named = stage.own(slices).stream()
                .mapToObj(slice -> heirs.get(stage.firstSlice() + slice))
                .collect(Collectors.toSet());
        return Math.max(
                death,
                lane.stream()
                        .filter(assignment -> assignment.id != null && named.contains(assignment.id))
                        .mapToDouble(MachineAssignment::death)
                        .min()
                        .orElse(death));
    }

    /** What is to blame when its slices of a collection have no living holder. */
    DelayCause absence() {
        return new DelayCause(DelayCause.Resource.MACHINE, id, null);
    }

    /** Among its own slices, in seconds. */
    double longestCycle(List<Lane> collections) {
        double longest = 0;
        for (Lane lane : collections) {
            BitSet own = lane.stage.own(slices);
            for (Timetable.Cycle segment : lane.stage.timetable().segments()) {
                int next = own.nextSetBit(segment.firstSlice());
                if (next >= 0 && next < segment.firstSlice() + segment.slices()) {
                    longest = Math.max(longest, segment.cycleSeconds());
                }
            }
        }
        return longest;
    }

    private boolean outlives(MachineAssignment other) {
        return other.death < death && other.type != null;
    }

    /** Whether it takes over any slice from a machine that dies. */
    boolean inherits(List<MachineAssignment> lane) {
        return lane.stream().anyMatch(lost -> outlives(lost) && lost.heirs.containsValue(id));
    }

    /** Replies die with their machine, so a slice is needed again by all who had yet to fetch it, or to be answered. */
    Map<Integer, Takeover> inherited(List<MachineAssignment> all, Lane lane) {
        Stage stage = lane.stage;
        Timetable timetable = stage.timetable();
        var inherited = new HashMap<Integer, Takeover>();
        for (MachineAssignment lost : all) {
            if (outlives(lost)) {
                double noticed = lost.noticedAt(stage);
                stage.own(lost.slices).stream()
                        .filter(slice -> Objects.equals(id, lost.heirs.get(stage.firstSlice() + slice)))
                        .forEach(slice -> {
                            double unansweredFor = Math.max(
                                    timetable.requestedAt(slice),
                                    timetable
                                            .segments()
                                            .get(timetable.segmentOf(slice))
                                            .cycleSeconds());
                            inherited.put(
                                    slice, new Takeover(lane.countBy(lost.death - unansweredFor), lost.death, noticed));
                        });
            }
        }
        return inherited;
    }

    /** When all viewers of a collection have turned to the heirs. Each notices at its next request or heartbeat. */
    double noticedAt(Stage stage) {
        BitSet own = stage.own(slices);
        int gap = 0;
        for (int slice = own.nextSetBit(0), before = 0; slice >= 0; before = slice, slice = own.nextSetBit(slice + 1)) {
            gap = Math.max(gap, slice - before);
        }
        return death
                + Math.min(stage.timetable().requestedAt(gap), Durations.seconds(Timeouts.heartbeat(stage.timetable())))
                + Durations.seconds(Timeouts.FAILOVER);
    }
}
