package popcorn.planner.model.blocks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import popcorn.base.units.Durations;
import popcorn.core.layout.Layout;
import popcorn.plan.Cost;
import popcorn.plan.Library;
import popcorn.plan.MachineType;
import popcorn.plan.Plan;
import popcorn.plan.QuerySharing;
import popcorn.plan.Segment;
import popcorn.planner.catalog.Catalog;
import popcorn.planner.catalog.Ladder;
import popcorn.planner.catalog.SizingRules;
import popcorn.planner.compute.Memo;
import popcorn.planner.cost.Bill;
import popcorn.planner.cost.Replies;
import popcorn.planner.model.CapacityModel;
import popcorn.planner.model.Draft;
import popcorn.planner.model.PlanWriter;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.model.Warnings;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.InfeasibleException;
import popcorn.planner.provision.Limit;
import popcorn.planner.provision.ProcessorTime;
import popcorn.planner.provision.Provisioning;
import popcorn.planner.spec.Spec;

/** Files in blocks: each mirror holds the whole release, and more requests take more mirrors. */
public record BlocksModel(Memo<Release, Library> releases) implements CapacityModel {
    /** All that a release in blocks depends on. */
    public record Release(Catalog catalog, SizingRules rules, Ladder ladder, int blockBytes) {}

    /** The files themselves, with no padding. */
    @Override
    public Replies leastReplies(Spec spec) {
        double bytes = spec.catalog().totalSeconds() * spec.bitrate().bytesPerSecond();
        double perRequest =
                bytes / spec.catalog().films().size() * spec.scheme().replyShare();
        return new Replies(Replies.monthly(spec, spec.requestsPerSecond() * perRequest), bytes);
    }

    @Override
    public Cost bill(Spec spec, Provisioning provisioning) {
        return new Bill(spec, provisioning).asDeployed().total();
    }

    @Override
    public Optional<Provisioning> provision(Spec spec, double usable) {
        if (spec.predecessor() != null) {
            throw spec.libraryLocation()
                    .error(
                            "a release in blocks is packed whole each time, since its files share blocks. Leave out --from.");
        }
        return new MirrorSearch(
                        spec,
                        usable,
                        bytes -> releases.get(
                                new Release(spec.catalog(), spec.rules(), spec.ladder(), bytes),
                                key -> spec.sizer().blocks(bytes)))
                .solve();
    }

    @Override
    public InfeasibleException infeasible(Spec spec) {
        return new InfeasibleException(
                "%s: no machine on offer can hold this release and answer for its largest file within %s. Raise workload.startup_delay, or offer larger machines."
                        .formatted(
                                spec.delayLocation(),
                                Durations.format(spec.workload().startupDelaySeconds())));
    }

    @Override
    public boolean inPaper(Spec spec) {
        return false;
    }

    @Override
    public SequencedMap<String, QuerySharing> twoDomainChoices() {
        return new LinkedHashMap<>(Map.of("2 domains", new QuerySharing(2, 1, false)));
    }

    @Override
    public Plan write(Draft draft) {
        Spec spec = draft.spec();
        Provisioning provisioning = draft.provisioning();
        var writer = new PlanWriter(spec, provisioning, draft.availability());
        CandidateSchedule schedule = provisioning.schedule();
        Layout layout = schedule.pyramids.getFirst().layout();
        List<Segment> segments =
                writer.segments(segment -> schedule.library.extent().objectSeconds(), (segment, domain) -> {
                    MachineType type = writer.pools(domain).getFirst().type();
                    boolean disk = 8.0 * layout.sliceBytes() / type.readBps()
                            > ProcessorTime.expected(type)
                                    .ofBlocks(schedule.library.fit().objectsPerRequest(), 1, layout);
                    return new Segment.Service(
                            spec.domains().get(domain).name(),
                            type.name(),
                            schedule.lanes,
                            (disk ? Limit.DISK : Limit.CPU).key());
                });
        return writer.plan(
                PlanningMethod.OPTIMAL,
                draft.cost(),
                Warnings.of(spec, provisioning, among -> "The smallest size class holds only " + among + "."),
                segments,
                domain -> writer.domain(
                        domain, spec.domains().get(domain).excluded(), (pool, machine) -> Optional.empty()));
    }
}
