package popcorn.engine.kernel;

/** For the smallest batches: each query XORs the rows that it selects, a cache-sized block of rows at a time. */
final class Streaming implements Method {
    private static final int BLOCK_ROWS = 256;

    private final RowOps ops;
    private final int rows;
    private final int queries;

    /** The offsets of the selected rows, block by block and within a block query by query. */
    private final int[] picks;

    private final int[] starts;

    Streaming(RowOps ops, Bits shares) {
        this.ops = ops;
        rows = shares.columns();
        queries = shares.queries();
        picks = new int[rows * queries];
        starts = new int[Math.ceilDiv(rows, BLOCK_ROWS) * queries + 1];
        int count = 0;
        for (int run = 0; run + 1 < starts.length; run++) {
            int first = run / queries * BLOCK_ROWS;
            for (int row = first; row < first + BLOCK_ROWS; row += 64) {
                for (long bits = shares.take(run % queries, row, 64); bits != 0; bits &= bits - 1) {
                    picks[count++] = (row + Long.numberOfTrailingZeros(bits)) * RowOps.ROW;
                }
            }
            starts[run + 1] = count;
        }
    }

    @Override
    public void addProduct(long[] in, long[] out, int tiles, Workspace workspace) {
        for (int tile = 0; tile < tiles; tile++) {
            int inAt = Workspace.START + tile * rows * RowOps.ROW;
            for (int run = 0; run + 1 < starts.length; run++) {
                int outAt = Workspace.START + (tile * queries + run % queries) * RowOps.ROW;
                ops.addPicked(in, inAt, picks, starts[run], starts[run + 1], out, outAt);
            }
        }
    }
}
