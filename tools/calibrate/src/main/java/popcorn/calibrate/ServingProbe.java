package popcorn.calibrate;

import static popcorn.calibrate.ServingTimer.SLICES;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Three timings of viewers give three unknowns: what a viewer costs, a reply, and a byte. A fourth is of a connection. */
final class ServingProbe implements Probe {
    private static final int SMALL_CHUNK_BYTES = 1000;
    private static final int LARGE_CHUNK_BYTES = 250_000;

    private final Duration turn;
    private final ServingTimer small;
    private final ServingTimer large;

    ServingProbe(Path scratch, Duration turn) throws IOException {
        this.turn = turn;
        small = new ServingTimer(scratch.resolve("small"), SMALL_CHUNK_BYTES);
        large = new ServingTimer(scratch.resolve("large"), LARGE_CHUNK_BYTES);
    }

    @Override
    public List<Timing> timings() {
        return List.of(
                () -> small.secondsPerViewer(1, turn),
                () -> small.secondsPerViewer(SLICES, turn),
                () -> large.secondsPerViewer(SLICES, turn),
                () -> small.secondsPerConnection(turn));
    }

    @Override
    public String entry(double[] seconds) {
        double reply = Math.max(LEAST_SECONDS, (seconds[1] - seconds[0]) / (SLICES - 1));
        double furtherBits = 8.0 * SLICES * (large.replyBytes - small.replyBytes);
        return "serving: {viewer: %s, connection: %s, reply: %s, throughput: %s}"
                .formatted(
                        Probe.millis(Math.max(LEAST_SECONDS, seconds[0] - reply)),
                        Probe.millis(seconds[3]),
                        Probe.millis(reply),
                        Probe.gbps(furtherBits / Math.max(SLICES * LEAST_SECONDS, seconds[2] - seconds[1]) / 1e9));
    }

    @Override
    public void close() throws IOException {
        try (small) {
            large.close();
        }
    }
}
