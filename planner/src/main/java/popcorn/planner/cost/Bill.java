package popcorn.planner.cost;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.core.units.Bytes;
import popcorn.core.units.Money;
import popcorn.plan.Cost;
import popcorn.plan.MachineType;
import popcorn.plan.Segment;
import popcorn.planner.market.Market;
import popcorn.planner.market.Tariff;
import popcorn.planner.provision.CandidateSchedule;
import popcorn.planner.provision.KeyServers;
import popcorn.planner.provision.Pool;
import popcorn.planner.provision.Provisioning;
import popcorn.planner.provision.Pyramid;
import popcorn.planner.spec.Spec;

/** Prices a deployment. What has no price is null, and makes null of every sum that it is part of. */
public final class Bill {
    private static final double SECONDS_PER_MONTH = Money.HOURS_PER_MONTH * 3600;

    private final Spec spec;
    private final Provisioning provisioning;
    private final CandidateSchedule schedule;

    private final List<Cost.Line> lines = new ArrayList<>();

    private List<Segment> segments = List.of();
    private boolean objectStore;
    private boolean advised;
    private @Nullable DoubleSupplier lowerBound;

    public Bill(Spec spec, Provisioning provisioning) {
        this.spec = spec;
        this.provisioning = provisioning;
        schedule = provisioning.schedule();
    }

    /** Bills each domain's copy of the library in its object store. */
    public Bill withObjectStore() {
        objectStore = true;
        return this;
    }

    /** Says whether a relay pays, if the spec asks for one or prices one. */
    public Bill withRelayAdvice() {
        advised = true;
        return this;
    }

    /** Gives the least that any plan could cost, from the least that its machines could. */
    public Bill withLowerBound(DoubleSupplier machinesUsdPerHour) {
        lowerBound = machinesUsdPerHour;
        return this;
    }

    /** Shares the sum out among the collections, whose machines' time these segments give. */
    public Bill withCollections(List<Segment> planned) {
        segments = planned;
        return this;
    }

    public Cost total() {
        lines.clear();
        for (int domain = 0; domain < spec.domains().size(); domain++) {
            addDomain(domain);
        }
        KeyServers keys = provisioning.keyServers();
        if (keys.machines() > 0) {
            addMachines("keyserver", Cost.Item.KEY_SERVERS, keys.type(), keys.machines());
        }
        return sums();
    }

    /** Whether a domain's replies go to another domain, and not to viewers. */
    private boolean sendsToPeer(int domain) {
        return switch (spec.delivery().roleOf(domain)) {
            case MASKER -> true;
            case DIRECT, RELAY, MIRROR -> false;
        };
    }

    private void addDomain(int domain) {
        Market market = spec.domains().get(domain);
        Provisioning.Fleet fleet = provisioning.fleets().get(domain);
        var counts = new LinkedHashMap<MachineType, Integer>();
        fleet.pools().forEach(pool -> counts.merge(pool.type(), pool.machines() * schedule.lanes, Integer::sum));
        counts.forEach((type, count) -> addMachines(market.name(), Cost.Item.OBJECT_SERVERS, type, count));
        Pool files = fleet.fileServers();
        if (files != null) {
            addMachines(market.name(), Cost.Item.FILE_SERVERS, files.type(), files.machines());
        }
        Money store = market.objectStorePerByteMonth();
        if (objectStore && store != null) {
            var stored = new Bytes((long) overAll(Bill::storedBytes));
            lines.add(new Cost.Line(
                    market.name(), Cost.Item.OBJECT_STORE, stored.toString(), stored.count() * store.usd()));
        }
        if (market.terms().spareDomain()) {
            return;
        }
        boolean masks = sendsToPeer(domain);
        Tariff tariff = masks && spec.interconnect() != null ? Tariff.flat(spec.interconnect()) : market.egress();
        lines.add(new Cost.Line(
                market.name(),
                masks ? Cost.Item.INTERCONNECT : Cost.Item.EGRESS,
                new Bytes((long) sentBytes()).toString(),
                tariff == null ? null : tariff.usdFor(sentBytes())));
    }

    private double sentBytes() {
        return overAll(this::sentBytes);
    }

    private double sentBytes(Pyramid pyramid) {
        return pyramid.arrivalsPerSecond()
                * schedule.lanes
                * spec.workload().averageToPeak()
                * SECONDS_PER_MONTH
                * pyramid.layout().slices()
                * pyramid.layout().replyBytes();
    }

    private static double storedBytes(Pyramid pyramid) {
        return (double) pyramid.layout().sliceBytes() * pyramid.layout().slices();
    }

    private double machineTime(Pyramid pyramid) {
        return segments.stream()
                        .filter(segment -> segment.inCollection() == pyramid.collection())
                        .flatMap(segment -> segment.domains().stream())
                        .mapToDouble(Segment.Service::machines)
                        .sum()
                + Double.MIN_NORMAL;
    }

    private double overAll(ToDoubleFunction<Pyramid> figure) {
        return schedule.pyramids.stream().mapToDouble(figure).sum();
    }

    private @Nullable List<Double> byCollection() {
        Double traffic = sum(Cost.Item::traffic);
        Double store = sum(item -> item == Cost.Item.OBJECT_STORE);
        Double month = sum(item -> true);
        if (schedule.pyramids.size() == 1 || traffic == null || store == null || month == null) {
            return null;
        }
        double perSent = traffic / sentBytes();
        double perStored = store / overAll(Bill::storedBytes);
        double machines = month - traffic - store;
        double time = overAll(this::machineTime);
        return schedule.pyramids.stream()
                .map(pyramid -> perSent * sentBytes(pyramid)
                        + perStored * storedBytes(pyramid)
                        + machines * (machineTime(pyramid) / time))
                .toList();
    }

    private @Nullable String relayAdvice() {
        Market masker = spec.domains().getLast();
        Money interconnect = spec.interconnect();
        if (masker.egress() == null
                || !advised
                || spec.domains().size() != 2
                || (interconnect == null && !sendsToPeer(1))) {
            return null;
        }
        double direct = masker.egress().usdFor(sentBytes());
        String rule = "A relay halves what a viewer downloads, and pays when traffic from %s to %s costs under %s a GB"
                .formatted(masker.name(), spec.domains().getFirst().name(), new Money(direct / sentBytes() * Bytes.GB));
        if (interconnect == null) {
            return rule + "; with no interconnect_price it is billed as egress.";
        }
        double saving = direct - interconnect.usd() * sentBytes();
        return "%s. At %s it %s %s a month."
                .formatted(
                        rule,
                        new Money(interconnect.usd() * Bytes.GB),
                        saving >= 0 ? "saves" : "costs a further",
                        new Money(Math.abs(saving)));
    }

    private void addMachines(String payer, Cost.Item item, MachineType type, int count) {
        lines.add(new Cost.Line(payer, item, count + " x " + type.name(), monthly(type, count)));
    }

    public static @Nullable Double monthly(MachineType type, int count) {
        Double hourly = type.usdPerHour();
        return hourly == null ? null : hourly * count * Money.HOURS_PER_MONTH;
    }

    private Cost sums() {
        double requests = schedule.workload.concurrentViewers()
                / schedule.library.viewingSeconds()
                * spec.workload().averageToPeak()
                * SECONDS_PER_MONTH;
        Double month = sum(item -> true);
        double plainBytes = requests * schedule.library.meanTitleBytes();
        Double plain = spec.domains().stream()
                .flatMap(market -> Stream.ofNullable(market.egress()))
                .map(tariff -> tariff.usdFor(plainBytes))
                .min(Double::compare)
                .orElse(null);
        Double fixed = sum(item -> !item.machines());
        return new Cost(
                divide(month, requests),
                divide(sum(item -> !item.traffic()), requests),
                divide(sum(Cost.Item::traffic), requests),
                month,
                divide(month, plain),
                divide(plain, requests),
                lowerBound == null || month == null || fixed == null
                        ? null
                        : fixed + Money.HOURS_PER_MONTH * lowerBound.getAsDouble(),
                requests,
                lines,
                relayAdvice(),
                byCollection());
    }

    private @Nullable Double sum(Predicate<Cost.Item> wanted) {
        double sum = 0;
        for (Cost.Line line : lines) {
            if (wanted.test(line.item())) {
                if (line.usdPerMonth() == null) {
                    return null;
                }
                sum += line.usdPerMonth();
            }
        }
        return sum;
    }

    private static @Nullable Double divide(@Nullable Double usd, @Nullable Double by) {
        return usd == null || by == null || by == 0 ? null : usd / by;
    }
}
