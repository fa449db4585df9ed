package popcorn.client.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import popcorn.client.Delivery;
import popcorn.client.PopcornClient;
import popcorn.client.PopcornException;
import popcorn.core.layout.SliceShape;
import popcorn.core.protocol.Routes;

/** What a viewer asks of peers and of their origin, as they join, fail, lie and fall behind. */
class PeersTest {
    private static final Topology FOUR_PEERS = Topology.DIRECT
            .withDomains(1, 1)
            .withMachines(1, 1, false)
            .withSlices(8)
            .with(Topology.Extras.NONE.withPeers(4, 2));
    private static final int TITLE = 23;

    @TempDir
    Path folder;

    private SimulatedCluster cluster;

    private interface Step {
        void run(PopcornClient client) throws Exception;
    }

    /** Peers 1 and 3 hold the first half, and 2 and 4 the second. */
    private Delivery watch(Topology topology, Step before) throws Exception {
        cluster = new SimulatedCluster(new SimulatedLibrary(topology, SimulatedLibrary.Edition.honest(1)), 1, folder);
        return cluster.clock.run(() -> {
            for (int i = 0; i < topology.extras().peering().peers(); i++) {
                cluster.addPeer("d0-1");
                cluster.clock.sleep(Duration.ofSeconds(4));
            }
            try (PopcornClient client = cluster.connect()) {
                before.run(client);
                return cluster.watch(
                        client, client.find(Integer.toString(TITLE)).orElseThrow());
            }
        });
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    private List<Integer> slicesFrom(String machine) {
        return cluster.calls(machine, "POST", Routes.REPLY).stream()
                .filter(call -> call.status() == 200)
                .map(Call::slice)
                .sorted()
                .toList();
    }

    @Test
    void eachSliceComesFromTwoPeersWhichSeeNoTokenAndTheOriginIsSpared() throws Exception {
        Delivery delivery = watch(FOUR_PEERS, client -> {});

        assertThat(slicesFrom("peer")).containsExactly(0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7);
        assertThat(cluster.calls("d0", "PUT", Routes.QUERY)).isEmpty();
        assertThat(delivery.bytesReceived())
                .isEqualTo(2 * new SliceShape(FOUR_PEERS.layout(), true).objectReplyBytes());
        assertThat(delivery.stalled()).isZero();
        List<Call> queries = cluster.calls("peer", "PUT", Routes.QUERY);
        assertThat(queries).hasSize(4);
        assertThat(queries)
                .extracting(call -> call.header("Authorization"))
                .doesNotHaveDuplicates()
                .noneMatch(ticket -> ticket.contains("."));
        assertThat(queries)
                .extracting(call -> call.header(Routes.SECRET_HEADER))
                .doesNotHaveDuplicates();
        assertThat(queries.getLast().sentNanos - queries.getFirst().sentNanos)
                .as("later peers are asked later")
                .isGreaterThan(9_000_000_000L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatNoPeerSendsComesFromTheOriginWithoutAStall(boolean silent) throws Exception {
        Delivery delivery = watch(
                FOUR_PEERS,
                client -> cluster.after(
                        6,
                        () -> Stream.of("peer-1", "peer-3", "peer-4")
                                .map(cluster::machine)
                                .forEach(silent ? machine -> machine.silent = true : SimulatedMachine::kill)));

        assertThat(slicesFrom("d0")).containsExactly(2, 3);
        assertThat(slicesFrom("peer-2")).containsExactly(4, 5, 6, 7);
        assertThat(delivery.stalled()).isZero();
        assertThat(cluster.machine("d0-1").viewers()).isZero();
    }

    @Test
    void aPeerThatIsSlowToRefuseTheQueryIsAskedForNoReply() throws Exception {
        Delivery delivery = watch(
                FOUR_PEERS,
                client -> cluster.network.intercept = call -> {
                    boolean refused = call.machine.equals("peer-1") && call.is("PUT", Routes.QUERY);
                    if (refused) {
                        cluster.after(1, () -> call.answer(503, "busy"));
                    }
                    return refused;
                });

        assertThat(cluster.calls("peer-1", "POST", Routes.REPLY)).isEmpty();
        assertThat(slicesFrom("peer-3")).containsExactly(0, 1, 2, 3);
        assertThat(delivery.stalled()).isZero();
    }

    @Test
    void aViewerWhoAvoidsPeersIsServedByTheOriginAlone() throws Exception {
        watch(FOUR_PEERS, PopcornClient::avoidPeers);

        assertThat(slicesFrom("d0")).hasSize(8);
        assertThat(cluster.network.calls)
                .noneMatch(call -> call.machine.startsWith("peer") || call.is("GET", Routes.PEERS));
    }

    @Test
    void peersThatStayWithAnOldGenerationAreNotAsked() throws Exception {
        watch(FOUR_PEERS, client -> {
            Stream.of("peer-1", "peer-3").forEach(id -> cluster.machine(id).peer.stale = true);
            cluster.publish(new SimulatedLibrary(FOUR_PEERS, SimulatedLibrary.Edition.honest(2)));
            cluster.clock.sleep(Duration.ofSeconds(3));
        });

        assertThat(slicesFrom("d0")).containsExactly(0, 1, 2, 3);
        assertThat(slicesFrom("peer")).containsExactly(4, 4, 5, 5, 6, 6, 7, 7);
    }

    static Stream<Topology> libraries() {
        Topology blocks = Topology.BLOCKS.withDomains(1, 1).with(Topology.Extras.NONE.withPeers(2, 2));
        return Stream.of(
                FOUR_PEERS, blocks, new Topology(blocks.scheme(), true, 1, 1, 0, 1, 1, 1, false, blocks.extras()));
    }

    @ParameterizedTest
    @MethodSource("libraries")
    void aLiarIsNamedAndAnotherCopyIsUsed(Topology topology) throws Exception {
        Delivery delivery = watch(topology, client -> cluster.machine("peer-1").peer.spoiledObject = TITLE);

        assertThat(delivery.lyingPeers())
                .containsExactly("127.0.0.1:" + (1000 + cluster.machines.indexOf(cluster.machine("peer-1"))));
        assertThat(cluster.calls("d0", "PUT", Routes.QUERY)).isEmpty();
        assertThat(cluster.calls("d0", "POST", Routes.BATCH)).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("libraries")
    void ifEveryCopyIsWrongTheFetchFailsHereAndTheOriginIsNotAsked(Topology topology) {
        assertThatThrownBy(() -> watch(
                        topology,
                        client -> cluster.machines.stream()
                                .filter(machine -> machine.peer != null)
                                .forEach(machine -> machine.peer.spoiledObject = TITLE)))
                .isInstanceOf(PopcornException.class)
                .hasMessageContaining("Every copy came from these peers: 127.0.0.1:");

        assertThat(cluster.calls("d0", "PUT", Routes.QUERY)).isEmpty();
        assertThat(cluster.calls("d0", "POST", Routes.BATCH)).isEmpty();
    }

    @Test
    void aBatchThatNoPeerAnswersGoesToTheOrigin() throws Exception {
        watch(libraries().toList().getLast(), client -> {
            cluster.machine("peer-1").kill();
            cluster.machine("peer-2").silent = true;
        });

        assertThat(cluster.calls("d0", "POST", Routes.BATCH)).hasSize(1);
    }
}
