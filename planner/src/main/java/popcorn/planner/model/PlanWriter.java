package popcorn.planner.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.core.schedule.Timetable;
import popcorn.plan.Availability;
import popcorn.plan.Cost;
import popcorn.plan.Domain;
import popcorn.plan.KeyServerFleet;
import popcorn.plan.Machine;
import popcorn.plan.MachineType;
import popcorn.plan.PageHost;
import popcorn.plan.Plan;
import popcorn.plan.Segment;
import popcorn.planner.market.Market;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.KeyServers;
import popcorn.planner.provision.Pool;
import popcorn.planner.provision.Provisioning;
import popcorn.planner.provision.Pyramid;
import popcorn.planner.spec.Spec;

/** Spells a provisioning out as a plan: every machine by name, and every slice's place. */
public record PlanWriter(Spec spec, Provisioning provisioning, Availability availability) {

    public List<Pool> pools(int domain) {
        return provisioning.fleets().get(domain).pools();
    }

    public Plan plan(
            PlanningMethod method,
            Cost cost,
            List<String> warnings,
            List<Segment> segments,
            IntFunction<Domain> domain) {
        List<Domain> domains =
                IntStream.range(0, spec.domains().size()).mapToObj(domain).toList();
        return new Plan(
                Plan.FORMAT_VERSION,
                method.key(),
                provisioning.schedule().workload,
                spec.scheme(),
                spec.scheme().guarantee(),
                provisioning.schedule().lanes,
                segments,
                cost,
                availability,
                null,
                Stream.of(
                                warnings.stream(),
                                Caveats.of(domains, keyServers(domains), cost).stream(),
                                spec
                                        .web()
                                        .filter(PageHost.KeyServer.class::isInstance)
                                        .map(PageHost::sentence)
                                        .stream())
                        .flatMap(each -> each)
                        .toList(),
                null,
                List.of(),
                null,
                spec.web().orElse(null),
                keyServers(domains),
                domains,
                provisioning.schedule().library,
                null);
    }

    private KeyServerFleet keyServers(List<Domain> domains) {
        KeyServers keys = provisioning.keyServers();
        MachineType hostType = keys.host();
        if (hostType == null) {
            return new KeyServerFleet(
                    spec.keyserver().site().renting(List.of(keys.type())),
                    keys.fetchSeconds(),
                    List.of(keys.type()),
                    numbered("keyserver-", keys.type(), keys.machines()));
        }
        Domain hosts = domains.get(spec.sourcing().keyHosts().orElseThrow());
        var machines = new ArrayList<Machine>();
        hosts.machines().stream()
                .filter(machine -> machine.type().equals(hostType.name()))
                .limit(keys.machines())
                .forEachOrdered(host -> machines.add(new Machine(
                        "keyserver-" + (machines.size() + 1), keys.type().name(), null, host.id())));
        return new KeyServerFleet(hosts.site(), keys.fetchSeconds(), List.of(keys.type()), machines);
    }

    public List<Segment> segments(IntToDoubleFunction seconds, BiFunction<Integer, Integer, Segment.Service> service) {
        CandidateSchedule schedule = provisioning.schedule();
        return Arrays.stream(schedule.inPlanOrder())
                .mapToObj(segment -> {
                    Timetable.Cycle cycle = schedule.cycle(segment);
                    Pyramid pyramid = schedule.pyramid(segment);
                    return new Segment(
                            schedule.pyramids.size() == 1 ? null : pyramid.collection(),
                            schedule.library.firstSliceOf(pyramid.collection()) + cycle.firstSlice(),
                            cycle.slices(),
                            seconds.applyAsDouble(segment),
                            cycle.cycleSeconds(),
                            pyramid.arrivalsPerSecond() * cycle.cycleSeconds(),
                            cycle.batchMax(),
                            IntStream.range(0, spec.domains().size())
                                    .mapToObj(domain -> service.apply(segment, domain))
                                    .toList());
                })
                .toList();
    }

    public Domain domain(
            int index, List<Domain.Alternative> alternatives, BiFunction<Pool, Integer, Optional<Machine.Load>> load) {
        Market market = spec.domains().get(index);
        var machines = new ArrayList<Machine>();
        List<List<String>> placement = emptyPlacement();
        List<List<String>> standby = pools(index).getFirst().hasStandby() ? emptyPlacement() : null;
        int[] planSlices = provisioning.schedule().planSlices();
        List<String> known = pools(index).stream()
                .flatMap(pool -> pool.knownIds().stream())
                .flatMap(List::stream)
                .toList();
        Iterator<String> fresh = Stream.iterate(1, number -> number + 1)
                .map(number -> market.name() + "-" + number)
                .filter(id -> !known.contains(id))
                .iterator();
        for (int lane = 0; lane < provisioning.schedule().lanes; lane++) {
            for (Pool pool : pools(index)) {
                var ids = new ArrayList<>(
                        pool.knownIds().isEmpty()
                                ? List.<String>of()
                                : pool.knownIds().get(lane));
                for (int machine = 0; machine < pool.machines(); machine++) {
                    if (machine == ids.size()) {
                        ids.add(fresh.next());
                    }
                    machines.add(new Machine(
                            ids.get(machine),
                            pool.type().name(),
                            load.apply(pool, machine).orElse(null),
                            null));
                }
                for (int slice = pool.firstSlice(); slice < pool.endSlice(); slice++) {
                    placement.get(planSlices[slice]).add(ids.get(pool.machineOf(slice)));
                    if (standby != null) {
                        standby.get(planSlices[slice]).add(ids.get(pool.standbyOf(slice)));
                    }
                }
            }
        }
        // In order of number, since an operator's own hosts are given out in this order.
        machines.sort(Comparator.<Machine>comparingInt(machine -> machine.id().length())
                .thenComparing(Machine::id));
        Pool files = provisioning.fleets().get(index).fileServers();
        List<MachineType> types = Stream.concat(pools(index).stream(), Stream.ofNullable(files))
                .map(Pool::type)
                .distinct()
                .toList();
        return new Domain(
                market.name(),
                market.site().renting(types),
                alternatives,
                types,
                machines,
                files == null ? List.of() : numbered(market.name() + "-file", files.type(), files.machines()),
                placement,
                standby);
    }

    private List<List<String>> emptyPlacement() {
        return Stream.<List<String>>generate(() -> new ArrayList<>(provisioning.schedule().lanes))
                .limit(provisioning.schedule().slices())
                .toList();
    }

    private static List<Machine> numbered(String prefix, MachineType type, int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> new Machine(prefix + number, type.name(), null, null))
                .toList();
    }
}
