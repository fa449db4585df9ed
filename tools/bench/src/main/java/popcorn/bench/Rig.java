package popcorn.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import popcorn.plan.MachineType;
import popcorn.plan.Plan;
import popcorn.planner.provision.InfeasibleException;
import popcorn.planner.provision.Search;
import popcorn.planner.spec.SpecReader;

/** This computer's first core as an object server, and the plans for it. All else runs on the second. */
final class Rig {
    private static final int MAX_VIEWERS = 1 << 16;

    private Rig() {}

    /** Moves this process to the second core, and returns a machine file for the first. */
    static String calibrate(Path scratch, Seat seat) throws IOException, InterruptedException {
        Programs.pinThisProcess("1");
        return Programs.output(seat.builder(List.of("bin/popcorn", "calibrate", "--threads", 1, "--dir", scratch))
                .start());
    }

    /** The plan for the most viewers that the planner puts on one such machine a domain. The two others are a spec's YAML. */
    static Plan largestPlan(Path scratch, String machineFile, String library, String workload) throws IOException {
        Files.writeString(scratch.resolve("machine.yaml"), machineFile);
        IntFunction<Optional<Plan>> onOneMachine = viewers -> {
            try {
                return Optional.of(Libraries.plan(scratch, """
                                library: {%s}
                                workload: {concurrent_viewers: %d, stall_probability: 1%%, %s}
                                domains: [{name: a, machines: machine.yaml}, {name: b, machines: machine.yaml}]
                                """.formatted(library, viewers, workload)))
                        .filter(plan -> plan.domains().getFirst().machines().size() == 1);
            } catch (InfeasibleException e) {
                return Optional.empty();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        int tooMany = Search.firstPassing(
                        2, MAX_VIEWERS, viewers -> onOneMachine.apply(viewers).isEmpty())
                .orElseThrow();
        return onOneMachine
                .apply(tooMany - 1)
                .orElseThrow(() -> new IllegalStateException("this computer is too slow for the library"));
    }

    /** The machine of a file that calibrate wrote, as the planner reads it. */
    static MachineType typeIn(Path scratch, String machineFile) throws IOException {
        Files.writeString(scratch.resolve("machine.yaml"), machineFile);
        Path spec = Files.writeString(scratch.resolve("spec.yaml"), """
                library: {titles: 1, duration: 1 min, bitrate: 1 Mbps}
                workload: {concurrent_viewers: 1}
                domains: [{name: a, machines: machine.yaml}, {name: b, machines: machine.yaml}]
                """);
        return SpecReader.read(spec, List.of()).domains().getFirst().types().getFirst();
    }

    /** Poisson arrivals for so many seconds. A seed gives the same ones at any rate, only closer together. */
    static double[] arrivals(double perSecond, double seconds, long seed) {
        var random = new SplittableRandom(seed);
        return DoubleStream.iterate(0, time -> time < seconds, time -> time + random.nextExponential() / perSecond)
                .toArray();
    }
}
