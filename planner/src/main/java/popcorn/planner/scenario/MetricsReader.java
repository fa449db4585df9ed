package popcorn.planner.scenario;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import popcorn.base.io.Json;
import popcorn.base.units.Formats;
import popcorn.plan.TextFile;
import popcorn.planner.input.SourceLocation;

/**
 * Reads arrivals from Prometheus's answer to a range query for a counter. It has a series for each key server, and each starts from
 * nought again when that does. Arrivals within one step are placed at random, always alike.
 */
final class MetricsReader {
    private static final int MAX_BYTES = 128 << 20;
    private static final int MAX_ARRIVALS = 5_000_000;

    private MetricsReader() {}

    static TraceReader.Trace read(Path file, Consumer<String> warn) {
        var location = new SourceLocation(file.toString(), 1);
        JsonNode series;
        try {
            series = new ObjectMapper()
                    .readTree(TextFile.read(file, MAX_BYTES, warn))
                    .at("/data/result");
        } catch (JsonProcessingException e) {
            throw location.error("this is not JSON: %s.".formatted(Json.cause(e)));
        }
        var random = new SplittableRandom(1);
        var times = new ArrayList<Double>();
        for (JsonNode one : series) {
            JsonNode samples = one.path("values");
            for (int step = 1; step < samples.size(); step++) {
                double from = samples.path(step - 1).path(0).asDouble(Double.NaN);
                double to = samples.path(step).path(0).asDouble(Double.NaN);
                double before = samples.path(step - 1).path(1).asDouble(Double.NaN);
                double after = samples.path(step).path(1).asDouble(Double.NaN);
                if (!(to > from
                        && Double.isFinite(to - from)
                        && before >= 0
                        && after >= 0
                        && before % 1 == 0
                        && after % 1 == 0)) {
                    throw location.error(
                            "these are not a counter's samples. Ask for popcorn_viewings_total itself, with no rate or sum.");
                }
                double count = after < before ? after : after - before;
                if (times.size() + count > MAX_ARRIVALS) {
                    throw location.error("it has over %s. Ask for a shorter range."
                            .formatted(Formats.count(MAX_ARRIVALS, "arrival")));
                }
                random.doubles((long) count, from, to).forEach(times::add);
            }
        }
        if (times.isEmpty()) {
            throw location.error(
                    "it has no arrivals. Save Prometheus's answer to a query_range for popcorn_viewings_total, over a time with viewers.");
        }
        return TraceReader.Trace.of(
                times.stream().mapToDouble(time -> time),
                "Prometheus's samples of " + Formats.count(series.size(), "key server"));
    }
}
