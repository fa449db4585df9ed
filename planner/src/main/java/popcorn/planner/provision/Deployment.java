package popcorn.planner.provision;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A design with its machines: for each domain of the spec, a fleet. */
record Deployment(Design design, List<Fleet> fleets, KeyServers keyServers) {

    /** One lane of one domain. Only the paper's method has file servers. */
    record Fleet(List<Pool> pools, @Nullable Pool fileServers) {}

    /** The hourly price of all machines, or where they have none, a stand-in for their number. */
    double weight() {
        double lane = 0;
        for (Fleet fleet : fleets) {
            lane += FleetSearch.weight(fleet.pools())
                    + (fleet.fileServers() == null ? 0 : fleet.fileServers().weight());
        }
        return design.lanes * lane + keyServers.weight();
    }
}
