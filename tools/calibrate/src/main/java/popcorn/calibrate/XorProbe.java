package popcorn.calibrate;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import popcorn.base.units.Bytes;
import popcorn.core.crypto.ChunkCipher;

/** The rate of XOR passes, by batch. */
final class XorProbe implements Probe {
    /** A pass's time is concave in its batch, so the straight line between two that are far apart would promise too much. */
    private static final List<Integer> BATCHES = List.of(1, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 4096);

    private static final int ROWS = 8192;

    /** For each thread, so that each has several stripes of a pass. */
    private static final int ROW_BYTES = 8192;

    private final int cores;
    private final Duration turn;
    private final PassTimer passes;

    XorProbe(Path scratch, Bytes scratchSize, int cores, Duration turn) throws IOException {
        this.cores = cores;
        this.turn = turn;
        int rowBytes = Math.clamp(
                Math.min(scratchSize.count() / ROWS, Runtime.getRuntime().maxMemory() / 4 / BATCHES.getLast()),
                1024,
                ROW_BYTES * cores);
        passes = new PassTimer(
                NoiseLibrary.write(scratch.resolve("passes"), ROWS, rowBytes - ChunkCipher.TAG_BYTES, 1),
                cores,
                scratch);
    }

    @Override
    public List<Timing> timings() {
        return BATCHES.stream()
                .<Timing>map(batch -> () -> 1 / passes.gbps(batch, turn))
                .toList();
    }

    @Override
    public String entry(double[] seconds) {
        return IntStream.range(0, seconds.length)
                .mapToObj(i -> BATCHES.get(i) + ": " + Probe.gbps(cores / seconds[i]))
                .collect(joining(", ", "xor: {", "}"));
    }

    @Override
    public void close() throws IOException {
        passes.close();
    }
}
