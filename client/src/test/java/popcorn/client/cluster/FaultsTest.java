package popcorn.client.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import popcorn.base.io.Json;
import popcorn.client.PopcornClient;
import popcorn.client.PopcornException;
import popcorn.client.TitleStream;
import popcorn.client.cluster.SimulatedLibrary.Edition;
import popcorn.core.config.Tokens;
import popcorn.core.protocol.Query;
import popcorn.core.protocol.Routes;

/** What a viewer gets when machines and networks fail. Stalls are judged here, where no time depends on the computer. */
class FaultsTest {
    private static final int FILM = 23;

    @TempDir
    Path folder;

    private SimulatedCluster cluster;

    private void serve(Topology topology) throws IOException {
        serve(topology, 1);
    }

    private void serve(Topology topology, long seed) throws IOException {
        stop();
        cluster = new SimulatedCluster(new SimulatedLibrary(topology, Edition.honest(1)), seed, folder);
    }

    @AfterEach
    void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private static double seconds(Call call) {
        return call.sentNanos / 1e9;
    }

    @Test
    void aSeedReplaysARun() throws Exception {
        var traces = new ArrayList<List<String>>();
        for (int seed : new int[] {1, 1, 2}) {
            serve(Topology.DIRECT, seed);
            cluster.watch(FILM);
            traces.add(cluster.network.trace);
        }

        assertThat(traces.get(0)).isEqualTo(traces.get(1)).isNotEqualTo(traces.get(2));
    }

    @Test
    void eachSliceIsAskedForOnItsTimeAndNothingIsLeftOnTheServers() throws Exception {
        serve(Topology.DIRECT);

        assertThat(cluster.watch(0).stalled()).isZero();

        double start = seconds(cluster.calls("key", "GET", "allowance").getFirst());
        for (int slice = 1; slice < 6; slice++) {
            assertThat(cluster.polls("d", slice))
                    .extracting(call -> Math.round(1000 * (seconds(call) - start)))
                    .containsExactly(4000L * slice, 4000L * slice);
        }
        assertThat(cluster.machines).allMatch(machine -> machine.viewers() == 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"d0-1", "d0-2", "d1-1", "d1-2"})
    void withAStandbyAnyMachineMayDieAtAnyTimeWithoutAStall(String machine) throws Exception {
        for (Topology topology : List.of(Topology.DIRECT, Topology.RELAYED)) {
            for (double at = 0; at < 24; at += 1.7) {
                serve(topology.withMachines(2, 1, true));
                cluster.after(at, cluster.machine(machine)::kill);

                assertThat(cluster.watch(FILM).stalled())
                        .as("%s at %s s", topology, at)
                        .isZero();
                assertThat(cluster.sharesSentTo(machine.substring(0, 2))).hasSize(1);
            }
        }
    }

    @Test
    void aQueryThatIsLostOnItsWayToARestartedMachineIsSentAgain() throws Exception {
        serve(Topology.DIRECT.withMachines(1, 1, false));
        cluster.outage("d0-1", 10, 3);
        cluster.network.intercept = call -> {
            if (call.machine.equals("d0-1")
                    && call.is("PUT", Routes.QUERY)
                    && seconds(call) > 10
                    && seconds(call) < 20) {
                call.cut("nothing answers there");
            }
            return call.ended;
        };

        cluster.watch(FILM);

        assertThat(cluster.calls("d0", "PUT", Routes.QUERY)).hasSizeGreaterThan(2);
        assertThat(cluster.sharesSentTo("d0")).hasSize(1);
    }

    @Test
    void aRestartedMachineGetsTheSameShareForTheSlicesStillNeeded() throws Exception {
        serve(Topology.DIRECT.withMachines(1, 1, false));
        cluster.outage("d0-1", 10, 3);

        cluster.watch(FILM);

        List<Query> sent = cluster.calls("d0", "PUT", Routes.QUERY).stream()
                .map(call -> Query.fromWire(Topology.DIRECT.layout(), call.request.body()))
                .toList();
        assertThat(sent)
                .hasSizeGreaterThan(1)
                .allMatch(query -> query.share().sameAs(sent.getFirst().share()));
        assertThat(sent.getLast().slices().stream()).containsExactly(3, 4, 5);
        assertThat(sent.getLast().positionMillis()).isGreaterThan(6000);
        assertThat(cluster.calls("d1", "PUT", Routes.QUERY)).hasSize(1);
    }

    @Test
    void aRelayKeepsItsFinishedRepliesWhileTheOtherDomainIsUnreachable() throws Exception {
        serve(Topology.RELAYED);
        cluster.network.intercept = call -> {
            if (call.machine.equals("d1-1") && seconds(call) > 11 && seconds(call) < 16.5) {
                call.cut("nothing answers there");
            }
            return call.ended;
        };

        assertThat(cluster.watch(FILM).stalled()).isZero();

        assertThat(cluster.polls("d0", 3)).hasSizeGreaterThan(10);
        assertThat(cluster.calls("d", "PUT", Routes.QUERY))
                .as("no query is sent again")
                .hasSize(2);
    }

    @Test
    void aRelayRidesOutTheOtherDomainsRestart() throws Exception {
        serve(Topology.RELAYED);
        cluster.outage("d1-1", 11, 5);

        cluster.watch(FILM);

        assertThat(cluster.calls("d0", "PUT", Routes.QUERY)).hasSize(1);
        assertThat(cluster.sharesSentTo("d1")).hasSize(1);
    }

    @Test
    void aSplitTitlePlaysThroughASwapAndTheOldGenerationThenGoes() throws Exception {
        for (int seed = 0; seed < 8; seed++) {
            Topology topology = Topology.DIRECT.withMachines(2, 2, false);
            serve(topology, seed);
            cluster.after(1, () -> cluster.publish(new SimulatedLibrary(topology, Edition.honest(2))));
            // Enough newcomers that every lane has had one.
            for (int viewer = 0; viewer < 8; viewer++) {
                cluster.after(
                        2,
                        () -> cluster.clock.fork(() -> assertThatCode(() -> {
                                    try (PopcornClient client = cluster.connect()) {
                                        cluster.watch(client, client.titles().getFirst());
                                    }
                                })
                                .doesNotThrowAnyException()));
            }

            assertThat(cluster.watch(SimulatedLibrary.FIRST_OF_FOUR_PARTS).stalled())
                    .isZero();

            cluster.clock.run(() -> {
                cluster.clock.sleep(Duration.ofSeconds(20));
                return null;
            });
            assertThat(cluster.machine(SimulatedLibrary.KEY_SERVER).generations())
                    .hasSize(1);
        }
    }

    @Test
    void aServerThatSaysNotYetForEverIsAskedSlowlyAndThenGivenUp() throws Exception {
        serve(Topology.DIRECT);
        cluster.network.maxLatency = Duration.ofNanos(100_000);
        cluster.network.intercept = call -> {
            boolean stalls = call.machine.equals("d0-1") && call.asksFor(1);
            if (stalls) {
                call.answer(202, "not ready");
            }
            return stalls;
        };

        assertThatThrownBy(() -> cluster.watch(FILM))
                .hasMessage("machine d0-1 keeps saying that a reply is not ready.");

        List<Call> polls = cluster.polls("d0-1", 1);
        double lasted = seconds(polls.getLast()) - seconds(polls.getFirst());
        assertThat(lasted).isBetween(120.0, 180.0);
        assertThat((polls.size() - 1) / lasted).as("requests a second").isLessThan(4.001);
    }

    @Test
    void theHeartbeatOutlivesAnUnreadableTokenFileAndMissesAMachineBeforeItsSlicesAreDue() throws Exception {
        serve(Topology.DIRECT);
        String tokens = Json.write(
                new Tokens(1, "me", Map.of("d0", "for-d0", "d1", "for-d1", Routes.KEY_OPERATOR, "for-keys")));
        cluster.tokenFile = () -> cluster.clock.nanoTime() < 2e9 ? tokens : "";
        cluster.outage("d0-2", 2, 1);

        assertThat(cluster.watch(FILM).stalled()).isZero();

        List<Call> queries = cluster.calls("d0-2", "PUT", Routes.QUERY);
        assertThat(queries)
                .hasSize(2)
                .allMatch(call -> call.header("Authorization").equals("Bearer for-d0"));
        assertThat(seconds(queries.getLast()))
                .isLessThan(seconds(cluster.calls("d0-2", "POST", Routes.REPLY).getFirst()) - 5);
    }

    @ParameterizedTest
    @CsvSource({"503,the service is full", "200,another manifest", "307,status 307"})
    void oneBadReservationReleasesAllBeforeAnyShareOrKeyQuery(int status, String message) throws Exception {
        serve(Topology.DIRECT);
        cluster.network.intercept = call -> {
            boolean bad = call.machine.equals("d1-1") && call.is("PUT", Routes.LEASE);
            if (bad) {
                call.answer(status, "0".repeat(64));
            }
            return bad;
        };

        assertThatThrownBy(() -> cluster.watch(FILM)).hasMessageContaining(message);

        assertThat(cluster.network.calls).allMatch(call -> call.request.body().length == 0);
        assertThat(cluster.calls("d", "DELETE", Routes.LEASE))
                .extracting(call -> call.machine)
                .containsExactlyInAnyOrder("d0-1", "d0-2", "d1-1", "d1-2");
    }

    @Test
    void closingAStreamOrTheClientStopsNothing() throws Exception {
        serve(Topology.DIRECT);

        TitleStream abandoned = cluster.clock.run(() -> {
            try (PopcornClient client = cluster.connect();
                    TitleStream stream = client.open(SimulatedCluster.title(client, 1))) {
                return stream;
            }
        });

        assertThat(abandoned.progress()).isEqualTo(1);
        assertThat(cluster.repliesFrom("d")).hasSize(12);
    }

    @Test
    void cancellingFreesTheMachinesAndClosesEveryConnection() throws Exception {
        serve(Topology.DIRECT);

        assertThatThrownBy(() -> cluster.clock.run(() -> {
                    try (PopcornClient client = cluster.connect();
                            TitleStream stream = client.open(SimulatedCluster.title(client, FILM))) {
                        assertThat(stream.readNBytes(10)).hasSize(10);
                        stream.cancel();
                        return stream.readAllBytes();
                    }
                }))
                .isInstanceOfSatisfying(
                        PopcornException.class,
                        e -> assertThat(e.reason()).isEqualTo(PopcornException.Reason.CANCELLED));

        assertThat(cluster.machines).allMatch(machine -> machine.viewers() == 0);
        assertThat(cluster.network.trace.stream().filter(line -> line.endsWith(" opens")))
                .hasSameSizeAs(cluster.network.trace.stream()
                        .filter(line -> line.matches(".* (closes|hangs up)"))
                        .toList());
    }

    @Test
    void aDeadMirrorIsReplacedAndAllGetFreshShares() throws Exception {
        serve(Topology.BLOCKS);
        cluster.network.intercept = call -> {
            if (call.is("POST", Routes.BATCH)) {
                cluster.machine("d1-1").kill();
            }
            return false;
        };

        cluster.watch(FILM);

        assertThat(cluster.calls("d", "POST", Routes.BATCH))
                .extracting(call -> call.machine)
                .containsExactly("d0-1", "d1-1", "d0-1", "d2-1");
        assertThat(cluster.sharesSentTo("d0")).hasSize(2);
        cluster.machine("d2-1").kill();
        assertThatThrownBy(() -> cluster.watch(FILM))
                .hasMessageContainingAll("has not confirmed the library", "nothing answers");
    }
}
