package popcorn.sim;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import popcorn.base.units.BitRate;
import popcorn.plan.Library;
import popcorn.plan.Plan;
import popcorn.plan.Verdict;

/**
 * Whom a delay is owed to.
 *
 * @param segment its place among all the plan's segments, from 1
 */
record DelayCause(
        Resource resource,
        @Nullable String machine,
        @Nullable Integer segment) {
    enum Resource {
        /** The cores, in a segment's passes. */
        COMPUTING("cpu"),
        /** The cores, in taking viewers in and sending their replies. */
        SERVING("cpu"),
        DISK("disk"),
        CYCLE("cycle"),
        EGRESS("egress"),
        STORAGE("storage"),
        MEMORY("memory"),
        MACHINE("machine"),
        ADMISSION("admission"),
        KEYSERVER("keyserver"),
        LINK("link");

        private final String inVerdict;

        Resource(String inVerdict) {
            this.inVerdict = inVerdict;
        }
    }

    static DelayCause on(Resource resource) {
        return new DelayCause(resource, null, null);
    }

    Verdict.Cause explain(Plan plan, long viewers) {
        String finding = switch (resource) {
            case SERVING ->
                "%s has too few cores to take viewers in and send their replies. Use larger chunks, or faster machines"
                        .formatted(machine);
            case COMPUTING ->
                "%s computes too slowly for %s. Plan for more viewers, or on faster machines"
                        .formatted(machine, segmentIn(plan));
            case DISK ->
                "%s reads too slowly for %s. Give it fewer slices or a faster disk, or allow a longer startup delay"
                        .formatted(machine, segmentIn(plan));
            case CYCLE ->
                "the cycle of %s leaves %s no time before its chunks are due. Shorten the cycle"
                        .formatted(segmentIn(plan), machine);
            case EGRESS ->
                "%s cannot send replies as fast as they are asked for. Add machines, or raise its network cap"
                        .formatted(machine);
            case STORAGE ->
                "%s has no room for its slices and waiting replies. Add machines or storage".formatted(machine);
            case MACHINE ->
                "%s is down or not in the plan, and no spare took over its slices. Restore it, or plan spares with workload.availability"
                        .formatted(machine == null ? "a machine" : machine);
            case MEMORY -> "the machines have no memory for more viewers' queries. Plan for more viewers";
            case ADMISSION -> "more viewers came than the plan admits. Plan for more viewers, or for a burst";
            case KEYSERVER -> "the key servers cannot keep up. Add key servers";
            case LINK ->
                "viewers' own links are too slow or unsteady. Lower the bitrate, or lengthen the playback buffer";
        };
        return new Verdict.Cause(resource.inVerdict, machine, segment, viewers, finding + ".");
    }

    /** As the plan's report counts them, which is from 1 in each collection. */
    private String segmentIn(Plan plan) {
        Library library = plan.library();
        if (library.collections().size() == 1) {
            return "segment " + segment;
        }
        int index = requireNonNull(segment) - 1;
        int collection = plan.segments().get(index).inCollection();
        return "segment %d of class %d at %s"
                .formatted(
                        plan.segmentsOf(collection).indexOf(plan.segments().get(index)) + 1,
                        library.idOf(collection).lengthClass() + 1,
                        new BitRate(library.collections().get(collection).bitrateBps()));
    }
}
