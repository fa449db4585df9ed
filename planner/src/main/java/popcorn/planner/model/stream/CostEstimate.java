package popcorn.planner.model.stream;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import popcorn.core.layout.Layout;
import popcorn.core.units.Bytes;
import popcorn.core.units.Money;
import popcorn.plan.MachineType;
import popcorn.plan.Workload;
import popcorn.planner.catalog.Ladder;
import popcorn.planner.catalog.ObjectSizer;
import popcorn.planner.market.Market;
import popcorn.planner.provision.Headroom;
import popcorn.planner.spec.Spec;

/**
 * A quick estimate of a length class's monthly cost, for choosing among thousands of them. Machines come in fractions, and
 * a segment's cycle is a fixed share of its allowance, which doubles from one segment to the next.
 */
final class CostEstimate {
    private static final double CYCLE_SHARE = 0.6;

    /** Machines are sized for a batch of about so many standard deviations above the mean. */
    private static final double DEVIATIONS = 3.5;

    /** Traffic that has no price is still to be spared. */
    private static final double NOMINAL_USD_PER_BYTE = 0.01 / Bytes.GB;

    /** A homomorphic pass costs the same for each byte, whatever the length of its chunks. */
    private static final int SAMPLE_CHUNK_BYTES = 1 << 20;

    private final Spec spec;
    private final double requestsPerSecond;
    private final double speed;

    /** A reply's length over its chunk's. */
    private final double replyShare;

    /** The price of a byte from each domain, added up. */
    private final double usdPerReplyByte;

    private final double usdPerStoredByte;

    /** For each domain, its types by model. Those of one model differ only in their port. */
    private final List<List<List<MachineType>>> models;

    /** Dollars a month, and the seconds of objects that an average request fetches. */
    record Sum(double traffic, double machines, double fetchedSeconds) {
        static final Sum ZERO = new Sum(0, 0, 0);

        double total() {
            return traffic + machines;
        }

        Sum plus(Sum other) {
            return new Sum(traffic + other.traffic, machines + other.machines, fetchedSeconds + other.fetchedSeconds);
        }
    }

    CostEstimate(Spec spec) {
        this.spec = spec;
        Workload workload = spec.workload();
        double meanSeconds = spec.catalog().films().stream()
                        .mapToDouble(film -> film.views() * film.seconds())
                        .sum()
                / spec.catalog().totalViews();
        requestsPerSecond = spec.scheme().originShare() * workload.concurrentViewers() / Math.max(meanSeconds, 1e-3);
        speed = workload.timetable(1, List.of()).speed();
        replyShare = spec.scheme().replyShare();
        double sent = replyShare
                * workload.concurrentViewers()
                * workload.averageToPeak()
                * Money.SECONDS_PER_MONTH
                * spec.ladder().rungs().stream()
                        .mapToDouble(rung -> rung.share() * rung.bitrate().bytesPerSecond())
                        .sum();
        usdPerReplyByte = spec.domains().stream()
                .map(Market::egress)
                .mapToDouble(tariff -> tariff == null ? NOMINAL_USD_PER_BYTE : tariff.usdToSend(sent) / sent)
                .sum();
        usdPerStoredByte = spec.domains().stream()
                .flatMap(market -> Stream.ofNullable(market.tariffs().objectStore()))
                .mapToDouble(store -> store.tiers().getLast().perByte().usd())
                .sum();
        models = spec.domains().stream()
                .map(market -> List.copyOf(market.types().stream()
                        .collect(Collectors.groupingBy(
                                type -> type.terms().model(), LinkedHashMap::new, Collectors.toList()))
                        .values()))
                .toList();
    }

    /** {@code objectsPerRequest} counts those of this class, over all requests. */
    Sum of(int objects, double objectSeconds, double objectsPerRequest) {
        double traffic = 0;
        double machines = 0;
        for (Ladder.Rung rung : spec.ladder().rungs()) {
            double rate = requestsPerSecond * objectsPerRequest * rung.share();
            double bytesPerSecond = rung.bitrate().bytesPerSecond();
            double flow = rate * objectSeconds * bytesPerSecond * replyShare;
            traffic += spec.scheme().sentShare()
                    / spec.scheme().originShare()
                    * flow
                    * spec.workload().averageToPeak()
                    * Money.SECONDS_PER_MONTH
                    * usdPerReplyByte;
            traffic += usdPerStoredByte * objects * objectSeconds * bytesPerSecond;
            for (int domain = 0; domain < models.size(); domain++) {
                machines += Money.HOURS_PER_MONTH
                        * usdPerHour(domain, objects, objects * bytesPerSecond, objectSeconds, rate, flow);
            }
        }
        return new Sum(traffic, machines, objectsPerRequest * objectSeconds);
    }

    /** {@code width} is the bytes of one second of every object. */
    private double usdPerHour(int domain, int objects, double width, double objectSeconds, double rate, double flow) {
        double least = Double.POSITIVE_INFINITY;
        double first = Math.max(
                1e-3, spec.workload().startupDelaySeconds() - spec.workload().playbackBufferSeconds());
        int copies = spec.domains().get(domain).terms().spareMachine() ? 2 : 1;
        double monthlyBytes = flow * spec.workload().averageToPeak() * Money.SECONDS_PER_MONTH;
        for (List<MachineType> ports : models.get(domain)) {
            MachineType type = ports.getFirst();
            double busy = 0;
            double covered = 0;
            for (double allowance = first; covered < objectSeconds; covered += allowance * speed, allowance *= 2) {
                double cycle = CYCLE_SHARE * allowance;
                double bytes = width * Math.min(allowance * speed, objectSeconds - covered);
                busy += Math.max(
                                8 * bytes / type.readBps(),
                                kernelSeconds(
                                        type, 1 + rate * cycle + DEVIATIONS * Math.sqrt(rate * cycle), objects, bytes))
                        / cycle;
            }
            double stored = width * objectSeconds * copies / type.storageBytes();
            for (MachineType port : ports) {
                double sending = 8 * flow / Objects.requireNonNullElse(port.egressBps(), Double.POSITIVE_INFINITY);
                least = Math.min(
                        least,
                        Market.weight(port, Math.max(busy, Math.max(stored, sending)) / Headroom.USABLE, monthlyBytes));
            }
        }
        return least;
    }

    private double kernelSeconds(MachineType type, double batch, int objects, double bytes) {
        return switch (spec.scheme().pirKind()) {
            case XOR -> type.xorSeconds(batch, bytes);
            case HOMOMORPHIC -> {
                Layout sample = Layout.of(objects, 1, SAMPLE_CHUNK_BYTES, 1);
                yield type.passSeconds(batch, sample) * bytes / sample.sliceBytes();
            }
        };
    }

    Sum of(List<ObjectSizer> classes) {
        double views = classes.stream()
                .mapToDouble(sizer -> sizer.catalog().totalViews())
                .sum();
        return classes.stream()
                .map(sizer -> {
                    double objectSeconds = sizer.objectSeconds();
                    return of(
                            sizer.catalog().films().size(),
                            objectSeconds,
                            sizer.objectsPerRequest(objectSeconds)
                                    * sizer.catalog().totalViews()
                                    / views);
                })
                .reduce(Sum.ZERO, Sum::plus);
    }
}
