package popcorn.planner.shape;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import popcorn.core.layout.Layout;
import popcorn.core.layout.PirKind;
import popcorn.plan.MachineType;
import popcorn.plan.Workload;
import popcorn.planner.catalog.Ladder;
import popcorn.planner.market.CoreCurves;
import popcorn.planner.spec.Premiere;
import popcorn.planner.spec.Spec;

/**
 * A quick estimate of what a length class costs, for choosing among thousands of them. It is in typical servers, and knows
 * no prices, so that a library has the same classes whoever serves it. Machines come in fractions, and a segment's cycle is
 * a fixed share of its allowance, which doubles from one segment to the next.
 */
final class CostEstimate {
    private static final double CYCLE_SHARE = 0.6;

    /** Machines are sized for a batch of about so many standard deviations above the mean. */
    private static final double DEVIATIONS = 3.5;

    /** A homomorphic pass costs the same for each byte, whatever the length of its chunks. */
    private static final int SAMPLE_CHUNK_BYTES = 1 << 20;

    private static final MachineType SERVER = CoreCurves.typicalServer();

    private final Sketch sketch;
    private final double requestsPerSecond;

    /**
     * All that the classes depend on, besides the titles.
     *
     * @param firstAllowance from a request until its first chunk is due
     * @param speed the rate of delivery over that of playback
     * @param burst one for any title, which every class needs room for
     */
    record Sketch(
            Ladder ladder,
            PirKind kind,
            double replyShare,
            double viewers,
            double firstAllowance,
            double speed,
            Optional<Workload.Burst> burst) {
        static Sketch of(Spec spec) {
            Workload workload = spec.workload();
            return new Sketch(
                    spec.ladder(),
                    spec.scheme().pirKind(),
                    spec.scheme().replyShare(),
                    spec.scheme().originShare() * workload.concurrentDownloads(),
                    Math.max(1e-3, workload.startupDelaySeconds() - workload.playbackBufferSeconds()),
                    workload.timetable(1, List.of()).speed(),
                    Optional.ofNullable(workload.burst()).filter(any -> spec.premiere() instanceof Premiere.AnyTitle));
        }

        double crowdWithin(double seconds) {
            return burst.map(crowd -> crowd.viewers() * Math.min(1, seconds / crowd.overSeconds()))
                    .orElse(0.0);
        }
    }

    CostEstimate(Spec spec) {
        sketch = Sketch.of(spec);
        double meanSeconds = spec.catalog().films().stream()
                        .mapToDouble(film -> film.views() * film.seconds())
                        .sum()
                / spec.catalog().totalViews();
        requestsPerSecond = sketch.viewers / Math.max(meanSeconds, 1e-3);
    }

    /** {@code objectsPerRequest} counts those of this class, over all requests. */
    double servers(int objects, double objectSeconds, double objectsPerRequest) {
        double servers = 0;
        for (Ladder.Rung rung : sketch.ladder.rungs()) {
            double rate = requestsPerSecond * objectsPerRequest * rung.share();
            double width = objects * rung.bitrate().bytesPerSecond();
            double busy = 0;
            double covered = 0;
            double crowdRate = 0;
            for (double allowance = sketch.firstAllowance; covered < objectSeconds; allowance *= 2) {
                double cycle = CYCLE_SHARE * allowance;
                double bytes = width * Math.min(allowance * sketch.speed, objectSeconds - covered);
                double crowd = rung.share() * sketch.crowdWithin(cycle);
                double mean = rate * cycle + crowd;
                double batch = 1 + mean + DEVIATIONS * Math.sqrt(mean);
                crowdRate = crowd / cycle;
                // Either may be what the real machines lack, so both count.
                busy += (8 * bytes / SERVER.readBps() + kernelSeconds(batch, objects, bytes)) / cycle;
                covered += allowance * sketch.speed;
            }
            // Classes share the ports, so dividing them adds no headroom there, but for a crowd in each longest cycle.
            double sentBps = (rate + crowdRate) * objectSeconds * rung.bitrate().bitsPerSecond() * sketch.replyShare;
            servers += Math.max(busy, width * objectSeconds / SERVER.storageBytes())
                    + sentBps / requireNonNull(SERVER.egressBps());
        }
        return servers;
    }

    private double kernelSeconds(double batch, int objects, double bytes) {
        return switch (sketch.kind) {
            case XOR -> SERVER.xorSeconds(batch, bytes);
            case HOMOMORPHIC -> {
                Layout sample = Layout.of(objects, 1, SAMPLE_CHUNK_BYTES, 1);
                yield SERVER.passSeconds(batch, sample) * bytes / sample.sliceBytes();
            }
        };
    }
}
