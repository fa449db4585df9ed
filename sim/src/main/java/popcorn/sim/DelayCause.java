package popcorn.sim;

import org.jspecify.annotations.Nullable;
import popcorn.plan.Verdict;

/** Whom a delay is owed to. */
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

    Verdict.Cause explain(long viewers) {
        String finding = switch (resource) {
            case SERVING ->
                "%s has too few cores to take viewers in and send their replies. Use larger chunks, or faster machines"
                        .formatted(machine);
            case COMPUTING ->
                "%s computes too slowly for segment %d. Plan for more viewers, or on faster machines"
                        .formatted(machine, segment);
            case DISK ->
                "%s reads too slowly for segment %d. Give it fewer slices or a faster disk, or allow a longer startup delay"
                        .formatted(machine, segment);
            case CYCLE ->
                "the cycle of segment %d leaves %s no time before its chunks are due. Shorten the cycle"
                        .formatted(segment, machine);
            case EGRESS ->
                "%s cannot send replies as fast as they are asked for. Add machines, or raise its network cap"
                        .formatted(machine);
            case STORAGE ->
                "%s has no room for its slices and waiting replies. Add machines or storage".formatted(machine);
            case MACHINE ->
                "%s is down or not in the plan, and every viewer needs segment %d from it. Restore it, or plan again"
                        .formatted(machine == null ? "a machine" : machine, segment);
            case MEMORY -> "the machines have no memory for more viewers' queries. Plan for more viewers";
            case ADMISSION -> "more viewers came than the plan admits. Plan for more viewers, or for a burst";
            case KEYSERVER -> "the key servers cannot keep up. Add key servers";
            case LINK ->
                "viewers' own links are too slow or unsteady. Lower the bitrate, or lengthen the playback buffer";
        };
        return new Verdict.Cause(resource.inVerdict, machine, segment, viewers, finding + ".");
    }
}
