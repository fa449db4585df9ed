package popcorn.sim;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;
import popcorn.core.schedule.Timetable;
import popcorn.core.scheme.DeliveryScheme;
import popcorn.plan.Plan;
import popcorn.plan.Verdict;

/** Follows each viewer through key, first chunk and playback, and sums them up in a verdict. */
final class PlaybackEvaluator {
    /** Manifest in hand, a viewer asks the key server's leave, reserves, commits, and then asks for the first chunk. */
    private static final int ROUND_TRIPS_TO_START = 4;

    private static final int MAX_CAUSES = 5;

    private final Plan plan;

    /** As in the client: not through a relay, and not where a spare counts on the whole startup delay. */
    private final boolean startsOnServersWord;

    private final List<Scenario.Link> links;
    private final Attendance audience;
    private final Ticks ticks;
    private final RandomGenerator random;

    private final Map<DelayCause, Long> blamed = new LinkedHashMap<>();
    private final DoubleStream.Builder startups = DoubleStream.builder();
    private final DoubleStream.Builder firstChunks = DoubleStream.builder();
    private long viewers;
    private long stalled;
    private long late;
    private long refused;
    private double stallSeconds;
    private double longestStall;

    PlaybackEvaluator(Plan plan, List<Scenario.Link> links, Attendance audience, Ticks ticks, RandomGenerator random) {
        this.plan = plan;
        boolean direct = switch (plan.delivery()) {
            case DeliveryScheme.Direct stream -> true;
            case DeliveryScheme.Relayed relayed -> false;
            case DeliveryScheme.Blocks blocks -> false;
        };
        startsOnServersWord = direct && plan.domains().stream().allMatch(domain -> domain.standby() == null);
        this.links = links;
        this.audience = audience;
        this.ticks = ticks;
        this.random = random;
    }

    void refuse(Stage stage, double arrival, DelayCause cause) {
        if (audience.judges(stage, arrival)) {
            viewers++;
            refused++;
            blamed.merge(cause, 1L, Long::sum);
        }
    }

    /** Judges a lane's viewers, given when each one's key was ready. */
    void follow(Lane lane, double[] keyReady) {
        boolean congested = lane.longestQueue() > 0;
        int worst = 0;
        double computed = Double.NEGATIVE_INFINITY;
        int tick = -1;
        int worstTick = 0;
        for (int viewer = 0, end = lane.countBy(audience.judgedSeconds); viewer < end; viewer++) {
            double arrival = lane.arrivals[viewer];
            worst = lane.earliestStart.seconds(viewer) >= lane.earliestStart.seconds(worst) ? viewer : worst;
            computed = Math.max(computed, lane.computed[viewer]);
            if (audience.judges(lane.stage, arrival)) {
                if (ticks.at(arrival) != tick) {
                    tick = ticks.at(arrival);
                    worstTick = congested ? worstCongestion(lane, tick) : tick;
                }
                follow(lane, viewer, worst, worstTick, keyReady[viewer], computed);
            }
        }
    }

    /** For a viewer who arrives in a tick, the tick of the download whose congestion is most beyond the lead that it has by then. */
    private int worstCongestion(Lane lane, int from) {
        int worst = from;
        for (int tick = from, last = ticks.at(ticks.time(from) + lane.stage.downloadSeconds()); tick <= last; tick++) {
            worst = beyondLead(lane, from, tick) > beyondLead(lane, from, worst) ? tick : worst;
        }
        return worst;
    }

    private double beyondLead(Lane lane, int arrivalTick, int tick) {
        return lane.congestion.seconds(tick)
                - (lane.stage.timetable().speed() - 1) * Math.max(0, tick - arrivalTick - 1) * ticks.seconds();
    }

    private void follow(Lane lane, int viewer, int worst, int worstTick, double keyReady, double computedAt) {
        double arrival = lane.arrivals[viewer];
        Timetable timetable = lane.stage.timetable();
        double promise = timetable.startupDelaySeconds();
        int laterChunks = lane.stage.layout().slices() - 1;

        // Each time below is the earliest start, counted from arrival, that something allows.
        double key = keyReady - arrival;
        double first = lane.firstChunk.seconds(viewer) - arrival;
        double firstQueued = first + lane.congestion.seconds(ticks.at(arrival));
        double passes = lane.earliestStart.seconds(worst) - arrival;
        double queue = beyondLead(lane, ticks.at(arrival), worstTick);

        Scenario.Link link = drawLink();
        double download =
                8.0 * lane.stage.layout().replyBytes() * plan.scheme().repliesDownloaded() / link.bitsPerSecond();
        double wire = ROUND_TRIPS_TO_START * link.latencySeconds()
                + download
                + link.jitterSeconds() * random.nextExponential();
        double firstChunk = Math.max(key, firstQueued) + wire;
        double shortfall = first + wire + laterChunks * Math.max(0, download - timetable.chunkSeconds());
        double worstJitter = link.jitterSeconds() == 0
                ? 0
                : -link.jitterSeconds() * Math.log(-Math.expm1(Math.log(random.nextDouble()) / (laterChunks + 1)));
        double unbroken = Math.max(
                Math.max(passes, queue) + wire, Math.max(shortfall, worstJitter + download + link.latencySeconds()));

        double computed = Math.max(key, computedAt - arrival);
        double allInHand = Math.max(unbroken, Math.max(computed, timetable.requestedAt(laterChunks)) + wire);
        double told = startsOnServersWord
                ? lane.toldAfter(computed) + wire + timetable.playbackBufferSeconds()
                : Double.POSITIVE_INFINITY;
        double safe = Math.min(promise, Math.min(allInHand, told));
        double startup = Math.max(firstChunk, safe);

        viewers++;
        if (Double.isFinite(startup)) {
            startups.add(startup);
            firstChunks.add(firstChunk);
        }
        double stall = Double.isFinite(unbroken) ? unbroken - startup : unbroken;
        DelayCause cause;
        if (stall > 1e-9) {
            stalled++;
            // A viewer who never finishes is charged the film's length.
            stallSeconds += Math.min(stall, lane.stage.objectSeconds());
            longestStall = Math.max(longestStall, Math.min(stall, lane.stage.objectSeconds()));
            cause = Math.max(passes, queue) <= safe
                    ? null
                    : queue > passes ? lane.congestion.cause(worstTick) : lane.earliestStart.cause(worst);
        } else if (startup > promise) {
            late++;
            cause = Math.max(key, firstQueued) <= promise
                    ? null
                    : key > firstQueued
                            ? DelayCause.on(DelayCause.Resource.KEYSERVER)
                            : first > promise
                                    ? lane.firstChunk.cause(viewer)
                                    : lane.congestion.cause(ticks.at(arrival));
        } else {
            return;
        }
        blamed.merge(cause == null ? DelayCause.on(DelayCause.Resource.LINK) : cause, 1L, Long::sum);
    }

    private Scenario.Link drawLink() {
        double draw = random.nextDouble();
        for (Scenario.Link link : links) {
            draw -= link.share();
            if (draw < 0) {
                return link;
            }
        }
        return Scenario.Link.PERFECT;
    }

    private static Verdict.@Nullable Percentiles percentiles(DoubleStream.Builder waits) {
        double[] sorted = waits.build().sorted().toArray();
        return sorted.length == 0 ? null : Verdict.Percentiles.of(sorted);
    }

    Verdict verdict(long seed, double concurrentViewers) {
        return new Verdict(
                plan.workload().tolerates(stalled + late + refused, viewers),
                plan.workload().shownBy(viewers),
                seed,
                concurrentViewers,
                audience.judgedSeconds,
                viewers,
                stalled,
                late,
                refused,
                stallSeconds,
                longestStall,
                percentiles(startups),
                percentiles(firstChunks),
                null,
                null,
                blamed.entrySet().stream()
                        .sorted(Map.Entry.<DelayCause, Long>comparingByValue().reversed())
                        .limit(MAX_CAUSES)
                        .map(entry -> entry.getKey().explain(plan, entry.getValue()))
                        .toList(),
                null);
    }
}
