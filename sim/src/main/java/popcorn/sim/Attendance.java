package popcorn.sim;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.ObjDoubleConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.base.BadInputException;
import popcorn.base.units.Formats;
import popcorn.plan.Plan;
import popcorn.plan.Segment;

/**
 * Everyone who arrives in a run, by collection and in order. Only those who come up to {@link #judgedSeconds} are judged;
 * before and after them others keep the load up, so that those viewers meet a system in full swing.
 */
final class Attendance {
    static final int MAX_VIEWERS = 20_000_000;

    /** A steady run aims at this many times the viewers that it takes to expect one failure at the allowed rate. */
    private static final double RESOLUTION = 100;

    private static final double MAX_SAMPLED_VIEWERS = 1e6;
    private static final double MAX_SAMPLED_PASSES = 1e6;

    /** It goes on for this many, if it takes them to reach a conclusive number of viewers. */
    private static final double MAX_PASSES = 2e7;

    final List<double[]> arrivals = new ArrayList<>();

    /** How long the run lasts, without its warm-up and the time that its last viewers take to finish. */
    private final double measuredSeconds;

    /** All of that time, or in a sample the first of it. */
    final double judgedSeconds;

    /** From before the first arrival until the last measured viewer has finished. */
    final double start;

    final double end;

    private final Plan plan;
    private final List<Stage> stages;
    private final Traffic traffic;
    private final Demand demand;
    private final RandomGenerator random;

    /** Requests a second, by collection. */
    private final double[] rates;

    private long drawn;

    Attendance(
            Plan plan,
            List<Stage> stages,
            Traffic traffic,
            double concurrentViewers,
            PassCoverage scope,
            RandomGenerator random) {
        this.plan = plan;
        this.stages = stages;
        this.traffic = traffic;
        this.random = random;
        demand = Demand.of(plan);
        rates = stages.stream()
                .mapToDouble(stage -> plan.library().arrivalsPerSecond(stage.collection(), concurrentViewers)
                        / demand.queriesPerRequest())
                .toArray();
        double longest =
                stages.stream().mapToDouble(Stage::viewingSeconds).max().orElseThrow();
        measuredSeconds = switch (traffic) {
            case Traffic.Steady steady -> Objects.requireNonNullElseGet(steady.seconds(), this::enoughSeconds);
            case Traffic.Curve curve -> curve.seconds();
            case Traffic.Burst burst -> Math.max(endOf(burst), conclusiveSeconds());
            case Traffic.Moment moment -> moment.seconds();
            case Traffic.Replay replay -> replay.seconds().getLast();
        };
        judgedSeconds = scope == PassCoverage.SAMPLE && traffic instanceof Traffic.Steady
                ? Math.min(measuredSeconds, sampleSeconds())
                : measuredSeconds;
        start = stages.stream().mapToDouble(this::warmUpFrom).min().orElseThrow();
        end = measuredSeconds + longest;
        List<DoubleStream.Builder> replayed = replayed();
        for (Stage stage : stages) {
            arrivals.add(
                    queries(requests(stage, replayed.get(stage.collection())).toArray()));
        }
    }

    private double judgedFrom(Stage stage) {
        return traffic instanceof Traffic.Moment ? -stage.viewingSeconds() : 0;
    }

    private double warmUpFrom(Stage stage) {
        return judgedFrom(stage) - stage.viewingSeconds();
    }

    /** A trace names no titles, so each of its arrivals draws a collection. */
    private List<DoubleStream.Builder> replayed() {
        List<DoubleStream.Builder> times =
                Stream.generate(DoubleStream::builder).limit(stages.size()).toList();
        if (traffic instanceof Traffic.Replay replay) {
            double total = Arrays.stream(rates).sum();
            for (double time : replay.seconds()) {
                int collection = 0;
                for (double left = rates.length == 1 ? 0 : random.nextDouble() * total;
                        collection + 1 < rates.length && left >= rates[collection];
                        collection++) {
                    left -= rates[collection];
                }
                times.get(collection).add(time);
            }
        }
        return times;
    }

    private DoubleStream requests(Stage stage, DoubleStream.Builder replayed) {
        double rate = rates[stage.collection()];
        double from = warmUpFrom(stage);
        return switch (traffic) {
            case Traffic.Steady steady -> poisson(rate, from, end);
            case Traffic.Moment moment -> poisson(rate, from, end);
            case Traffic.Curve curve -> {
                double peak = curve.points().stream()
                        .mapToDouble(Traffic.Curve.Point::load)
                        .max()
                        .orElseThrow();
                yield poisson(rate * peak, from, end).filter(time -> random.nextDouble() * peak < curve.loadAt(time));
            }
            case Traffic.Burst burst -> withCrowd(stage, burst);
            case Traffic.Replay replay -> replayed.build();
        };
    }

    private DoubleStream withCrowd(Stage stage, Traffic.Burst burst) {
        double crowd = burst.viewers() * plan.library().shareOfCrowd(stage.collection(), burst.lengthClasses());
        return DoubleStream.concat(
                        crowd == 0
                                ? DoubleStream.empty()
                                : poisson(
                                                crowd / burst.overSeconds(),
                                                burst.atSeconds(),
                                                burst.atSeconds() + burst.overSeconds())
                                        .flatMap(time -> IntStream.range(0, requestsEach(burst))
                                                .mapToDouble(part -> time + part * stage.downloadSeconds())),
                        poisson(rates[stage.collection()], warmUpFrom(stage), end))
                .sorted();
    }

    /** A stream's parts are asked for one after another, and a file's blocks in one request. */
    private int requestsEach(Traffic.Burst burst) {
        return demand.arriveTogether() ? 1 : burst.parts();
    }

    /** When the last of its crowd has finished. */
    private double endOf(Traffic.Burst burst) {
        return burst.atSeconds()
                + burst.overSeconds()
                + stages.stream()
                        .filter(stage -> burst.lengthClasses()
                                .contains(
                                        plan.library().idOf(stage.collection()).lengthClass()))
                        .mapToDouble(
                                stage -> (requestsEach(burst) - 1) * stage.downloadSeconds() + stage.viewingSeconds())
                        .max()
                        .orElseThrow();
    }

    /** A request is as many arrivals at one instant as it has queries. */
    private double[] queries(double[] requests) {
        if (!demand.arriveTogether()) {
            count(requests.length);
            return requests;
        }
        DoubleStream.Builder queries = DoubleStream.builder();
        for (double time : requests) {
            int parts = demand.drawQueries(random);
            count(parts);
            for (int part = 0; part < parts; part++) {
                queries.add(time);
            }
        }
        return queries.build().toArray();
    }

    private void count(int queries) {
        drawn += queries;
        if (drawn > MAX_VIEWERS) {
            throw new BadInputException("this run would follow more than %s queries. Simulate a shorter time."
                    .formatted(Formats.count(MAX_VIEWERS)));
        }
    }

    private double passesPerSecond() {
        double passesPerSecond = 0;
        for (Segment segment : plan.segments()) {
            passesPerSecond += segment.slices()
                    * plan.domains().size()
                    * Math.min(rates[segment.inCollection()], plan.lanes() / segment.cycleSeconds());
        }
        return passesPerSecond;
    }

    /** How long it takes for a conclusive number to come, within the limits on a run. */
    private double conclusiveSeconds() {
        double needed = Math.min(MAX_SAMPLED_VIEWERS / demand.queriesPerRequest(), conclusiveViewers());
        return Math.min(needed / Arrays.stream(rates).sum(), MAX_PASSES / passesPerSecond());
    }

    private double enoughSeconds() {
        double rate = Arrays.stream(rates).sum();
        double meanObject = stages.stream()
                .mapToDouble(stage -> rates[stage.collection()] / rate * stage.objectSeconds())
                .sum();
        double most = MAX_SAMPLED_VIEWERS / demand.queriesPerRequest();
        double sampled = Math.min(most, RESOLUTION / plan.workload().stallProbability());
        return Math.max(
                Math.max(Math.max(2 * meanObject, 30 / rate), conclusiveSeconds()),
                Math.min(sampled / rate, MAX_SAMPLED_PASSES / passesPerSecond()));
    }

    /** Four standard deviations more than it takes, since their number is random. */
    private double conclusiveViewers() {
        return Math.pow(Math.sqrt((double) plan.workload().viewersToShowSmooth()) + 2, 2);
    }

    /** Long enough to be conclusive, and for viewers to come at every point of every cycle. */
    private double sampleSeconds() {
        double seconds = conclusiveViewers() / Arrays.stream(rates).sum();
        for (Segment segment : plan.segments()) {
            seconds = Math.max(seconds, segment.cycleSeconds());
        }
        return seconds;
    }

    private DoubleStream poisson(double rate, double from, double to) {
        if (rate * (to - from) > MAX_VIEWERS) {
            throw new BadInputException(
                    "this run would follow %s viewers, and the limit is %s. Simulate fewer, or a shorter time."
                            .formatted(Formats.count((long) (rate * (to - from))), Formats.count(MAX_VIEWERS)));
        }
        DoubleStream.Builder times = DoubleStream.builder();
        for (double time = from + random.nextExponential() / rate; time < to; time += random.nextExponential() / rate) {
            times.add(time);
        }
        return times.build();
    }

    boolean measures(Stage stage, double arrival) {
        return arrival >= judgedFrom(stage) && arrival <= measuredSeconds;
    }

    boolean judges(Stage stage, double arrival) {
        return arrival >= judgedFrom(stage) && arrival <= judgedSeconds;
    }

    /** Hands over every arrival with its collection, in order of time. */
    void inOrder(ObjDoubleConsumer<Stage> visitor) {
        int[] next = new int[stages.size()];
        var waiting = new PriorityQueue<Stage>(
                Comparator.comparingDouble(stage -> arrivals.get(stage.collection())[next[stage.collection()]]));
        stages.stream()
                .filter(stage -> arrivals.get(stage.collection()).length > 0)
                .forEach(waiting::add);
        for (Stage stage = waiting.poll(); stage != null; stage = waiting.poll()) {
            double[] times = arrivals.get(stage.collection());
            // The last collection to have any left needs no merging.
            int end = waiting.isEmpty() ? times.length : next[stage.collection()] + 1;
            for (int i = next[stage.collection()]; i < end; i++) {
                visitor.accept(stage, times[i]);
            }
            next[stage.collection()] = end;
            if (end < times.length) {
                waiting.add(stage);
            }
        }
    }
}
