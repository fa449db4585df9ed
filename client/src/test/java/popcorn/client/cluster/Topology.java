package popcorn.client.cluster;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import popcorn.core.layout.Layout;
import popcorn.core.manifest.DomainPlacement;
import popcorn.core.manifest.Peering;
import popcorn.core.schedule.Timetable;
import popcorn.core.scheme.DeliveryScheme;

/**
 * The shape of a simulated service.
 *
 * @param domains those that take part in a query
 * @param machines in each lane of each domain
 * @param standby whether each slice has a second copy
 */
record Topology(
        DeliveryScheme scheme,
        boolean keyed,
        int domains,
        int tolerance,
        int spareDomains,
        int slices,
        int machines,
        int lanes,
        boolean standby,
        Extras extras) {
    /**
     * What only format 2 can have.
     *
     * @param classes at 2, a class of other titles comes first
     * @param volumes at 2, each collection's titles lie in two
     */
    record Extras(int classes, int rungs, int volumes, Double lead, int keyServers, Peering peering) {
        Extras(int classes, int rungs, int volumes, Double lead, int keyServers) {
            this(classes, rungs, volumes, lead, keyServers, null);
        }

        Extras withPeers(int peers, int replication) {
            return new Extras(classes, rungs, volumes, lead, keyServers, new Peering(peers, replication));
        }

        static final Extras NONE = new Extras(1, 1, 1, null, 1);

        static Extras draw(Random random) {
            return random.nextInt(3) == 0
                    ? NONE
                    : new Extras(
                            1 + random.nextInt(2),
                            1 + random.nextInt(2),
                            1 + random.nextInt(2),
                            random.nextBoolean() ? 0.25 : null,
                            1 + random.nextInt(2));
        }
    }

    Topology(
            DeliveryScheme scheme,
            boolean keyed,
            int domains,
            int tolerance,
            int spareDomains,
            int slices,
            int machines,
            int lanes,
            boolean standby) {
        this(scheme, keyed, domains, tolerance, spareDomains, slices, machines, lanes, standby, Extras.NONE);
    }

    static final Topology DIRECT = new Topology(new DeliveryScheme.Direct(), true, 2, 1, 0, 6, 2, 1, false);
    static final Topology RELAYED = new Topology(new DeliveryScheme.Relayed(), true, 2, 1, 0, 6, 1, 1, false);
    static final Topology BLOCKS = new Topology(new DeliveryScheme.Blocks(), false, 2, 1, 1, 1, 1, 1, false);

    /** Any that the scheme allows. */
    static Topology draw(DeliveryScheme scheme, Random random) {
        int domains = 2 + random.nextInt(3);
        int tolerance = random.nextBoolean() ? 1 : domains - 1;
        int lanes = 1 + random.nextInt(2);
        int machines = 1 + random.nextInt(2);
        boolean standby = machines > 1 && random.nextBoolean();
        return switch (scheme) {
            case DeliveryScheme.Direct direct ->
                new Topology(
                        scheme,
                        true,
                        domains,
                        tolerance,
                        0,
                        2 + random.nextInt(4),
                        machines,
                        lanes,
                        standby,
                        Extras.draw(random));
            case DeliveryScheme.Relayed relayed ->
                new Topology(
                        scheme, true, 2, 1, 0, 2 + random.nextInt(4), machines, lanes, standby, Extras.draw(random));
            case DeliveryScheme.Blocks blocks ->
                new Topology(scheme, random.nextBoolean(), domains, tolerance, random.nextInt(2), 1, 1, lanes, false);
        };
    }

    /** One domain, and three times in four with peers. */
    static Topology drawHomomorphic(DeliveryScheme scheme, Random random) {
        Topology drawn = draw(scheme, random).withDomains(1, 1);
        return random.nextInt(4) == 0
                ? drawn
                : drawn.withMachines(drawn.machines, 1, drawn.standby)
                        .with(drawn.extras.withPeers(2 * drawn.machines, 2));
    }

    Topology withDomains(int count, int newTolerance) {
        return new Topology(scheme, keyed, count, newTolerance, 0, slices, machines, lanes, standby, extras);
    }

    Topology withMachines(int count, int newLanes, boolean newStandby) {
        return new Topology(
                scheme, keyed, domains, tolerance, spareDomains, slices, count, newLanes, newStandby, extras);
    }

    Topology with(Extras other) {
        return new Topology(scheme, keyed, domains, tolerance, spareDomains, slices, machines, lanes, standby, other);
    }

    Topology withSlices(int count) {
        return new Topology(scheme, keyed, domains, tolerance, spareDomains, count, machines, lanes, standby, extras);
    }

    Layout layout() {
        return Layout.of(
                SimulatedLibrary.OBJECTS,
                domains,
                Math.max(1, domains - tolerance),
                SimulatedLibrary.CHUNK_BYTES,
                slices);
    }

    /** A chunk plays for 4 s, and longer at a lower rung. As in a plan, later slices are read less often. */
    Timetable timetable(int rung) {
        return new Timetable(
                4.0 * (extras.rungs() - rung),
                6,
                1,
                IntStream.range(0, slices)
                        .mapToObj(slice -> new Timetable.Cycle(slice, 1, 1 + 3 * slice, null))
                        .toList(),
                extras.lead());
    }

    /** Domain d0 has the machines d0-1, d0-2 and so on. The first of a lane holds the earliest slices. */
    List<DomainPlacement> placement() {
        return IntStream.range(0, domains + spareDomains)
                .mapToObj(domain ->
                        new DomainPlacement("d" + domain, holders(domain, 0), standby ? holders(domain, 1) : null))
                .toList();
    }

    private List<List<String>> holders(int domain, int shift) {
        return IntStream.range(0, slices)
                .mapToObj(slice -> IntStream.range(0, lanes)
                        .mapToObj(lane -> "d%d-%d"
                                .formatted(
                                        domain, 1 + lane * machines + (slice * machines / slices + shift) % machines))
                        .toList())
                .toList();
    }
}
