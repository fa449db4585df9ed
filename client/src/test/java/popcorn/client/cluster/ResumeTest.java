package popcorn.client.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import popcorn.client.PopcornClient;
import popcorn.client.PopcornException;
import popcorn.client.Title;
import popcorn.client.cluster.SimulatedLibrary.Edition;
import popcorn.client.internal.download.Download;
import popcorn.core.protocol.Query;
import popcorn.core.protocol.Routes;

/** Privacy rule 4: a download goes on after a lost network, a new generation or a restart of the client. */
class ResumeTest {
    private static final int FILM = 23;

    /** An object lasts 160 s. */
    private static final Topology LONG = Topology.DIRECT.withSlices(40);

    @TempDir
    Path folder;

    private SimulatedCluster cluster;

    private void serve(Topology topology) throws IOException {
        stop();
        cluster = new SimulatedCluster(new SimulatedLibrary(topology, Edition.honest(1)), 1, folder);
    }

    @AfterEach
    void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private List<Double> acknowledged() {
        return cluster.repliesFrom("d0").stream()
                .map(call -> call.sentNanos / 1e9)
                .toList();
    }

    private void supersede(double afterSeconds, SimulatedLibrary next) {
        cluster.after(afterSeconds, () -> cluster.replace(next));
    }

    @ParameterizedTest
    @ValueSource(doubles = {1, 30, 90, 150})
    void fiveMinutesWithoutANetworkEndWithTheRightBytesAtThePlansRate(double at) throws Exception {
        for (Topology topology : List.of(LONG, Topology.RELAYED.withSlices(40), LONG.withMachines(2, 2, true))) {
            serve(topology);
            cluster.network.unplug(at, 300);
            cluster.watch(FILM);
            assertThat(cluster.sharesSentTo("d0")).hasSize(1);
            assertThat(cluster.sharesSentTo("d1")).hasSize(1);
            List<Double> after =
                    acknowledged().stream().filter(time -> time > at + 300).toList();
            // Only the chunks that were under way come at once.
            assertThat(after.getLast() - after.getFirst()).isGreaterThan(4.0 * (after.size() - 8));
            assertThat(cluster.machines).allMatch(machine -> machine.viewers() == 0);
        }
    }

    @Test
    void theServersHaveKeptItsRepliesSoNoCycleIsWaitedOut() throws Exception {
        serve(LONG);
        cluster.network.unplug(90, 300);
        cluster.watch(FILM);
        assertThat(cluster.machines.stream()
                        .mapToInt(machine -> machine.passesRun)
                        .sum())
                .isEqualTo(2 * 40);
        assertThat(acknowledged().stream()
                        .filter(time -> time > 390)
                        .findFirst()
                        .orElseThrow())
                .isLessThan(402);
    }

    @Test
    void aSplitTitleBlocksAndOneDomainRideItOutToo() throws Exception {
        serve(Topology.DIRECT);
        cluster.network.unplug(20, 300);
        cluster.watch(SimulatedLibrary.FIRST_OF_FOUR_PARTS);

        serve(Topology.BLOCKS);
        cluster.network.intercept = call -> {
            if (call.is("POST", Routes.BATCH) && call.sentNanos < 1e9) {
                cluster.network.unplug(0, 300);
            }
            return false;
        };
        cluster.watch(FILM);
        assertThat(cluster.sharesSentTo("d0")).hasSize(1);

        serve(Topology.DIRECT.withDomains(1, 1).with(Topology.Extras.NONE.withPeers(4, 2)));
        cluster.startPeers();
        cluster.network.unplug(10, 300);
        cluster.watch(FILM);
    }

    @Test
    void aShortPatienceHoldsBeforeADownloadBegins() throws Exception {
        serve(LONG);
        cluster.outage(SimulatedLibrary.KEY_SERVER, 5, 5000);
        assertThatThrownBy(() -> cluster.clock.run(() -> {
                    try (PopcornClient client = cluster.connect()) {
                        client.giveUpAfter(Duration.ofSeconds(6));
                        cluster.clock.sleep(Duration.ofSeconds(6));
                        return client.download(SimulatedCluster.title(client, FILM), folder.resolve("film"));
                    }
                }))
                .isInstanceOfSatisfying(
                        PopcornException.class,
                        e -> assertThat(e.reason()).isEqualTo(PopcornException.Reason.UNAVAILABLE));
        assertThat(cluster.clock.nanoTime() / 1e9).isBetween(12.0, 14.0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptCancelsADownloadThatNobodyElseCouldStop(boolean ofASet) throws Exception {
        serve(LONG);
        Path film = folder.resolve("film");
        cluster.clock.run(() -> {
            try (PopcornClient client = cluster.connect()) {
                client.limitPace(1);
                Title title = SimulatedCluster.title(client, FILM);
                Runnable interrupt = cluster.clock.fork(() -> assertThatThrownBy(
                                ofASet
                                        ? () -> client.downloadAll(Map.of(title, film))
                                        : () -> client.download(title, film))
                        .isInstanceOf(InterruptedException.class));
                cluster.clock.sleep(Duration.ofSeconds(20));
                interrupt.run();
                return title;
            }
        });
        assertThat(cluster.repliesFrom("d0")).hasSizeBetween(1, 10);
        assertThat(cluster.clock.nanoTime() / 1e9).isLessThan(30);
        assertThat(film).doesNotExist();
    }

    @Test
    void itIsToldAtOnceAndGivesUpInTheEnd() throws Exception {
        serve(LONG);
        cluster.network.unplug(10, 20);
        cluster.network.unplug(60, 5000);
        var told = new ArrayList<Long>();
        assertThatThrownBy(() -> cluster.clock.run(() -> {
                    try (PopcornClient client = cluster.connect()) {
                        return client.download(
                                SimulatedCluster.title(client, FILM),
                                folder.resolve("film"),
                                new PopcornClient.Progress() {
                                    @Override
                                    public void update(int chunks, int ofChunks) {}

                                    @Override
                                    public void outage(boolean begun) {
                                        told.add(cluster.clock.nanoTime() / 1_000_000_000);
                                    }
                                });
                    }
                }))
                .isInstanceOfSatisfying(
                        PopcornException.class,
                        e -> assertThat(e.reason()).isEqualTo(PopcornException.Reason.UNAVAILABLE));
        // A request that is lost without a word takes 8 s to miss.
        assertThat(told)
                .hasSize(3)
                .satisfiesExactly(
                        lost -> assertThat(lost).isBetween(10L, 20L),
                        back -> assertThat(back).isBetween(30L, 40L),
                        lost -> assertThat(lost).isBetween(60L, 72L));
        assertThat(cluster.clock.nanoTime() / 1e9).isBetween(60 + 900.0, 60 + 950.0);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, FILM, SimulatedLibrary.FIRST_OF_FOUR_PARTS})
    void inANewGenerationEveryShareIsDrawnAfreshForTheSlicesThatAreLeft(int title) throws Exception {
        serve(LONG);
        cluster.network.unplug(90, 300);
        supersede(100, new SimulatedLibrary(LONG, Edition.honest(2)));
        cluster.watch(title);
        String next = cluster.published.getLast().manifest().generation().id() + "/";
        for (String domain : List.of("d0", "d1")) {
            Call first = cluster.calls(domain, "PUT", next + Routes.QUERY).getFirst();
            Query query = Query.fromWire(LONG.layout(), first.request.body());
            assertThat(query.slices().stream())
                    .containsExactlyElementsOf(IntStream.range(23, 40).boxed().toList());
            assertThat(cluster.calls(domain, "PUT", Routes.QUERY).stream()
                            .filter(call -> !call.request.path().contains(next)))
                    .isNotEmpty()
                    .noneMatch(call -> Query.fromWire(LONG.layout(), call.request.body())
                                    .share()
                                    .sameAs(query.share())
                            || call.header(Routes.SECRET_HEADER).equals(first.header(Routes.SECRET_HEADER)));
        }
        assertThat(cluster.calls("key", "POST", Routes.KEYS))
                .as("no key is charged twice")
                .hasSize(title > FILM ? 4 : 1);
    }

    @Test
    void aTitleThatIsWithdrawnMeanwhileFailsOnlyIfSomeOfItIsMissing() throws Exception {
        serve(LONG);
        supersede(100, new SimulatedLibrary(LONG, Edition.honest(2).withdrawing(3)));
        cluster.watch(3);

        serve(LONG);
        supersede(100, new SimulatedLibrary(LONG, Edition.honest(2).withdrawing(FILM)));
        assertThatThrownBy(() -> cluster.watch(FILM)).hasMessageContaining("replaced or withdrawn");
        assertThat(acknowledged()).hasSize(40);

        serve(LONG);
        supersede(100, new SimulatedLibrary(LONG.withSlices(39), Edition.honest(2)));
        assertThatThrownBy(() -> cluster.watch(3)).hasMessageContaining("packed anew");
    }

    /** Stops a client after 50 s, and has another go on after the action. */
    private void restart(Runnable meanwhile) throws Exception {
        var journal = new MemoryJournal(cluster);
        byte[] bytes = cluster.clock.run(() -> {
            try (PopcornClient client = cluster.connect()) {
                Download download = journal.start(client, Integer.toString(FILM));
                cluster.clock.sleep(Duration.ofSeconds(50));
                download.suspend();
            }
            assertThat(cluster.machines).as("its stream is free").allMatch(machine -> machine.viewers() == 0);
            meanwhile.run();
            cluster.clock.sleep(Duration.ofMinutes(2));
            try (PopcornClient client = cluster.connect()) {
                Download download = journal.resume(client);
                download.result();
                return download.content(0).readAllBytes();
            }
        });
        assertThat(bytes).isEqualTo(cluster.published.getFirst().content(FILM));
        assertThat(cluster.calls("key", "POST", Routes.KEYS)).hasSize(1);
    }

    @Test
    void aRestartedClientSendsTheSameSharesAndFindsItsReplies() throws Exception {
        for (Topology topology : List.of(LONG.withMachines(2, 2, false), Topology.RELAYED.withSlices(40))) {
            serve(topology);
            restart(() -> {});
            assertThat(cluster.sharesSentTo("d0")).hasSize(1);
            assertThat(cluster.sharesSentTo("d1")).hasSize(1);
            assertThat(acknowledged()).hasSize(40);
            assertThat(cluster.machines.stream()
                            .mapToInt(machine -> machine.passesRun)
                            .sum())
                    .isEqualTo(2 * 40);
        }
        serve(LONG.withSlices(15).withDomains(1, 1));
        restart(() -> {});
    }

    /** The same shares under another manifest could reach the other domain. */
    @Test
    void anotherManifestUnderTheSameGenerationGetsFreshShares() throws Exception {
        serve(LONG);
        restart(() ->
                cluster.replace(new SimulatedLibrary(LONG, Edition.honest(1).dated(VirtualClock.START))));
        assertThat(cluster.sharesSentTo("d0")).hasSize(2);
    }
}
