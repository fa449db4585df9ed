package popcorn.planner.provision;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import popcorn.plan.MachineType;
import popcorn.planner.market.Market;

/** A schedule with its machines: for each domain of the spec, a fleet. */
public record Provisioning(CandidateSchedule schedule, List<Fleet> fleets, KeyServers keyServers) {

    /** One lane of one domain. Only the paper's method has file servers. */
    public record Fleet(List<Pool> pools, @Nullable Pool fileServers) {}

    /** The hourly price of all machines, or where they have none, a stand-in for their number. */
    public double weight() {
        double lane = 0;
        for (Fleet fleet : fleets) {
            Pool files = fleet.fileServers();
            lane += Pool.weight(fleet.pools(), schedule)
                    + (files == null ? 0 : files.machines() * Market.weight(files.type()));
        }
        return schedule.lanes * lane + keyServers.weight();
    }

    /** Whether both rent as many of the same types, pool for pool. */
    public boolean hasMachinesOf(Provisioning other) {
        return schedule.lanes == other.schedule.lanes
                && keyServers.equals(other.keyServers)
                && sizes().equals(other.sizes());
    }

    private List<List<Map.Entry<MachineType, Integer>>> sizes() {
        return fleets.stream()
                .map(fleet -> fleet.pools().stream()
                        .map(pool -> Map.entry(pool.type(), pool.machines()))
                        .toList())
                .toList();
    }

    public Provisioning withSchedule(CandidateSchedule other) {
        return new Provisioning(other, fleets, keyServers);
    }

    /** With the key servers on a domain's machines, if there are enough of those and they would be {@code enough}. */
    public Provisioning sharingKeys(OptionalInt domain, Predicate<KeyServers> enough) {
        if (domain.isEmpty() || keyServers.machines() == 0) {
            return this;
        }
        Pool hosts = keyHostsIn(domain.getAsInt());
        KeyServers shared = keyServers.on(hosts.type());
        return keyServers.fitOn(hosts, schedule.lanes) && enough.test(shared)
                ? new Provisioning(schedule, fleets, shared)
                : this;
    }

    /** Why {@link #sharingKeys} left them on machines of their own. */
    public String whyKeysAreApart(int domain) {
        return keyServers.whyNotOn(keyHostsIn(domain), schedule);
    }

    private Pool keyHostsIn(int domain) {
        return fleets.get(domain).pools().getFirst();
    }
}
