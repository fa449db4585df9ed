package popcorn.calibrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TurnTest {
    @ParameterizedTest
    @CsvSource({"0, 1", "50, 5"})
    void workThatMostlyWaitsEndsWithTheTurnAndIsChargedItsProcessorTime(int turnMillis, int mostRuns) throws Exception {
        var cpuNanos = new AtomicLong();
        double seconds = new Turn(Duration.ofMillis(turnMillis))
                .secondsEach(
                        () -> {
                            Thread.sleep(10);
                            cpuNanos.addAndGet(1_000_000);
                        },
                        cpuNanos::get);

        assertThat(cpuNanos.get() / 1_000_000).isBetween(1L, (long) mostRuns);
        assertThat(seconds).isCloseTo(0.001, within(1e-12));
    }
}
