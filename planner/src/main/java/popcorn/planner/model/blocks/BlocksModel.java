package popcorn.planner.model.blocks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import popcorn.core.layout.Layout;
import popcorn.core.units.Durations;
import popcorn.plan.MachineType;
import popcorn.plan.Plan;
import popcorn.plan.QuerySharing;
import popcorn.plan.Segment;
import popcorn.planner.cost.Bill;
import popcorn.planner.model.CapacityModel;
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
public record BlocksModel(Spec spec) implements CapacityModel {
    @Override
    public Optional<Plan> optimise(double usable) {
        if (spec.predecessor() != null) {
            throw spec.libraryLocation()
                    .error(
                            "a release in blocks is packed whole each time, since its files share blocks. Leave out --from.");
        }
        return new MirrorSearch(spec, usable).solve().map(this::write);
    }

    @Override
    public InfeasibleException infeasible() {
        return new InfeasibleException(
                "%s: no machine on offer can hold this release and answer for its largest file within %s. Raise workload.startup_delay, or offer larger machines."
                        .formatted(
                                spec.delayLocation(),
                                Durations.format(spec.workload().startupDelaySeconds())));
    }

    @Override
    public boolean inPaper() {
        return false;
    }

    @Override
    public SequencedMap<String, QuerySharing> twoDomainChoices() {
        return new LinkedHashMap<>(Map.of("2 domains", new QuerySharing(2, 1, false)));
    }

    private Plan write(Provisioning provisioning) {
        var writer = new PlanWriter(spec, provisioning);
        CandidateSchedule schedule = provisioning.schedule();
        Layout layout = schedule.pyramids.getFirst().layout();
        List<Segment> segments = writer.segments(segment -> schedule.library.objectSeconds(), (segment, domain) -> {
            MachineType type = writer.pools(domain).getFirst().type();
            boolean disk = 8.0 * layout.sliceBytes() / type.readBps()
                    > ProcessorTime.ofBlocks(type, schedule.library.fit().objectsPerRequest(), 1, layout);
            return new Segment.Service(
                    spec.domains().get(domain).name(),
                    type.name(),
                    schedule.lanes,
                    (disk ? Limit.DISK : Limit.CPU).key());
        });
        return writer.plan(
                PlanningMethod.OPTIMAL,
                new Bill(spec, provisioning).asDeployed().total(),
                Warnings.of(spec, provisioning, among -> "The smallest size class holds only " + among + "."),
                segments,
                domain -> writer.domain(
                        domain, spec.domains().get(domain).excluded(), (pool, machine) -> Optional.empty()));
    }
}
