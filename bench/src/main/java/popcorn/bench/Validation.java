package popcorn.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.cli.LoadRun;
import popcorn.client.PopcornClient;
import popcorn.core.library.LibraryFolder;
import popcorn.core.plan.Plan;
import popcorn.core.plan.Verdict;
import popcorn.core.units.Durations;
import popcorn.core.units.Figures;
import popcorn.packager.Packager;
import popcorn.planner.provision.Search;
import popcorn.sim.Scenario;
import popcorn.sim.Simulation;
import popcorn.sim.Traffic;
import popcorn.terminal.Table;

/**
 * Runs the same arrivals through the simulator and through real server processes.
 *
 * <p>One computer has to be both domains and all the viewers. So that the object servers are what runs out, both are
 * pinned to the first core and given the scalar kernel, and all else runs on the second; they are calibrated the same
 * way, side by side. Admission is switched off, since the simulator and the servers share that code and would agree
 * trivially: what is compared is the load at which playback really breaks.
 */
final class Validation {
    private static final int OBJECTS = 1536;
    private static final int OBJECT_SECONDS = 30;
    private static final int BYTES_PER_SECOND = 62_500;
    private static final String SCALAR = "-Dpopcorn.vector.bits=0";

    /** Arrivals go on for this long: the first viewers finish before the last come. */
    private static final double TRACE_SECONDS = 1.5 * OBJECT_SECONDS;

    private static final int BISECTIONS = 2;

    private final Path scratch;
    private final Table table = Table.of(
            "load",
            "viewers",
            "simulated",
            "real",
            "troubled, simulated",
            "troubled, real",
            "p99 startup, simulated",
            "p99 startup, real");

    Validation(Path scratch) {
        this.scratch = scratch;
    }

    void run() throws IOException, InterruptedException {
        Path films = Libraries.films(scratch, OBJECTS, OBJECT_SECONDS * BYTES_PER_SECOND);
        Programs.output(
                "taskset",
                "--all-tasks",
                "--cpu-list",
                "--pid",
                1,
                ProcessHandle.current().pid());
        calibrate();
        Plan plan = Libraries.admittingAll(largestPlanOnOneMachine(), cycle -> cycle);
        var library = new LibraryFolder(scratch.resolve("library"));
        new Packager(plan, library.root(), null).pack(films, Packager.Listener.SILENT);

        int predicted = Search.firstPassing(
                                1,
                                100_000,
                                viewers -> !simulate(plan, trace(viewers)).smooth())
                        .orElseThrow()
                - 1;
        try (var servers = new Servers(library, Validation::onFirstCore);
                PopcornClient client = servers.connect()) {
            // For the JIT compilers, which share the servers' half core.
            LoadRun.drive(client, trace(0.3 * predicted), new SplittableRandom(1));
            double carried = 0;
            double failed = 2;
            for (double load : List.of(0.5, 0.9, 1.3)) {
                if (compare(plan, client, load, predicted) && load < failed) {
                    carried = load;
                } else {
                    failed = Math.min(failed, load);
                }
            }
            for (int i = 0; i < BISECTIONS; i++) {
                double load = (carried + failed) / 2;
                if (compare(plan, client, load, predicted)) {
                    carried = load;
                } else {
                    failed = load;
                }
            }
            Suites.print(
                    "Planned for %.0f viewers; simulated capacity %d; real capacity from %.0f to %.0f"
                            .formatted(
                                    plan.workload().concurrentViewers(),
                                    predicted,
                                    carried * predicted,
                                    failed * predicted),
                    table);
        }
    }

    private static ProcessBuilder onFirstCore(List<Object> command) {
        return Programs.builder(
                SCALAR,
                Stream.concat(Stream.of("taskset", "--cpu-list", 0), command.stream())
                        .toArray());
    }

    private void calibrate() throws IOException, InterruptedException {
        var both = new ArrayList<Process>();
        for (String domain : List.of("a", "b")) {
            both.add(onFirstCore(List.of(
                            "bin/popcorn",
                            "calibrate",
                            "--threads",
                            1,
                            "--dir",
                            scratch,
                            "-o",
                            scratch.resolve(domain + ".yaml")))
                    .start());
        }
        for (Process process : both) {
            Programs.output(process);
        }
        System.out.println(Files.readString(scratch.resolve("a.yaml")));
    }

    private Plan largestPlanOnOneMachine() throws IOException {
        Plan largest = null;
        for (int viewers = 10; ; viewers += 10) {
            Plan plan = Libraries.plan(scratch, """
                    library: {files: films, bitrate: %d B/s, chunk: %d B}
                    workload: {concurrent_viewers: %d, startup_delay: 15 s, stall_probability: 1%%}
                    domains: [{name: a, machines: a.yaml}, {name: b, machines: b.yaml}]
                    """.formatted(BYTES_PER_SECOND, 2 * BYTES_PER_SECOND, viewers));
            if (plan.machineCount() > 3) {
                return requireNonNull(largest, "this computer is too slow for the validation's library");
            }
            largest = plan;
        }
    }

    /** The same Poisson arrivals at any load, only closer together. */
    private static double[] trace(double viewers) {
        var random = new SplittableRandom(1);
        return DoubleStream.iterate(
                        0,
                        time -> time < TRACE_SECONDS,
                        time -> time + random.nextExponential() * OBJECT_SECONDS / viewers)
                .toArray();
    }

    private static Verdict simulate(Plan plan, double[] trace) {
        var scenario =
                new Scenario(new Traffic.Replay(Arrays.stream(trace).boxed().toList()), List.of(), List.of(), false);
        return Simulation.run(plan, scenario, plan.workload().concurrentViewers(), 1, done -> {})
                .verdict();
    }

    /** Adds a row, and returns whether the real run was smooth. */
    private boolean compare(Plan plan, PopcornClient client, double load, int predicted)
            throws IOException, InterruptedException {
        double[] trace = trace(load * predicted);
        Verdict simulated = simulate(plan, trace);
        LoadRun real = LoadRun.drive(client, trace, new SplittableRandom(1));
        boolean smooth = plan.workload().tolerates(real.troubledViewers(), real.viewers());
        table.add(
                Figures.percent(load),
                Figures.count(Math.round(load * predicted)),
                simulated.smooth() ? "smooth" : "not smooth",
                smooth ? "smooth" : "not smooth",
                simulated.troubledViewers() + " of " + trace.length,
                real.troubledViewers() + " of " + trace.length,
                p99(simulated.startupSeconds()),
                p99(real.startupSeconds()));
        System.err.println(table.rows().getLast());
        return smooth;
    }

    private static String p99(Verdict.@Nullable Percentiles startup) {
        return startup == null ? "-" : Durations.format(startup.p99());
    }
}
