package popcorn.engine.kernel;

/** The shares of one pass, ready to be multiplied by each stripe of a slice. Safe for concurrent use. */
public final class Batch {
    private final Algorithm algorithm;
    private final int queries;

    Batch(Algorithm algorithm, int queries) {
        this.algorithm = algorithm;
        this.queries = queries;
    }

    /** Answers every query over a stripe. Read the replies with {@link #replyAt} before the workspace is used again. */
    long[] multiply(RowCursor stripe, int tiles, Workspace workspace) {
        long[] replies = workspace.replies(Math.multiplyExact(tiles, queries));
        algorithm.addProduct(stripe, replies, tiles, workspace);
        return replies;
    }

    int queries() {
        return queries;
    }

    /** Where a query's reply for one tile begins. */
    int replyAt(int tile, int query) {
        return Workspace.START + (tile * queries + query) * RowOps.ROW;
    }
}
