package popcorn.client.internal.download;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ForecastTest {
    private static final double PART_SECONDS = 100;

    private static double leftAt(Forecast forecast, double share, double time) {
        forecast.reached(share, time);
        return forecast.secondsLeft(time);
    }

    @Test
    void whoeverFirstAsksLateIsToldTheSame() {
        var forecast = new Forecast(2, PART_SECONDS, 0);
        forecast.reached(0.5, 10);

        assertThat(forecast.secondsLeft(90)).isEqualTo(20);
    }

    @Property(seed = "1", tries = 40)
    void itCountsDownAndIsRightOnceAPartHasCome(
            @ForAll @IntRange(min = 1, max = 8) int parts, @ForAll @IntRange(min = 1, max = 16) int pace) {
        var forecast = new Forecast(parts, PART_SECONDS, 0);
        double end = (parts - 1 + 1.0 / pace) * PART_SECONDS;
        double before = parts * PART_SECONDS;
        for (double time = 0.5; time < end; time++) {
            double whole = Math.floor(time / PART_SECONDS);
            double share = (whole + Math.min(1, pace * (time / PART_SECONDS - whole))) / parts;
            double left = leftAt(forecast, share, time);

            assertThat(left).isBetween(end - time - 1e-6, before);
            if (share * parts >= 1 || parts == 1) {
                assertThat(left).isCloseTo(end - time, within(1.0));
            }
            before = left;
        }
    }

    @Test
    void aLastPartThatIsSlowerThanTheOthersGoesByItsOwnPace() {
        var forecast = new Forecast(2, PART_SECONDS, 0);

        assertThat(leftAt(forecast, 0.5, 10)).isEqualTo(100);
        assertThat(leftAt(forecast, 0.75, 130)).isEqualTo(30);
    }

    @Test
    void anOutageHoldsItWhereItWas() {
        assertThat(leftAt(new Forecast(4, PART_SECONDS, 0), 0.25, 10_000)).isEqualTo(300);
    }

    @Test
    void aResumedDownloadIsJudgedByWhatItHasFetchedSince() {
        assertThat(leftAt(new Forecast(2, PART_SECONDS, 0.25), 0.5, 10)).isEqualTo(140);
        assertThat(leftAt(new Forecast(2, PART_SECONDS, 0.75), 0.875, 5)).isEqualTo(5);
    }
}
