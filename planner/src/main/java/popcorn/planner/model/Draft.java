package popcorn.planner.model;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import popcorn.plan.Availability;
import popcorn.plan.Cost;
import popcorn.plan.Library;
import popcorn.plan.MachineType;
import popcorn.plan.Site;
import popcorn.planner.market.Market;
import popcorn.planner.provision.KeyServers;
import popcorn.planner.provision.Pool;
import popcorn.planner.provision.Provisioning;
import popcorn.planner.spec.Spec;

/**
 * One region's machines, priced. It is what providers, levers, years and sweeps are compared by, and what a plan is written from.
 *
 * @param spec with its markets and spares settled
 */
public record Draft(Spec spec, Provisioning provisioning, Cost cost, Availability availability) {
    /** Empty if the spec lists none. */
    public String region() {
        return spec.region();
    }

    public Library library() {
        return provisioning.schedule().library;
    }

    /** The spec that other audiences and speeds are tried on: with these markets and this library, but no machines to keep. */
    public Spec basis() {
        return spec.afresh().withLibrary(library());
    }

    /** How many machines of each type each operator rents. */
    public SequencedMap<Rented, Integer> rented() {
        var rented = new LinkedHashMap<Rented, Integer>();
        for (int domain = 0; domain < spec.domains().size(); domain++) {
            Market market = spec.domains().get(domain);
            Provisioning.Fleet fleet = provisioning.fleets().get(domain);
            for (Pool pool : fleet.pools()) {
                rented.merge(
                        new Rented(market.name(), market.site(), pool.type()),
                        pool.machines() * provisioning.schedule().lanes,
                        Integer::sum);
            }
            Pool files = fleet.fileServers();
            if (files != null) {
                rented.merge(new Rented(market.name(), market.site(), files.type()), files.machines(), Integer::sum);
            }
        }
        KeyServers keys = provisioning.keyServers();
        if (keys.host() == null && keys.machines() > 0) {
            rented.put(new Rented(spec.keyserver().name(), spec.keyserver().site(), keys.type()), keys.machines());
        }
        return rented;
    }

    /** A type of machine, and who rents it where. */
    public record Rented(String payer, Site site, MachineType type) {}

    public boolean countsOnUnlimitedTraffic() {
        return rented().keySet().stream()
                .anyMatch(rented -> rented.type().terms().unlimitedTraffic());
    }

    public int machineCount() {
        return rented().values().stream().mapToInt(count -> count).sum();
    }

    public List<String> places() {
        return spec.domains().stream().map(market -> market.site().place()).toList();
    }
}
