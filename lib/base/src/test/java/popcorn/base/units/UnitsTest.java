package popcorn.base.units;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnitsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "4 Mbps",
                "4Mbit/s",
                "500 kB/s",
                "4000 kbps",
                "4,000 kbps",
                "0.004 Gbps",
                "4e6 bps",
                "4 mbps",
                "4\u00a0Mb/s",
                "0.5 MBps",
                "500 kbytes/s"
            })
    void ratesMeanWhatTheySay(String text) {
        assertThat(BitRate.parse(text).bitsPerSecond()).isCloseTo(4e6, within(1e-6));
    }

    @ParameterizedTest
    @CsvSource({
        "1 MB,1000000",
        "1 MiB,1048576",
        "2GB,2000000000",
        "2 GiB,2147483648",
        "500 kB,500000",
        "12 bytes,12",
        "1e3 KB,1000000"
    })
    void decimalAndBinarySizesDiffer(String text, long bytes) {
        assertThat(Bytes.parse(text).count()).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "98 min",
                "98min",
                "1h 38m",
                "1h38",
                "1 hr, 38 mins.",
                "1:38:00",
                "PT1H38M",
                "P0DT98M",
                "5880 s",
                "5,880 seconds",
                "1 hour and 38 minutes"
            })
    void lengthsOfTimeMeanWhatTheySay(String text) {
        assertThat(Durations.parse(text)).isEqualTo(Duration.ofMinutes(98));
    }

    @Test
    void pricesKeepTheirUnits() {
        assertThat(Money.parsePerByte("0.006 USD/GB").usd()).isEqualTo(0.006 / 1e9);
        assertThat(Money.parsePerByte("$0.09/GiB").usd()).isEqualTo(0.09 / (1 << 30));
        assertThat(Money.parsePerHour("730 USD/month").usd()).isEqualTo(1);
        assertThat(Money.parseMonthly("$50,000/month").usd()).isEqualTo(50_000);
    }

    @Test
    void whatCouldMeanSomethingElseIsRefused() {
        assertThatThrownBy(() -> BitRate.parse("4 MB")).hasMessageContaining("is not a rate");
        assertThatThrownBy(() -> BitRate.parse("4")).hasMessageContaining("has no unit");
        assertThatThrownBy(() -> BitRate.parse("4,5 Mbps")).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> BitRate.parse("-4 Mbps")).hasMessageContaining("positive");
        assertThatThrownBy(() -> Bytes.parse("1 Mb")).hasMessageContaining("is not a size");
        assertThatThrownBy(() -> Durations.parse("1:38")).hasMessageContaining("is not a length of time");
        assertThatThrownBy(() -> Durations.parse("15 s later")).hasMessageContaining("is not a length of time");
        assertThatThrownBy(() -> Money.parsePerByte("0.006/GB")).hasMessageContaining("currency");
    }

    @ParameterizedTest
    @CsvSource({"90,90 s", "5400,90 min", "86400,24 h", "180000,50 h", "2592000,30 days"})
    void aTimeIsPrintedInTheUnitThatPeopleWouldUse(double seconds, String text) {
        assertThat(Durations.format(seconds)).isEqualTo(text);
    }

    @Property(seed = "1")
    void whatIsPrintedReadsBackToThreeDigits(@ForAll @DoubleRange(min = 1, max = 1e15) double value) {
        assertThat(BitRate.parse(new BitRate(value).toString()).bitsPerSecond())
                .isCloseTo(value, withinPercentage(0.51));
        assertThat(Durations.seconds(Durations.parse(Durations.format(value % 1e8 + 1))))
                .isCloseTo(value % 1e8 + 1, withinPercentage(0.51));
    }
}
