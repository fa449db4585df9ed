package popcorn.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.io.InputFiles;
import popcorn.base.io.Json;
import popcorn.core.layout.Layout;
import popcorn.core.layout.SliceShape;
import popcorn.core.manifest.DomainPlacement;
import popcorn.core.manifest.Peering;
import popcorn.core.schedule.Timetable;
import popcorn.core.scheme.DeliveryScheme;

/**
 * The content of plan.json; docs/reference/formats.md describes each key.
 *
 * @param lanes how many whole copies of a domain's machines share the viewers between them
 * @param availability null in a plan from before it was stated
 * @param simulation the verdict when the plan was made; null in a quick estimate
 * @param recovery what the loss of a machine costs, for each domain that has a spare
 * @param web null if viewers use only the program
 * @param sources null unless it was made from a folder, whose files were hashed
 */
public record Plan(
        int formatVersion,
        String method,
        Workload workload,
        QuerySharing scheme,
        String guarantee,
        int lanes,
        List<Segment> segments,
        Cost cost,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Availability availability,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Outlook outlook,
        List<String> warnings,
        @Nullable Verdict simulation,
        List<Recovery> recovery,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Tradeoffs tradeoffs,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable PageHost web,
        KeyServerFleet keyserver,
        List<Domain> domains,
        Library library,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Sources sources) {
    public static final int FORMAT_VERSION = 3;

    /** Reads a plan and checks that its parts agree. Slices that no listed machine holds are left to the caller. */
    public static Plan read(Path file) {
        Plan plan = Json.read(
                FormatOnePlan.upgraded(InputFiles.read(file, Json.MAX_BYTES)),
                file.toString(),
                Plan.class,
                "plan",
                FORMAT_VERSION);
        try {
            PlanRules.check(plan);
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    "%s: %s. Make the plan again with 'planner plan'.".formatted(file, e.getMessage()), e);
        }
        return plan;
    }

    /**
     * The simulated death of a domain's busiest machine at the planned load.
     *
     * @param viewers those who were watching then, or began soon after; null in a plan from the first release
     */
    public record Recovery(
            String domain,
            String machine,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Long viewers,

            long stalledViewers,
            double longestStallSeconds) {}

    public Plan withTradeoffs(Tradeoffs found) {
        return with(segments, simulation, recovery, found, outlook);
    }

    public Plan withOutlook(Outlook found) {
        return with(segments, simulation, recovery, tradeoffs, found);
    }

    /** This plan, which has not been simulated, with a first warning that says so. */
    public Plan asEstimate() {
        String label =
                "This is an estimate: it has not been simulated. Plan without --quick before you order or deploy.";
        return warning(Stream.concat(Stream.of(label), warnings.stream()).toList());
    }

    public Plan withWarnings(List<String> further) {
        return warning(Stream.concat(warnings.stream(), further.stream()).toList());
    }

    private Plan warning(List<String> all) {
        return new Plan(
                formatVersion,
                method,
                workload,
                scheme,
                guarantee,
                lanes,
                segments,
                cost,
                availability,
                outlook,
                all,
                simulation,
                recovery,
                tradeoffs,
                web,
                keyserver,
                domains,
                library,
                sources);
    }

    public Plan withSources(Sources hashed) {
        return new Plan(
                formatVersion,
                method,
                workload,
                scheme,
                guarantee,
                lanes,
                segments,
                cost,
                availability,
                outlook,
                warnings,
                simulation,
                recovery,
                tradeoffs,
                web,
                keyserver,
                domains,
                library,
                hashed);
    }

    public Sources knownSources() {
        return sources == null ? Sources.NONE : sources;
    }

    public Plan withSimulation(Verdict verdict) {
        return with(segments, verdict, recovery);
    }

    public Plan with(List<Segment> newSegments, @Nullable Verdict verdict, List<Recovery> newRecovery) {
        return with(newSegments, verdict, newRecovery, tradeoffs, outlook);
    }

    private Plan with(
            List<Segment> newSegments,
            @Nullable Verdict verdict,
            List<Recovery> newRecovery,
            @Nullable Tradeoffs newTradeoffs,
            @Nullable Outlook newOutlook) {
        return new Plan(
                formatVersion,
                method,
                workload,
                scheme,
                guarantee,
                lanes,
                newSegments,
                cost,
                availability,
                newOutlook,
                warnings,
                verdict,
                newRecovery,
                newTradeoffs,
                web,
                keyserver,
                domains,
                library,
                sources);
    }

    /** The domain whose machines the key servers run on, if they have none of their own. */
    public Optional<Domain> keyHosts() {
        return domains.stream()
                .filter(domain -> keyserver.machines().stream()
                        .anyMatch(keys -> domain.machines().stream()
                                .anyMatch(machine -> machine.id().equals(keys.host()))))
                .findFirst();
    }

    /** How an operator's machines fail, as the plan states it or else by assumption. */
    public Reliability reliabilityOf(String operator) {
        return Stream.ofNullable(availability)
                .flatMap(stated -> stated.parts().stream())
                .filter(part -> part.name().equals(operator))
                .map(Availability.Part::reliability)
                .findFirst()
                .orElse(Reliability.ASSUMED);
    }

    public int machineCount() {
        return (keyHosts().isPresent() ? 0 : keyserver.machines().size())
                + domains.stream()
                        .mapToInt(domain ->
                                domain.machines().size() + domain.fileServers().size())
                        .sum();
    }

    public DeliveryScheme delivery() {
        return scheme.delivery(library.kind());
    }

    public Layout layout(int collection) {
        return scheme.layout(library.collections().get(collection));
    }

    public List<Layout> layouts() {
        return library.collections().stream().map(scheme::layout).toList();
    }

    public SliceShape shape(int collection) {
        return delivery().shapeOf(layout(collection));
    }

    /** The size of one copy of the library. */
    public long storedBytes() {
        return layouts().stream()
                .map(delivery()::shapeOf)
                .mapToLong(SliceShape::storedBytes)
                .sum();
    }

    public List<Segment> segmentsOf(int collection) {
        return segments.stream()
                .filter(segment -> segment.inCollection() == collection)
                .toList();
    }

    /** A collection's part of each domain's placement. */
    public List<DomainPlacement> placementOf(int collection) {
        int from = library.firstSliceOf(collection);
        int to = library.firstSliceOf(collection + 1);
        return domains.stream()
                .map(domain -> {
                    List<List<String>> standby = domain.standby();
                    return new DomainPlacement(
                            domain.name(),
                            domain.placement().subList(from, to),
                            standby == null ? null : standby.subList(from, to));
                })
                .toList();
    }

    /** A collection's timetable, in which its slices count from 0. */
    public Timetable timetable(int collection) {
        int first = library.firstSliceOf(collection);
        return workload.timetable(
                library.collections().get(collection).chunkSeconds(),
                segmentsOf(collection).stream()
                        .map(s ->
                                new Timetable.Cycle(s.firstSlice() - first, s.slices(), s.cycleSeconds(), s.batchMax()))
                        .toList());
    }

    public Optional<Peering> peering() {
        return scheme.peerFleet().map(PeerFleet::peering);
    }
}
