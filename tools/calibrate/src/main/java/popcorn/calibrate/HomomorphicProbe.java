package popcorn.calibrate;

import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import popcorn.core.crypto.ChunkCipher;
import popcorn.core.layout.Layout;
import popcorn.pir.Retrieval;
import popcorn.pir.batch.ModuloCode;
import popcorn.pir.ring.InnerProducts;
import popcorn.pir.seal.ExpandedQuery;
import popcorn.pir.seal.SealPir;
import popcorn.pir.seal.Selectors;

/** Three timings of homomorphic passes give three unknowns: what a scan costs, a query's products, and its reply. A fourth is of expansion. */
final class HomomorphicProbe implements Probe {
    /** As many as a query has two polynomials for, and as few as leave only the work on replies. */
    private static final int MANY_ROWS = 192;

    private static final int FEW_ROWS = 2;
    private static final int BATCH = 8;

    private final Duration turn;
    private final Layout many;
    private final Layout few;
    private final PassTimer tall;
    private final PassTimer flat;

    HomomorphicProbe(Path scratch, int cores, Duration turn) throws IOException {
        this.turn = turn;
        many = Layout.of(
                MANY_ROWS,
                1,
                Math.min(8, 2 * cores) * Layout.WIDEST_STRIPE_TILES * Layout.TILE_BYTES - ChunkCipher.TAG_BYTES,
                1);
        few = many.withObjects(FEW_ROWS);
        tall = new PassTimer(NoiseLibrary.write(scratch.resolve("tall"), many), cores, scratch);
        flat = new PassTimer(NoiseLibrary.write(scratch.resolve("flat"), few), cores, scratch);
    }

    @Override
    public List<Timing> timings() {
        return List.of(
                () -> 8e-9 * many.sliceBytes() / tall.gbps(1, turn),
                () -> 8e-9 * many.sliceBytes() / tall.gbps(BATCH, turn),
                () -> 8e-9 * few.sliceBytes() / flat.gbps(BATCH, turn),
                this::expansionSeconds);
    }

    private double expansionSeconds() {
        SealPir scheme = many.homomorphic(new ModuloCode(many.objects(), 1));
        try (Retrieval retrieval = scheme.retrieve(0, new SecureRandom())) {
            long start = System.nanoTime();
            Selectors unused =
                    new ExpandedQuery(scheme, retrieval.queries().getFirst()).selectors(0, new InnerProducts());
            return (System.nanoTime() - start) / 1e9;
        }
    }

    @Override
    public String entry(double[] seconds) {
        double query = Math.max(LEAST_SECONDS, (BATCH * seconds[1] - seconds[0]) / (BATCH - 1));
        double reply = seconds[2];
        return "homomorphic: {scan: %s, product: %s, reply: %s, row: %s}"
                .formatted(
                        Probe.gbps(8e-9 * many.sliceBytes() / Math.max(LEAST_SECONDS, seconds[0] - query)),
                        Probe.gbps(8e-9 * many.sliceBytes() / Math.max(LEAST_SECONDS, query - reply)),
                        Probe.gbps(8e-9 * many.replyBytes() / reply),
                        Probe.millis(seconds[3] / MANY_ROWS));
    }

    @Override
    public void close() throws IOException {
        try (tall) {
            flat.close();
        }
    }
}
