package popcorn.engine.kernel;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** The shares of one pass, ready to be multiplied by each stripe of a slice. Safe for concurrent use, until it is closed. */
public final class Batch implements AutoCloseable {
    /** A wide stripe is taken a slab of tiles at a time, whose replies fill about this much. */
    private static final int SLAB_BYTES = 4 << 20;

    private final Algorithm algorithm;
    private final int queries;
    private final int rows;

    /** Queries and tiles are padded to multiples of this, so that they can be halved. */
    private final int unit;

    /** Receives a piece of one query's reply, which lies so far into the stripe's. The buffer is used again. */
    public interface Sink {
        void accept(int query, int offset, ByteBuffer piece) throws IOException;
    }

    Batch(Method method, RowOps ops, List<byte[]> shares, int rows) {
        this.rows = rows;
        queries = shares.size();
        unit = 1 << method.halvings();
        algorithm = method.arrange(ops, new Bits(shares, padded(queries), rows));
    }

    private int padded(int count) {
        return Math.ceilDiv(count, unit) * unit;
    }

    /** Answers every query over a stripe. The stripe's checksums may yet turn out wrong. */
    public void multiply(Stripe stripe, Workspace workspace, Sink sink) throws IOException {
        if (stripe.rows != rows) {
            throw new IllegalArgumentException(
                    "shares of %d rows do not fit a stripe of %d".formatted(rows, stripe.rows));
        }
        int slabTiles = Math.max(unit, Integer.highestOneBit(SLAB_BYTES / Matrix.CELL_BYTES / queries));
        for (int first = 0; first < stripe.tiles; first += slabTiles) {
            Stripe slab = stripe.clip(first, slabTiles, 0, rows);
            Matrix replies = workspace.replies.matrix(padded(queries), padded(slab.tiles));
            algorithm.multiply(slab, replies, Write.REPLACE, workspace);
            ByteBuffer piece = replies.memory().bytes().duplicate();
            for (int query = 0; query < queries; query++) {
                int at = replies.offsetOf(query, 0);
                sink.accept(
                        query,
                        first * Matrix.CELL_BYTES,
                        piece.limit(at + slab.tiles * Matrix.CELL_BYTES).position(at));
            }
        }
    }

    @Override
    public void close() {
        algorithm.close();
    }
}
