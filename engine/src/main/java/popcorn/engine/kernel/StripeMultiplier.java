package popcorn.engine.kernel;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import popcorn.core.layout.Layout;

/** One core's path from a stripe as it was read to pieces of replies, as the server runs it and benchmarks time it. */
public final class StripeMultiplier {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final Workspace workspace = new Workspace();
    private final byte[] piece;

    /** Receives one query's share of a stripe. The array is used again. */
    public interface Sink {
        void accept(int query, byte[] piece, int length) throws IOException;
    }

    public StripeMultiplier(int stripeTiles) {
        piece = new byte[stripeTiles * Layout.TILE_BYTES];
    }

    /** Answers a batch over a stripe that lies in a {@link Workspace#matrix}. */
    public void multiply(Batch batch, long[] stripe, int tiles, Sink sink) throws IOException {
        multiply(batch, workspace.stripe.over(stripe), tiles, sink);
    }

    /** The same for a stripe that lies elsewhere, all of whose rows have been read when the sink is first called. */
    public void multiply(Batch batch, RowSource stripe, int tiles, Sink sink) throws IOException {
        multiply(batch, workspace.stripe.over(stripe), tiles, sink);
    }

    private void multiply(Batch batch, RowCursor stripe, int tiles, Sink sink) throws IOException {
        long[] replies = batch.multiply(stripe, tiles, workspace);
        for (int query = 0; query < batch.queries(); query++) {
            for (int tile = 0; tile < tiles; tile++) {
                int from = batch.replyAt(tile, query);
                for (int i = 0; i < RowOps.ROW; i++) {
                    LONGS.set(piece, tile * Layout.TILE_BYTES + i * Long.BYTES, replies[from + i]);
                }
            }
            sink.accept(query, piece, tiles * Layout.TILE_BYTES);
        }
    }
}
