package popcorn.engine.role;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import popcorn.base.units.Durations;
import popcorn.core.schedule.Pace;
import popcorn.server.http.EventLoop;

/** A port that carries ten replies a second. */
class PortSchedulerTest implements EventLoop {
    private static final int REPLY = 1000;

    private final NavigableMap<Double, List<Runnable>> timers = new TreeMap<>();
    private final List<String> sent = new ArrayList<>();
    private final List<String> turnedAway = new ArrayList<>();
    private double now;
    private final PortScheduler port =
            new PortScheduler(OptionalDouble.of(8 * 10 * REPLY / Pace.PORT_SHARE), () -> now);

    @Override
    public void execute(Runnable action) {
        action.run();
    }

    @Override
    public Runnable schedule(Duration delay, Runnable action) {
        timers.computeIfAbsent(now + Durations.seconds(delay), at -> new ArrayList<>())
                .add(action);
        return () -> {};
    }

    @Override
    public <T> Future<T> blocking(Callable<T> work) {
        throw new UnsupportedOperationException();
    }

    private void runUntil(double time) {
        while (!timers.isEmpty() && timers.firstKey() <= time) {
            now = timers.firstKey();
            timers.pollFirstEntry().getValue().forEach(Runnable::run);
        }
        now = time;
    }

    private void ask(String name, double dueAt) {
        port.send(REPLY, dueAt, this, () -> sent.add(name), () -> turnedAway.add(name));
    }

    @BeforeEach
    void open() {
        port.carriesAtLeast(1);
    }

    @Test
    void whatIsDueGoesAtOnceAndTheRestByDueTimeUntilItsPatienceEnds() {
        IntStream.range(0, 8).forEach(i -> ask("due", 0));
        List.of(50, 30, 90, 40, 70).forEach(at -> ask("early " + at, at));
        ask("due", 0);
        assertThat(sent).hasSize(9).containsOnly("due");

        runUntil(2);

        assertThat(sent.subList(9, sent.size())).containsExactly("early 30", "early 40");
        assertThat(turnedAway).containsExactlyInAnyOrder("early 50", "early 70", "early 90");
    }

    @Test
    void earlyRepliesFillWhatIsSpareAndNoMore() {
        for (int tick = 0; tick < 1000; tick++) {
            runUntil(tick / 10.0);
            if (tick % 10 < 7) {
                ask("due", now);
            }
            ask("early", now + 100);
        }
        assertThat(Collections.frequency(sent, "due")).isEqualTo(700);
        assertThat(Collections.frequency(sent, "early")).isBetween(295, 302);
    }

    @Test
    void oneThatFallsDueWhileItWaitsIsSentHoweverFullThePort() {
        IntStream.range(0, 40).forEach(i -> ask("due", 0));
        ask("soon", 0.6);
        runUntil(0.61);
        assertThat(sent).endsWith("soon");
    }
}
