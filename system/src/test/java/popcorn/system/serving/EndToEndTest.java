package popcorn.system.serving;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.cli.Cli;
import popcorn.client.Delivery;
import popcorn.client.PopcornClient;
import popcorn.plan.Plan;
import popcorn.system.rig.Up;
import popcorn.system.rig.Workbench;

/** The launchers and separate processes, as users meet them. */
@Timeout(400)
class EndToEndTest {
    private static final Path POPCORN = Workbench.POPCORN;

    @TempDir
    Path folder;

    private Up up;

    private List<ProcessHandle> up(Workbench bench, Map<String, String> environment)
            throws IOException, InterruptedException {
        up = Up.in(bench, environment, "library", "--client-config", "client.json");
        return up.process().descendants().toList();
    }

    @AfterEach
    void stop() throws InterruptedException {
        if (up != null) {
            up.stop();
        }
    }

    @Test
    @Tag("viewer")
    void twentyViewersEachGetTheirOwnOfTwoHundredFiles() throws Exception {
        var bench =
                new Workbench(folder, IntStream.range(0, 200).map(i -> 1255 * i).toArray());
        // Too small for the library, so that each domain needs several.
        String small =
                "[{name: small, vcpus: 2, memory: 1 GB, storage: 35 MB, sequential_read: 2 Gbps, sequential_write: 1 Gbps, xor: {1: 20 Gbps, 64: 300 Gbps}}]";
        bench.pack("domains.*.machines=" + small, "workload.concurrent_viewers=40");
        List<ProcessHandle> servers = up(bench, Map.of());
        assertThat(servers)
                .hasSize(Plan.read(folder.resolve("plan.json")).machineCount())
                .hasSizeGreaterThanOrEqualTo(5);

        try (PopcornClient client = PopcornClient.connect(folder.resolve("client.json"));
                ExecutorService viewers = Executors.newVirtualThreadPerTaskExecutor()) {
            assertThat(client.titles()).hasSize(200);
            var random = new Random(1);
            var downloads = new LinkedHashMap<Integer, Future<Delivery>>();
            for (int viewer = 0; viewer < 20; viewer++) {
                int film = viewer * 199 / 19;
                Thread.sleep(random.nextInt(400));
                downloads.put(
                        film,
                        viewers.submit(() -> client.download(
                                client.find("film-" + film).orElseThrow(), folder.resolve("copy-" + film))));
            }
            for (Map.Entry<Integer, Future<Delivery>> download : downloads.entrySet()) {
                assertThat(download.getValue().get().bytesReceived())
                        .isEqualTo(downloads.get(0).get().bytesReceived());
                assertThat(folder.resolve("copy-" + download.getKey()))
                        .hasSameBinaryContentAs(bench.film(download.getKey()));
            }
        }

        stop();
        assertThat(servers).noneMatch(ProcessHandle::isAlive);
        assertThat(folder.resolve("client.json")).exists();
        assertThat(Files.readString(up.log()))
                .contains("keyserver-1: SEAL 4.", "kernel: ")
                .doesNotContain("Exception", "error", "{\"time\"");
    }

    @Test
    void mirrorsServeBlocksAndEndWithUp() throws Exception {
        var bench = new Workbench(folder, 10, 70_000);
        bench.pack("library={files: films, layout: blocks, public: true}", "workload={request_rate: 1/s}");
        List<ProcessHandle> servers = up(bench, Workbench.FULL_JVM);
        assertThat(Files.readString(up.log())).contains("-bit vectors");
        Cli.popcorn(
                        "get",
                        "film-1",
                        "--min-anonymity=1",
                        "--config",
                        folder.resolve("client.json"),
                        "-o",
                        folder.resolve("copy"))
                .succeeded();
        assertThat(folder.resolve("copy")).hasSameBinaryContentAs(bench.film(1));

        up.process().destroyForcibly().waitFor();
        Workbench.until(() -> servers.stream().noneMatch(Workbench::isRunning));
    }

    @Test
    void aCalibrationIsAMachineFileAndTheScalarKernelSaysWhy() throws Exception {
        var bench = new Workbench(folder, 10);
        // With less memory it times fewer viewers at once.
        bench.exec(
                        Map.of("POPCORN_JAVA_OPTS", "-Xmx1g -XX:+UseSerialGC -XX:-UseTransparentHugePages"),
                        POPCORN,
                        "calibrate",
                        "--scratch",
                        "8 MB",
                        "--threads",
                        1,
                        "--turn=20ms",
                        "--rounds=1",
                        "-o",
                        "here.yaml")
                .succeeded();
        assertThat(Plan.read(bench.plan("domains.a={name: a, machines: here.yaml}"))
                        .domains()
                        .getFirst()
                        .machineTypes()
                        .getFirst()
                        .xorEstimated())
                .isFalse();

        String json = bench.exec(
                        Map.of(),
                        POPCORN,
                        "bench",
                        "kernel",
                        "--rows",
                        9,
                        "--row-bytes",
                        1,
                        "--batch",
                        3,
                        "--format",
                        "json")
                .succeeded()
                .out();
        assertThat(new ObjectMapper().readTree(json).at("/results/0/gbps").asDouble())
                .isPositive();
        assertThat(json).contains("scalar loops, because this JVM does not run HotSpot's C2");
    }
}
