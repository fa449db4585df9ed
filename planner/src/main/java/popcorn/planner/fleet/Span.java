package popcorn.planner.fleet;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import popcorn.base.units.Money;
import popcorn.plan.MachineType;
import popcorn.planner.demand.ScheduleDemand;
import popcorn.planner.demand.SegmentDemand;
import popcorn.planner.market.Market;
import popcorn.planner.provision.Pool;
import popcorn.planner.provision.Search;

/**
 * A run of segments that one pool could have, and what is known so far of what it costs on each model. A model is first sized
 * roughly, then by an even spread, and only then by placing every slice. Each step takes longer, and seldom lowers the figure.
 */
final class Span {
    private static final Rounding[] ROUNDINGS = Rounding.values();

    /** A pool that does not work with so many times its estimate is a poor fit for its schedule, and is given up. */
    private static final double FURTHEST = 1.5;

    private final ScheduleDemand demand;
    private final List<Model> models;
    private final int spares;
    private final int from;
    private final int to;
    private final int slices;
    private final ScheduleDemand.Totals totals;

    /** How many machines it takes for ports of one kind to carry it, with a burst at its height. */
    private final ToDoubleFunction<Port> byPort;

    // By model: the machines that it takes whatever its port, and an hour's cost on its best port under each rounding.
    private final double[] rough;
    private final double[] spread;
    private final double[][] weights;
    private final int[] bestPort;

    /** By type, what the pools that have been placed weigh. */
    private final Map<String, Double> placed = new HashMap<>();

    /** One model under the schedule. Segments from {@code firstObstacle} to {@code lastObstacle} include all that it cannot serve. */
    static final class Model {
        final Hardware hardware;
        final EvenSpread spread;
        final List<MachineType> types;
        final double[] weights;
        final Port[] ports;
        final double leastWeight;
        final double leastWeightPerFlow;
        int firstObstacle = Integer.MAX_VALUE;
        int lastObstacle = -1;

        Model(ScheduleDemand demand, Supply supply, int number) {
            types = supply.models.get(number);
            weights = supply.weights[number];
            hardware = new Hardware(demand, types.getFirst());
            spread = new EvenSpread(hardware, supply.spares);
            ports = new Port[weights.length];
            double least = Double.POSITIVE_INFINITY;
            double perFlow = Double.POSITIVE_INFINITY;
            for (int port = 0; port < ports.length; port++) {
                ports[port] = Port.of(types.get(port), demand.schedule().usable);
                least = Math.min(least, weights[port]);
                perFlow = Math.min(perFlow, weights[port] / ports[port].flow());
            }
            leastWeight = least;
            leastWeightPerFlow = perFlow;
            for (int segment = 0; segment < demand.segments(); segment++) {
                if (hardware.obstacle(segment) != null) {
                    firstObstacle = Math.min(firstObstacle, segment);
                    lastObstacle = segment;
                }
            }
        }
    }

    /** It starts at the first segment, or ends at the last. */
    Span(ScheduleDemand demand, List<Model> models, int spares, int from, int to) {
        this.demand = demand;
        this.models = models;
        this.spares = spares;
        this.from = from;
        this.to = to;
        slices = demand.segment(to - 1).end() - demand.segment(from).start();
        totals = demand.totals(from, to);
        byPort = demand.schedule().pyramids.size() > 1 ? byTotals() : byWholeSlices();
        rough = new double[models.size()];
        spread = new double[models.size()];
        weights = new double[ROUNDINGS.length][models.size()];
        bestPort = new int[models.size()];
        for (int number = 0; number < rough.length; number++) {
            Model model = models.get(number);
            boolean blocked = from == 0 ? model.firstObstacle < to : model.lastObstacle >= from;
            rough[number] =
                    blocked ? Double.POSITIVE_INFINITY : Math.max(1 + spares, model.spread.roughly(from, to, totals));
            double least = Math.max(rough[number] * model.leastWeight, totals.flow() * model.leastWeightPerFlow);
            for (double[] byModel : weights) {
                byModel[number] = least;
            }
        }
    }

    /** By model. A figure is infinite where the model cannot serve. */
    @SuppressWarnings("EnumOrdinal") // the ordinal is only ever an index here
    double[] weights(Rounding rounding) {
        return weights[rounding.ordinal()];
    }

    /** Sizes a model by an even spread, and says whether that was still to do. */
    boolean spreadOut(int model) {
        if (spread[model] > 0) {
            return false;
        }
        spread[model] = Math.max(rough[model], models.get(model).spread.machines(from, to, totals));
        choosePort(model);
        return true;
    }

    private void choosePort(int number) {
        Model model = models.get(number);
        for (double[] byModel : weights) {
            byModel[number] = Double.POSITIVE_INFINITY;
        }
        for (int port = 0; port < model.ports.length; port++) {
            double machines = Math.max(spread[number], byPort.applyAsDouble(model.ports[port]));
            if (!(machines <= most())) {
                continue;
            }
            MachineType type = model.types.get(port);
            for (Rounding rounding : ROUNDINGS) {
                double count = rounding.of(machines);
                double overage = Market.overageUsd(type, totals.monthlyBytes() / count) / Money.HOURS_PER_MONTH;
                Double placedWeight = rounding == Rounding.UP ? placed.get(type.name()) : null;
                double weight = placedWeight == null ? count * (model.weights[port] + overage) : placedWeight;
                if (weight < weights(rounding)[number]) {
                    weights(rounding)[number] = weight;
                    bestPort[number] = rounding == Rounding.UP ? port : bestPort[number];
                }
            }
        }
    }

    double weightOf(Optional<Pool> pool) {
        return pool.map(found -> found.weight(demand.schedule())).orElse(Double.POSITIVE_INFINITY);
    }

    /** A machine for each slice, and with a spare another for each second copy. */
    private int most() {
        return (1 + spares) * slices;
    }

    private ToDoubleFunction<Port> byTotals() {
        ScheduleDemand.Totals crowded = totals.plusFlow(demand.crowdFlow(from, to));
        return port -> port.machines(crowded, spares);
    }

    /** Where all slices send alike, a port carries a whole number of them. */
    private ToDoubleFunction<Port> byWholeSlices() {
        SegmentDemand slice = demand.segment(from);
        return port -> Math.max(
                slices / Math.floor(Math.max(0, port.flow() - slice.crowdFlow()) / slice.flow()) + spares,
                slices / Math.floor(port.monthlyBytes() / slice.monthlyBytes()));
    }

    /** What one machine of a model costs on its best port. */
    double machineWeight(int model) {
        return models.get(model).weights[bestPort[model]];
    }

    /** One type for one span. */
    record Key(int from, int to, String type) {}

    /** The smallest pool that works on a model's best port, which must have been spread out. */
    Optional<Pool> place(int number, Map<Key, Optional<Pool>> known) {
        MachineType type = models.get(number).types.get(bestPort[number]);
        Optional<Pool> pool = known.computeIfAbsent(new Key(from, to, type.name()), key -> smallest(number, type));
        placed.put(type.name(), weightOf(pool));
        choosePort(number);
        return pool;
    }

    private Optional<Pool> smallest(int number, MachineType type) {
        Model model = models.get(number);
        var capacity = new Capacity(model.hardware, type);
        var pools = new HashMap<Integer, Pool>();
        IntPredicate works = count -> {
            Pool pool = new Placer(capacity, from, to, count, spares).pool();
            pools.put(count, pool);
            return capacity.carries(pool, Holdings.of(pool, demand.schedule()));
        };
        int estimate = (int) Rounding.UP.of(Math.max(spread[number], byPort.applyAsDouble(capacity.port)));
        return IntStream.range(from, to).anyMatch(segment -> capacity.obstacle(segment) != null)
                ? Optional.empty()
                : Search.firstPassing(estimate, Math.min(most(), 3 + (int) (FURTHEST * estimate)), works).stream()
                        .mapToObj(pools::get)
                        .findFirst();
    }
}
