package popcorn.planner.choice;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import popcorn.plan.Availability;
import popcorn.plan.Reliability;
import popcorn.planner.market.Market;
import popcorn.planner.provision.KeyServers;
import popcorn.planner.provision.Pool;
import popcorn.planner.provision.Provisioning;
import popcorn.planner.spec.Spec;

/**
 * How often a deployment cannot serve, because a slice or the keys have no living holder. Machines fail independently. Each
 * is then away for the repair time, and for as long as its successor takes to pull its slices.
 */
public final class Downtime {
    private final Spec spec;
    private final Provisioning provisioning;
    private final int lanes;

    /** One machine, and the share of time that it is away. */
    private record Fallible(double pullSeconds, double down, double failuresPerYear) {
        static Fallible of(Reliability reliability, double pullSeconds) {
            double odds = reliability.failureRate()
                    * (reliability.repairSeconds() + pullSeconds)
                    / Reliability.SECONDS_PER_YEAR;
            return new Fallible(pullSeconds, odds / (1 + odds), reliability.failureRate() / (1 + odds));
        }
    }

    private Downtime(Spec spec, Provisioning provisioning) {
        this.spec = spec;
        this.provisioning = provisioning;
        lanes = provisioning.schedule().lanes;
    }

    public static Availability of(Spec spec, Provisioning provisioning) {
        var outages = new Downtime(spec, provisioning);
        var parts = new ArrayList<>(IntStream.range(0, spec.domains().size())
                .mapToObj(outages::domain)
                .toList());
        if (provisioning.keyServers().machines() > 0) {
            parts.add(outages.keyServers());
        }
        return new Availability(
                expected(
                        spec,
                        parts.stream()
                                .mapToDouble(Availability.Part::unavailability)
                                .toArray()),
                parts.stream().mapToDouble(Availability.Part::failuresPerYear).sum(),
                spec.availability().orElse(null),
                parts);
    }

    /** From each domain's unavailability and then the key servers'. A query takes so many domains, and spare ones stand in. */
    static double expected(Spec spec, double[] unavailability) {
        int domains = spec.domains().size();
        double enoughDomains = Arrays.stream(numberDown(Arrays.copyOf(unavailability, domains)))
                .limit(1L + domains - spec.scheme().domains())
                .sum();
        return enoughDomains * (unavailability.length > domains ? 1 - unavailability[domains] : 1);
    }

    /** The chance that none, one, two and so on of these are down at once. */
    private static double[] numberDown(double[] down) {
        double[] chance = new double[down.length + 1];
        chance[0] = 1;
        for (int counted = 0; counted < down.length; counted++) {
            for (int number = counted + 1; number >= 0; number--) {
                chance[number] =
                        chance[number] * (1 - down[counted]) + (number > 0 ? chance[number - 1] * down[counted] : 0);
            }
        }
        return chance;
    }

    /** Lanes are alike, and one that is down turns away only its own viewers. So one lane's figure is the domain's. */
    private Availability.Part domain(int domain) {
        Market market = spec.domains().get(domain);
        var all = new ArrayList<Fallible>();
        double up = 1;
        for (Pool pool : provisioning.fleets().get(domain).pools()) {
            List<Fallible> machines = machinesOf(market, pool);
            all.addAll(machines);
            up *= up(pool, machines);
        }
        return new Availability.Part(
                market.name(),
                market.terms().reliability(),
                lanes * all.stream().mapToDouble(Fallible::failuresPerYear).sum(),
                all.stream().mapToDouble(Fallible::pullSeconds).average().orElseThrow(),
                market.terms().spare(),
                1 - up);
    }

    private List<Fallible> machinesOf(Market market, Pool pool) {
        return Arrays.stream(pool.storedBytes(provisioning.schedule()))
                .mapToObj(bytes ->
                        Fallible.of(market.terms().reliability(), pool.type().pullSeconds(bytes)))
                .toList();
    }

    /** With standbys it is up while no two that are down share a slice. That is exact for two, and near enough for more. */
    private static double up(Pool pool, List<Fallible> machines) {
        double[] chance =
                numberDown(machines.stream().mapToDouble(Fallible::down).toArray());
        if (!pool.hasStandby()) {
            return chance[0];
        }
        double apart = 1 - sharing(pool, machines);
        double up = 0;
        for (int number = 0; number < chance.length; number++) {
            up += chance[number] * Math.pow(apart, number * (number - 1) / 2.0);
        }
        return up;
    }

    /** The chance that two machines which are down together share a slice. */
    private static double sharing(Pool pool, List<Fallible> machines) {
        var pairs = new BitSet();
        double shared = 0;
        for (int slice = pool.firstSlice(); slice < pool.endSlice(); slice++) {
            int one = Math.min(pool.machineOf(slice), pool.standbyOf(slice));
            int other = Math.max(pool.machineOf(slice), pool.standbyOf(slice));
            if (!pairs.get(one * pool.machines() + other)) {
                pairs.set(one * pool.machines() + other);
                shared += machines.get(one).down * machines.get(other).down;
            }
        }
        double sum = machines.stream().mapToDouble(Fallible::down).sum();
        double all = (sum * sum
                        - machines.stream()
                                .mapToDouble(each -> each.down * each.down)
                                .sum())
                / 2;
        return all == 0 ? 0 : Math.min(1, shared / all);
    }

    /** Any one of them can serve, and none has slices to pull. */
    private Availability.Part keyServers() {
        KeyServers keys = provisioning.keyServers();
        Market.Terms terms = spec.keyserver().terms();
        if (keys.host() != null) {
            int domain = spec.sourcing().keyHosts().orElseThrow();
            return new Availability.Part(
                    Availability.KEY_SERVERS,
                    spec.domains().get(domain).terms().reliability(),
                    0,
                    0,
                    terms.spare(),
                    addedByHosts(domain, keys.machines()));
        }
        Fallible each = Fallible.of(terms.reliability(), 0);
        return new Availability.Part(
                Availability.KEY_SERVERS,
                terms.reliability(),
                keys.machines() * each.failuresPerYear,
                0,
                terms.spare(),
                Math.pow(each.down, keys.machines()));
    }

    /** Key servers that share a domain's first machines die with them. That adds only the time in which the domains could serve. */
    private double addedByHosts(int domain, int hosts) {
        Pool pool = provisioning.fleets().get(domain).pools().getFirst();
        List<Fallible> machines = machinesOf(spec.domains().get(domain), pool);
        double allDown = IntStream.range(0, hosts)
                .mapToDouble(host -> machines.get(host % machines.size()).down)
                .reduce(1, (one, other) -> one * other);
        double broken = !pool.hasStandby() ? 1 : hosts > 1 ? sharing(pool, machines) : 0;
        double lanesBroken = Math.min(1, broken * Math.ceilDiv(hosts, machines.size()) / lanes);
        return allDown * (spec.domains().size() > spec.scheme().domains() ? 1 : 1 - lanesBroken);
    }
}
