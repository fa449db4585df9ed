package popcorn.client.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import popcorn.client.Delivery;
import popcorn.client.cluster.SimulatedLibrary.Edition;

/** When playback may start. The promise is 6 s, the playback buffer 1 s, and a chunk is asked for every 4 s. */
class StartupTest {
    private static final Duration PROMISE = Duration.ofSeconds(6);
    private static final Topology ONE_MACHINE = Topology.DIRECT.withMachines(1, 1, false);
    private static final int SHORT_FILM = 1;
    private static final int FILM = 23;

    @TempDir
    Path folder;

    private SimulatedCluster serve(Topology topology) throws Exception {
        return new SimulatedCluster(new SimulatedLibrary(topology, Edition.honest(1)), 1, folder);
    }

    private Duration startup(Topology topology, int title) throws Exception {
        try (SimulatedCluster cluster = serve(topology)) {
            Delivery delivery = cluster.watch(title);
            assertThat(delivery.stalled()).isZero();
            assertThat(delivery.firstChunk()).isLessThan(Duration.ofSeconds(1));
            return delivery.startup();
        }
    }

    @Test
    void aTitleThatHasArrivedWholeStartsAtOnce() throws Exception {
        assertThat(startup(Topology.DIRECT, SHORT_FILM)).isLessThan(Duration.ofSeconds(1));
    }

    @Test
    void itStartsABufferAfterEveryMachineHasSaidThatAllIsComputed() throws Exception {
        assertThat(startup(ONE_MACHINE, FILM)).isBetween(Duration.ofSeconds(1), Duration.ofMillis(5500));
    }

    @Test
    void itWaitsForThePromiseWhileAnyPassMayStillBeToCome() throws Exception {
        assertThat(startup(Topology.DIRECT, FILM))
                .as("a machine is not heard from")
                .isEqualTo(PROMISE);
        assertThat(startup(Topology.RELAYED, FILM)).as("nor is a masker").isEqualTo(PROMISE);
        assertThat(startup(ONE_MACHINE, SimulatedLibrary.FIRST_OF_FOUR_PARTS))
                .as("further parts")
                .isEqualTo(PROMISE);
        assertThat(startup(ONE_MACHINE.withMachines(1, 1, true), FILM))
                .as("a standby")
                .isEqualTo(PROMISE);
    }

    @Test
    void aViewerWhoHasJustMissedALongCycleWaitsForThePromise() throws Exception {
        try (SimulatedCluster cluster = serve(ONE_MACHINE)) {
            Delivery second = cluster.clock.run(() -> {
                try (var client = cluster.connect()) {
                    var title = client.find(Integer.toString(FILM)).orElseThrow();
                    try (var first = client.open(title)) {
                        cluster.clock.sleep(Duration.ofSeconds(2));
                        Delivery delivery = cluster.watch(client, title);
                        first.await();
                        return delivery;
                    }
                }
            });
            assertThat(second.startup()).isEqualTo(PROMISE);
            assertThat(second.stalled()).isZero();
        }
    }
}
