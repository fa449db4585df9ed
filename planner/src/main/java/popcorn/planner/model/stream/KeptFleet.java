package popcorn.planner.model.stream;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.core.BadInputException;
import popcorn.plan.Domain;
import popcorn.plan.Library;
import popcorn.plan.Machine;
import popcorn.plan.MachineType;
import popcorn.plan.Plan;
import popcorn.planner.market.Market;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.Headroom;
import popcorn.planner.provision.KeyServers;
import popcorn.planner.provision.LeastFirst;
import popcorn.planner.provision.Pool;
import popcorn.planner.provision.Provisioning;
import popcorn.planner.provision.Reserve;
import popcorn.planner.provision.Search;
import popcorn.planner.spec.Spec;

/**
 * An earlier plan's cycles and machines, under the library that follows it. Where they no longer suffice, machines are
 * added, and slices move only to those.
 */
final class KeptFleet {
    private final Spec spec;
    private final Plan before;

    /** For the library as it is, and with the room that the spec leaves for growth. */
    private final CandidateSchedule present;

    private final CandidateSchedule grown;
    private final int[] planSlices;

    KeptFleet(Spec spec, Plan before, Library library, double usable) {
        this.spec = spec;
        this.before = before;
        present = Headroom.limit(new CandidateSchedule(
                library,
                spec.scheme(),
                spec.workloadOn(library),
                IntStream.range(0, library.collections().size())
                        .mapToObj(collection -> before.timetable(collection).segments())
                        .toList(),
                before.lanes(),
                usable,
                Reserve.forThisUpdate(library)));
        grown = present.withReserve(Reserve.of(library));
        planSlices = present.planSlices();
    }

    /** Nothing if no number of such machines would do under these cycles. */
    Optional<Provisioning> solve() {
        var fleets = new ArrayList<Provisioning.Fleet>();
        for (Market market : spec.domains()) {
            Domain domain = before.domains().get(fleets.size());
            if (!domain.name().equals(market.name())
                    || !domain.fileServers().isEmpty()
                    || domain.firstUnservedSlice(before.lanes()).isPresent()) {
                throw cannotKeep("domain %s is not as the earlier plan had it".formatted(market.name()));
            }
            List<Pool> pools = poolsOf(domain, market);
            List<Pool> enough = pools.stream()
                    .flatMap(pool -> sufficient(pool, market.terms().spareMachine()).stream())
                    .toList();
            if (enough.size() < pools.size()) {
                return Optional.empty();
            }
            fleets.add(new Provisioning.Fleet(enough, null));
        }
        // Their number decides where a subscriber is counted, so it never falls.
        List<Machine> keyServers = before.keyserver().machines();
        Market keys = before.keyHosts().isPresent()
                ? spec.keyserver()
                : spec.keyserver()
                        .withTypes(List.of(
                                offered(spec.keyserver(), keyServers.getFirst().type())));
        return KeyServers.atLeast(present, keys, keyServers.size())
                .map(servers -> new Provisioning(present, fleets, servers));
    }

    private MachineType offered(Market market, String type) {
        return market.types().stream()
                .filter(each -> each.name().equals(type))
                .findFirst()
                .orElseThrow(() -> cannotKeep("%s is no longer offered %s".formatted(market.name(), type)));
    }

    private BadInputException cannotKeep(String why) {
        return spec.libraryLocation().error(why + ". Add --rebalance to choose the machines afresh.");
    }

    /** A pool is a run of segments on one type. */
    private List<Pool> poolsOf(Domain domain, Market market) {
        Map<String, String> typeOf = domain.machines().stream().collect(Collectors.toMap(Machine::id, Machine::type));
        IntFunction<String> typeAt = slice -> requireNonNull(
                typeOf.get(domain.placement().get(planSlices[slice]).getFirst()));
        var pools = new ArrayList<Pool>();
        for (int first = 0; first < planSlices.length; first = pools.getLast().endSlice()) {
            String type = typeAt.apply(first);
            if (present.start(present.segmentOf(first)) != first
                    || pools.stream().anyMatch(pool -> pool.type().name().equals(type))) {
                throw cannotKeep(
                        "the placement of domain %s is not one that the optimiser makes".formatted(domain.name()));
            }
            int end = IntStream.range(first, planSlices.length)
                    .filter(slice -> !typeAt.apply(slice).equals(type))
                    .findFirst()
                    .orElse(planSlices.length);
            pools.add(poolOf(domain, offered(market, type), first, end));
        }
        return pools;
    }

    private Pool poolOf(Domain domain, MachineType type, int first, int end) {
        List<List<String>> standby = domain.standby();
        // Lanes are copies of each other, so a machine of the first stands for those that hold the same slices.
        var counterparts = new HashMap<String, List<String>>();
        Stream.of(domain.placement(), standby)
                .filter(Objects::nonNull)
                .forEach(copy -> IntStream.range(first, end)
                        .mapToObj(slice -> copy.get(planSlices[slice]))
                        .forEach(ids -> counterparts.put(ids.getFirst(), ids)));
        List<String> ids = domain.machines().stream()
                .map(Machine::id)
                .filter(counterparts::containsKey)
                .toList();
        Map<String, Integer> numbers =
                IntStream.range(0, ids.size()).boxed().collect(Collectors.toMap(ids::get, number -> number));
        Function<List<List<String>>, int[]> holders = copy -> IntStream.range(first, end)
                .map(slice ->
                        requireNonNull(numbers.get(copy.get(planSlices[slice]).getFirst())))
                .toArray();
        Pool pool = new Pool(type, ids.size(), first, holders.apply(domain.placement()))
                .withIds(IntStream.range(0, before.lanes())
                        .mapToObj(lane -> ids.stream()
                                .map(id -> requireNonNull(counterparts.get(id)).get(lane))
                                .toList())
                        .toList());
        return standby == null ? pool : pool.withStandby(holders.apply(standby));
    }

    /** The pool as it is if that will do. Otherwise it grows, and then by enough for the stated growth too. */
    private Optional<Pool> sufficient(Pool pool, boolean spare) {
        Pool asItIs = spare ? pool : pool.withStandby(new int[0]);
        if (asItIs.hasStandby() == spare && AdmissionLimits.holds(new Capacity(present, pool.type()), asItIs)) {
            return Optional.of(asItIs);
        }
        var capacity = new Capacity(grown, pool.type());
        IntFunction<Pool> of = machines -> spare
                ? Spares.withStandby(capacity, widened(capacity, pool, machines), pool)
                : widened(capacity, pool, machines);
        return Search.firstPassing(
                        pool.machines() + 1,
                        pool.machines() + 2 * (pool.endSlice() - pool.firstSlice()),
                        machines -> AdmissionLimits.holds(capacity, of.apply(machines)))
                .stream()
                .mapToObj(of)
                .findFirst();
    }

    /** A slice moves, the earliest first, if the new machine with least to do would then still have no more than its old one. */
    private static Pool widened(Capacity capacity, Pool pool, int machines) {
        CandidateSchedule schedule = capacity.schedule;
        int from = schedule.segmentOf(pool.firstSlice());
        int to = schedule.segmentOf(pool.endSlice() - 1) + 1;
        double[] shares = capacity.shares(from, to, machines);
        double[] load = new double[machines];
        int[] machineOf = new int[pool.endSlice() - pool.firstSlice()];
        var added = new LeastFirst(machines);
        IntStream.range(pool.machines(), machines).forEach(machine -> added.add(machine, 0));
        for (int slice = pool.firstSlice(); slice < pool.endSlice(); slice++) {
            double share = shares[schedule.segmentOf(slice)];
            int least = added.remove();
            int holder =
                    load[least] + share <= load[pool.machineOf(slice)] * (1 + 1e-9) ? least : pool.machineOf(slice);
            machineOf[slice - pool.firstSlice()] = holder;
            load[holder] += share;
            added.add(least, load[least]);
        }
        return new Pool(pool.type(), machines, pool.firstSlice(), machineOf).withIds(pool.knownIds());
    }
}
