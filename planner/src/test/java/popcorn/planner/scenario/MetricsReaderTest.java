package popcorn.planner.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsReaderTest {
    @TempDir
    Path folder;

    private List<Double> read(String... series) throws IOException {
        String result = Stream.of(series)
                .map("{\"metric\": {}, \"values\": [%s]}"::formatted)
                .collect(Collectors.joining(","));
        String answer =
                "{\"status\": \"success\", \"data\": {\"resultType\": \"matrix\", \"result\": [%s]}}".formatted(result);
        return MetricsReader.read(
                        Files.writeString(folder.resolve("metrics.json"), answer.replace('\'', '"')), warning -> {})
                .seconds();
    }

    @Test
    void everyKeyServersArrivalsCountInTheirOwnStepAndARestartLosesNone() throws IOException {
        List<Double> times = read(
                "[0, '100'], [10, '103'], [1000, '103'], [1010, '2']", "[0, '0'], [10, '1'], [2000, '1'], [2010, '5']");
        assertThat(times.stream()
                        .collect(Collectors.groupingBy(time -> Math.round(time / 1000), Collectors.counting())))
                .isEqualTo(Map.of(0L, 4L, 1L, 2L, 2L, 4L));
    }

    @Test
    void aRateOrAnIdleTimeIsNotTakenForArrivals() {
        assertThatThrownBy(() -> read("[0, '0.4'], [10, '2.5']")).hasMessageContaining("not a counter's samples");
        assertThatThrownBy(() -> read("[0, '7'], [10, '7']")).hasMessageContaining("no arrivals");
    }
}
