package popcorn.engine.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import popcorn.core.library.Layout;
import popcorn.core.schedule.Pass;
import popcorn.core.schedule.Timetable;
import popcorn.core.wire.Query;
import popcorn.core.wire.Routes;
import popcorn.core.wire.Share;
import popcorn.engine.store.ReplyStore;

class DispatcherTest {
    private static final Layout LAYOUT = Layout.of(64, 2, 100, 4);
    private static final Timetable TIMETABLE = new Timetable(10, 5, 0, List.of(new Timetable.Cycle(0, 4, 30, 2)));

    private double now;
    private final Dispatcher dispatcher = new Dispatcher(TIMETABLE, BitSet.valueOf(new long[] {0b1011}), 2, () -> now);
    private final List<Outcome> heard = new ArrayList<>();
    private ReplyStore store;

    @BeforeEach
    void openStore(@TempDir Path folder) throws IOException {
        store = new ReplyStore(100, 1000, folder);
    }

    @AfterEach
    void closeStore() throws IOException {
        store.close();
    }

    private static Query query(int positionMillis, long slices) {
        return new Query(
                positionMillis,
                BitSet.valueOf(new long[] {slices}),
                Share.split(LAYOUT, 0, new SecureRandom()).getFirst());
    }

    /** Runs both stripes of the next pass. */
    private Pass runPass() {
        PassWork work = dispatcher.poll().work();
        assertThat(dispatcher.poll()).isEqualTo(new Dispatcher.Task(work, 1));
        work.viewers.forEach(viewer -> dispatcher.deliver(viewer, work.pass.slice(), store.allocate()));
        return work.pass;
    }

    @Test
    void leasesHoldPlacesUntilCancelledOrExpired() {
        assertThat(Stream.of("a", "a", "b", "c").map(dispatcher::reserve)).containsExactly(true, true, true, false);
        assertThat(dispatcher.secondsUntilOpening()).isEqualTo(30);
        assertThat(dispatcher.commit("c", query(0, 1))).isEqualTo(Dispatcher.Answer.FULL);
        dispatcher.cancel("a");
        assertThat(Stream.of("c", "d").map(dispatcher::reserve)).containsExactly(true, false);
        now = Routes.LEASE.toSeconds();
        dispatcher.expire();
        assertThat(dispatcher.reserve("d")).isTrue();
        assertThat(dispatcher.poll()).as("an idle machine reads nothing").isNull();
    }

    @Test
    void aRepeatedQueryChangesNothingAndAnotherShareIsRefused() {
        Query query = query(-5000, 0b1);
        assertThat(dispatcher.commit("a", query)).isEqualTo(Dispatcher.Answer.ACCEPTED);
        assertThat(dispatcher.commit("a", query)).isEqualTo(Dispatcher.Answer.ACCEPTED);
        assertThat(dispatcher.commit("a", query(-5000, 0b1))).isEqualTo(Dispatcher.Answer.CONFLICT);
        assertThat(runPass()).isEqualTo(new Pass(0, 0, 1, 0, 5));
        assertThatThrownBy(() -> dispatcher.commit("b", query(0, 0b100))).hasMessageContaining("does not hold");
    }

    @Test
    void aViewerWhoResumesGoesFirstAndOnlyForTheSlicesStillNeeded() {
        dispatcher.commit("new", query(-5000, 0b1011));
        dispatcher.commit("resumed", query(29_000, 0b1000));
        assertThat(runPass()).isEqualTo(new Pass(3, 0, 2, 0, 1));
        assertThat(dispatcher.poll().work().viewers)
                .extracting(viewer -> viewer.fingerprint)
                .containsExactly("new");
    }

    @Test
    void aReplyGoesOnlyToItsViewerAndLastsUntilAcknowledged() {
        dispatcher.commit("a", query(-5000, 0b1));
        dispatcher.await("a", 0, heard::add);
        assertThat(heard).isEmpty();
        runPass();
        dispatcher.await("a", 0, heard::add);
        assertThat(heard)
                .hasSize(2)
                .allSatisfy(outcome -> ((Outcome.Ready) outcome).reply().release());

        heard.clear();
        dispatcher.await("stranger", 0, heard::add);
        dispatcher.acknowledge("stranger", 0);
        assertThat(store.memoryBytes()).isEqualTo(100);
        dispatcher.acknowledge("a", 0);
        dispatcher.await("a", 0, heard::add);
        assertThat(heard).containsExactly(Outcome.Missing.UNKNOWN, Outcome.Missing.UNKNOWN);
        assertThat(store.memoryBytes() + dispatcher.viewerCount()).isZero();
    }

    @Test
    void aViewerWhoStopsCollectingIsDropped() {
        dispatcher.commit("a", query(-5000, 0b1011));
        runPass();
        runPass();
        now = 4 + Dispatcher.GRACE_SECONDS;
        dispatcher.expire();
        assertThat(store.memoryBytes()).isEqualTo(200);
        now++;
        dispatcher.expire();
        assertThat(store.memoryBytes() + dispatcher.viewerCount()).isZero();
        assertThat(dispatcher.poll()).isNull();
    }
}
