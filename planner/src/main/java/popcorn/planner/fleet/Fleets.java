package popcorn.planner.fleet;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import popcorn.planner.compute.Memo;
import popcorn.planner.demand.Load;
import popcorn.planner.demand.ScheduleDemand;
import popcorn.planner.demand.SegmentationRule;
import popcorn.planner.market.Market;
import popcorn.planner.provision.KeyServers;
import popcorn.planner.provision.Pool;
import popcorn.planner.provision.Reserve;

/** The fleets for one load. What a schedule costs on a supply is computed once, whichever search asks. */
public final class Fleets {
    /** Placing takes time for each slice, and matters less among many. So fleets are tried until so many slices are placed. */
    private static final int SLICES_TO_PLACE = 60_000;

    final Load load;
    private final Reserve reserve;

    /** A demand can take a megabyte and is quick to make again, so it is kept only while some search is using it. */
    private final Map<Load.Cuts, WeakReference<ScheduleDemand>> demands = new ConcurrentHashMap<>();

    private final Memo<Load.Cuts, Integer> segments = new Memo<>();
    private final Memo<Order, FleetSearch.Estimate> estimates = new Memo<>();
    private final Memo<Order, Optional<List<Pool>>> pools = new Memo<>();
    private final Memo<Order, Optional<KeyServers>> keyServers = new Memo<>();

    private record Order(Load.Cuts cuts, Supply supply) {}

    public Fleets(Load load) {
        this.load = load;
        reserve = Reserve.of(load.library());
    }

    ScheduleDemand demand(Load.Cuts cuts) {
        WeakReference<ScheduleDemand> kept = demands.get(cuts);
        ScheduleDemand demand = kept == null ? null : kept.get();
        if (demand == null) {
            demand = load.demand(cuts, reserve);
            demands.put(cuts, new WeakReference<>(demand));
        }
        return demand;
    }

    int segments(Load.Cuts cuts) {
        return segments.get(cuts, key -> demand(cuts).segments());
    }

    FleetSearch.Estimate estimate(Load.Cuts cuts, Supply supply) {
        return estimates.get(new Order(cuts, supply), key -> new FleetSearch(demand(cuts), supply).estimate());
    }

    /** One lane's. */
    Optional<List<Pool>> pools(Load.Cuts cuts, Supply supply) {
        int tries = Math.max(1, SLICES_TO_PLACE / load.library().extent().slices());
        return pools.get(new Order(cuts, supply), key -> new FleetSearch(demand(cuts), supply).best(tries));
    }

    /** {@code supply} is the market's. */
    Optional<KeyServers> keyServers(Load.Cuts cuts, Supply supply, Market market) {
        return keyServers.get(
                new Order(cuts, supply), key -> KeyServers.cheapest(demand(cuts).schedule(), market));
    }

    /** Why each type of a market fails under the schedule that asks least of it; empty if some fleet would do. */
    public List<String> obstacles(Market market) {
        var search = new FleetSearch(demand(new Load.Cuts(SegmentationRule.EASIEST, 1, 1)), new Supply(market));
        return Double.isFinite(search.estimate().whole())
                ? List.of()
                : market.types().stream()
                        .map(type -> type.name() + " " + search.obstacle(type))
                        .toList();
    }
}
