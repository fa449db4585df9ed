package popcorn.system.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.base.concurrent.Tasks;
import popcorn.base.io.Json;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.client.Delivery;
import popcorn.core.config.RevocationList;
import popcorn.core.config.Tokens;
import popcorn.core.crypto.SigningKey;
import popcorn.core.library.LibraryFolder;
import popcorn.core.protocol.Routes;
import popcorn.system.rig.Fleet;
import popcorn.system.rig.Workbench;

/** Real processes that are killed, stopped and swamped while viewers watch. */
@Timeout(400)
@Tag("viewer")
class FailureTest {
    @TempDir
    Path folder;

    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stop() {
        threads.shutdownNow();
    }

    /** Returns once every one has been admitted. */
    private List<Fleet.Viewer> audience(Fleet fleet, int from, int viewers) throws IOException, InterruptedException {
        var audience = new CopyOnWriteArrayList<Fleet.Viewer>();
        Tasks.limited(
                IntStream.range(from, from + viewers).boxed().toList(),
                viewers,
                done -> {},
                viewer -> audience.add(fleet.admit(viewer, viewer % 3)));
        return audience;
    }

    /** Whether viewers stall meanwhile depends on the computer, so the simulated cluster and a benchmark judge that. */
    @Test
    void withASpareAMachineMayBeKilledAndWithoutOneARestartWillDo() throws Exception {
        var bench = new Workbench(folder, 250_000, 1234, 249_999);
        LibraryFolder library = bench.pack(
                "library.bitrate=200 kbps",
                "workload.concurrent_viewers=100",
                "workload.startup_delay=10 s",
                "domains.a.spare_machines=1");
        try (Fleet fleet = Fleet.started(bench, library)) {
            assertThat(fleet.manifest.domains().getFirst().machines()).hasSize(2);
            List<Fleet.Viewer> bereaved = audience(fleet, 0, 4);
            fleet.kill("a-2");
            bereaved.addAll(audience(fleet, 4, 2));
            for (Fleet.Viewer viewer : bereaved) {
                viewer.finish();
            }
            fleet.start("a-2");

            List<Fleet.Viewer> audience = audience(fleet, 0, 3);
            fleet.kill("b-1");
            fleet.start("b-1");
            // Told to stop, it turns newcomers over to the standby and sees its own viewers out.
            fleet.process("a-1").toHandle().destroy();
            Workbench.until(() -> !fleet.admin("a-1", "/ready").contains("\"ready\":true"));
            audience.addAll(audience(fleet, 3, 2));
            for (Fleet.Viewer viewer : audience) {
                viewer.finish();
            }
            assertThat(fleet.process("a-1").waitFor()).isEqualTo(143);

            String counts = fleet.admin("keyserver-1", "/counts");
            fleet.kill("keyserver-1");
            fleet.start("keyserver-1");
            assertThat(fleet.admin("keyserver-1", "/counts"))
                    .isEqualTo(counts)
                    .contains("\"viewer-0\":2", "\"viewer-4\":2", "\"viewer-5\":1");
            assertThat(fleet.log("a-2") + fleet.log("keyserver-1")).doesNotContain("SEVERE", "viewer-", "film-");
        }
    }

    @Test
    void pastCapacityNewcomersAreRefusedAndTheAdmittedPlayOn() throws Exception {
        var bench = new Workbench(folder, 200_000, 1, 2);
        var plan = (ObjectNode)
                new ObjectMapper().readTree(bench.plan("delivery=relay").toFile());
        plan.withArray("segments")
                .forEach(segment -> ((ObjectNode) segment).put("batch_max", 1).put("cycle_seconds", 3600));
        Cli.popcorn(
                        "pack",
                        Files.writeString(folder.resolve("plan.json"), plan.toString()),
                        "-o",
                        folder.resolve("library"))
                .succeeded();
        try (Fleet fleet = Fleet.started(bench, new LibraryFolder(folder.resolve("library")))) {
            Future<Delivery> admitted = fleet.watch(threads, 0, 0);
            Workbench.until(() -> fleet.metric("a-1", "popcorn_batch_size_count") > 0);

            assertThatThrownBy(fleet.watch(threads, 1, 1)::get)
                    .cause()
                    .hasMessage("the service is full. Try again in 60 min.");
            assertThat(admitted.get().bytesReceived())
                    .as("one copy, relayed under TLS")
                    .isLessThan(220_000);
        }
    }

    @Test
    void aSpareKeyServerStandsInForAllButQuotasAndARevocationOutlivesARestart() throws Exception {
        var bench = new Workbench(folder, 100_000, 99_000);
        LibraryFolder library =
                bench.pack("workload.concurrent_viewers=2", "keyserver={provider: local, spare_machines: 1}");
        try (Fleet fleet = new Fleet(
                        bench,
                        library,
                        id -> id.startsWith("key")
                                ? List.of(library.root(), "--ledger=" + id + ".db")
                                : List.of(library.root()))
                .start()) {
            String home = Tokens.home("viewer-0", fleet.manifest.keyservers());
            String spare =
                    Tokens.inOrder("viewer-0", fleet.manifest.keyservers()).getLast();
            Tokens revoked = Tokens.parse(fleet.tokenFile("gone"));
            Tokens limited = Tokens.parse(fleet.tokenFile("viewer-0", "--quota", 5));
            Object[] revoke = {
                "revoke",
                library.root(),
                "--config",
                fleet.config,
                "--list",
                folder.resolve("list.json"),
                "--wait",
                "0",
                "--subscriber",
                "gone"
            };
            fleet.admit(0, 0).finish();

            fleet.kill(home);
            fleet.admit(0, 1).finish();
            assertThat(fleet.statusOf(spare, limited)).isEqualTo(421);
            assertThat(fleet.statusOf("a-1", revoked)).isEqualTo(200);
            CommandResult partly = Cli.popcorn(revoke);
            assertThat(partly.status()).isEqualTo(1);
            assertThat(partly.err()).contains(home + " was not told", "1 of 2 key servers");

            Workbench.until(() -> fleet.statusOf("a-1", revoked) == 401);
            fleet.kill("a-1");
            fleet.start(home, "a-1");
            assertThat(fleet.statusOf("a-1", revoked)).isEqualTo(401);
            Cli.popcorn(Arrays.copyOf(revoke, revoke.length - 2)).succeeded();
            for (String id : List.of(home, spare)) {
                assertThat(fleet.statusOf(id, revoked)).as(id).isEqualTo(401);
            }
            Workbench.until(() -> fleet.statusOf("b-1", revoked) == 401);
            byte[] forged = Json.write(RevocationList.EMPTY.with(Map.of("viewer-0", Long.MAX_VALUE)))
                    .getBytes(UTF_8);
            assertThat(fleet.send(
                                    home,
                                    "PUT",
                                    Routes.REVOCATIONS,
                                    forged,
                                    Routes.SIGNATURE_HEADER,
                                    RevocationList.sign(forged, SigningKey.fresh()))
                            .statusCode())
                    .isEqualTo(401);
            assertThat(fleet.statusOf(home, limited)).isEqualTo(200);

            Cli.popcorn("ledger", "merge", folder.resolve(home + ".db"), folder.resolve(spare + ".db"))
                    .succeeded();
            assertThat(fleet.admin(home, "/counts")).contains("\"viewer-0\":2");
        }
    }
}
