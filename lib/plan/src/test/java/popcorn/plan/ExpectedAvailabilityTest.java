package popcorn.plan;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpectedAvailabilityTest {
    @ParameterizedTest
    @CsvSource({"0.999,99.9%", "0.99899,99.89%", "0.9977705,99.77%", "0.99999987,99.999987%", "1,100%", "0.5,50%"})
    void aShareIsNeverRoundedUp(double share, String text) {
        assertThat(Availability.percent(share)).isEqualTo(text);
    }
}
