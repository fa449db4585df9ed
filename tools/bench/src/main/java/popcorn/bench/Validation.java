package popcorn.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToDoubleFunction;
import popcorn.base.io.Staged;
import popcorn.base.text.Table;
import popcorn.base.units.Bytes;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.calibrate.Crowd;
import popcorn.calibrate.NoiseLibrary;
import popcorn.core.layout.Layout;
import popcorn.core.schedule.Timetable;
import popcorn.plan.Machine;
import popcorn.plan.Plan;
import popcorn.plan.Segment;
import popcorn.planner.provision.Search;
import popcorn.sim.Scenario;
import popcorn.sim.Simulation;
import popcorn.sim.Traffic;

/**
 * Holds the planner and the simulator to a real object server, on the {@link Rig}.
 *
 * <p>Admission is switched off, since the simulator and the server share that code and would agree trivially: what is
 * compared is the load at which playback breaks.
 */
final class Validation {
    private static final int ROUNDS = Integer.getInteger("popcorn.validate.rounds", 3);
    private static final int OBJECT_SECONDS = 12;
    private static final int STARTUP_SECONDS = 3;
    private static final int CHUNK_BYTES = 125_000;

    /** 3 GB. More would make batches too small for a processor-bound plan. */
    private static final int MAX_TITLES = 2000;

    private static final int SMALL_BATCH = 32;

    private static final double TRACE_SECONDS = 30;

    /** Real loads are tried this factor apart, and then once between the last two. */
    private static final double STEP = 1.12;

    /** What a plan is to be limited by. */
    private enum Bound {
        /** On the scalar loops. With a fast kernel a small batch waits for the disk, and more viewers cost it nothing. */
        SMALL_BATCHES("small batches", Seat.on("0").withScalarKernel()),
        PROCESSOR("processor-bound", Seat.on("0")),
        DISK("disk-bound", Seat.on("0").withSlowDisk());

        final String description;

        @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
        final Seat seat;

        Bound(String description, Seat seat) {
            this.description = description;
            this.seat = seat;
        }
    }

    /** Viewers at once; the real capacity lies between the load that was carried and the one that was not. */
    private record Round(Plan plan, double simulated, double carried, double failed) {
        double planned() {
            return plan.workload().concurrentViewers();
        }

        double real() {
            return Math.sqrt(carried * failed);
        }

        Machine.Load load() {
            return requireNonNull(
                    plan.domains().getFirst().machines().getFirst().load());
        }
    }

    private final Path scratch;

    Validation(Path scratch) {
        this.scratch = scratch;
    }

    void run() throws IOException, InterruptedException {
        Map<Bound, List<Round>> rounds = new EnumMap<>(Bound.class);
        for (int seed = 1; seed <= ROUNDS; seed++) {
            for (Bound bound : Bound.values()) {

                String machineFile = Rig.calibrate(scratch, bound.seat);
                System.err.print(machineFile);
                try (Staged folder = Staged.scratch(scratch)) {
                    rounds.computeIfAbsent(bound, key -> new ArrayList<>())
                            .add(round(
                                    planFor(bound, machineFile),
                                    bound.seat,
                                    folder.path().resolve("library"),
                                    seed));
                }
                System.err.println(cellsOf(bound, rounds.get(bound).getLast()));
            }
        }
        Table table = Table.of(
                "plan",
                "library",
                "mean batch",
                "disk busy",
                "core busy",
                "planned",
                "simulated",
                "real",
                "simulated / real",
                "planned / real");
        Table medians = Table.of("plan", "simulated / real", "planned / real");
        rounds.forEach((bound, all) -> {
            all.forEach(round -> table.add(cellsOf(bound, round).toArray(String[]::new)));
            medians.add(
                    bound.description,
                    Suites.ratio(Suites.median(all, round -> round.simulated / round.real()), 1),
                    Suites.ratio(Suites.median(all, round -> round.planned() / round.real()), 1));
        });
        Suites.print("The most viewers at once on one core, in each round", table);
        Suites.print("Medians", medians);
    }

    private static List<String> cellsOf(Bound bound, Round round) {
        Layout layout = round.plan.layout(0);
        return List.of(
                bound.description,
                new Bytes(layout.slices() * layout.sliceBytes()).toString(),
                Formats.count(Math.round(meanBatch(round.plan))),
                Formats.percent(round.load().disk()),
                Formats.percent(round.load().cpu()),
                Formats.count(Math.round(round.planned())),
                Formats.count(Math.round(round.simulated)),
                Formats.count(Math.round(round.real())),
                Suites.ratio(round.simulated, round.real()),
                Suites.ratio(round.planned(), round.real()));
    }

    /** Over all passes, at the planned load. */
    private static double meanBatch(Plan plan) {
        ToDoubleFunction<Segment> passes = segment -> segment.slices() / segment.cycleSeconds();
        return plan.segments().stream()
                        .mapToDouble(segment -> segment.batchMean() * passes.applyAsDouble(segment))
                        .sum()
                / plan.segments().stream().mapToDouble(passes).sum();
    }

    private Plan planFor(Bound bound, String machineFile) throws IOException {
        return switch (bound) {
            case PROCESSOR -> largestPlan(machineFile, titlesReadIn(0.14, machineFile));
            case DISK -> largestPlan(machineFile, titlesReadIn(0.25, machineFile));
            case SMALL_BATCHES -> {
                int titles = MAX_TITLES / 4;
                Plan plan = largestPlan(machineFile, titles);
                while (meanBatch(plan) >= SMALL_BATCH - 0.5) {
                    // A larger library leaves room for fewer viewers.
                    titles = (int) (titles * Math.max(1.02, Math.cbrt(meanBatch(plan) / SMALL_BATCH)));
                    plan = largestPlan(machineFile, titles);
                }
                yield plan;
            }
        };
    }

    /** How long the disk takes to read a library, as a share of an object's duration, decides what its passes wait for. */
    private int titlesReadIn(double share, String machineFile) throws IOException {
        return (int)
                Math.min(MAX_TITLES, share * Rig.typeIn(scratch, machineFile).readBps() / 8 / CHUNK_BYTES);
    }

    private Plan largestPlan(String machineFile, int titles) throws IOException {
        return Rig.largestPlan(
                scratch,
                machineFile,
                "titles: %d, duration: %d s, bitrate: %d B/s, chunk: %<d B"
                        .formatted(titles, OBJECT_SECONDS, CHUNK_BYTES),
                "startup_delay: %d s, playback_buffer: 0.1 s".formatted(STARTUP_SECONDS));
    }

    private Round round(Plan planned, Seat seat, Path folder, long seed) throws IOException, InterruptedException {
        Plan plan = Libraries.admittingAll(planned, cycle -> cycle);
        double simulated = simulatedCapacity(plan, seed);
        System.err.printf("planned %.0f, simulated %.0f%n", plan.workload().concurrentViewers(), simulated);
        NoiseLibrary library = NoiseLibrary.write(folder, plan.layout(0)).withTimetable(plan.timetable(0));
        // Replies get half of this, as they do in the plan.
        Seat withMemory = seat.withOptions("-Xmx%dm"
                .formatted(plan.domains().getFirst().machineTypes().getFirst().memoryBytes() >> 20));
        try (var server = new TlsServer(library.folder(), library.tokenKey(), withMemory, scratch);
                Crowd crowd = server.crowd()) {
            server.warmUp(crowd, (int) simulated, 1);
            server.warmUp(crowd, (int) (simulated / 2), OBJECT_SECONDS);
            // Viewers who keep to the timetable take paths that the JIT has not seen yet.
            boolean unused = carries(plan, server, crowd, plan.workload().concurrentViewers(), seed);
            double carried = 0;
            double failed = Double.POSITIVE_INFINITY;
            for (double viewers = simulated; failed / carried > 1.001 * Math.sqrt(STEP); ) {
                if (viewers < 1) {
                    throw new IllegalStateException("the server does not carry one viewer");
                }
                if (carries(plan, server, crowd, viewers, seed)) {
                    carried = viewers;
                } else {
                    failed = viewers;
                }
                viewers = carried == 0 ? failed / STEP : Math.min(carried * STEP, Math.sqrt(carried * failed));
            }
            return new Round(plan, simulated, carried, failed);
        }
    }

    private static double[] trace(double viewers, long seed) {
        return Rig.arrivals(viewers / OBJECT_SECONDS, TRACE_SECONDS, seed);
    }

    /** The key server is not part of the comparison, and so is made quick. */
    private static double simulatedCapacity(Plan plan, long seed) {
        List<Scenario.Fault> quickKeys = plan.keyserver().machines().stream()
                .map(machine -> new Scenario.Fault(machine.id(), 0, false, 1000, 1000))
                .toList();
        return Search.firstPassing(1, 100_000, viewers -> {
                            var traffic = new Traffic.Replay(
                                    Arrays.stream(trace(viewers, seed)).boxed().toList());
                            return !Simulation.run(
                                            plan,
                                            new Scenario(traffic, quickKeys, List.of(), false),
                                            viewers,
                                            seed,
                                            done -> {})
                                    .verdict()
                                    .smooth();
                        })
                        .orElseThrow()
                - 1;
    }

    /** Whether enough viewers had every chunk by when it plays. */
    private static boolean carries(Plan plan, TlsServer server, Crowd crowd, double viewers, long seed)
            throws IOException, InterruptedException {
        Timetable timetable = plan.timetable(0);
        double[] arrivals = trace(viewers, seed);
        Set<Integer> troubled = ConcurrentHashMap.newKeySet();
        var viewings = new ArrayList<CompletableFuture<Void>>();
        double serverCpu = -server.cpuSeconds();
        long crowdCpu = -crowd.cpuNanos();
        long start = System.nanoTime();
        // Once too many are in trouble, those still to come cannot mend it.
        for (int next = 0;
                next < arrivals.length && plan.workload().tolerates(troubled.size(), arrivals.length);
                next++) {
            int viewer = next;
            Thread.sleep(Durations.ofSeconds(arrivals[viewer]).minusNanos(System.nanoTime() - start));
            viewings.add(crowd.view(OBJECT_SECONDS, Crowd.Pace.TIMETABLE, (slice, seconds) -> {
                if (seconds > timetable.startupDelaySeconds() + timetable.playsAt(slice)) {
                    troubled.add(viewer);
                }
            }));
        }
        CompletableFuture.allOf(viewings.toArray(CompletableFuture<?>[]::new)).join();
        System.err.printf(
                "  %.0f viewers: %d of %d troubled; processor seconds: server %.1f, viewers %.1f%n",
                viewers,
                troubled.size(),
                viewings.size(),
                serverCpu + server.cpuSeconds(),
                (crowdCpu + crowd.cpuNanos()) / 1e9);
        return plan.workload().tolerates(troubled.size(), arrivals.length);
    }
}
