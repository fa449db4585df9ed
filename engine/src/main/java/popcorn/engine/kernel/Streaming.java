package popcorn.engine.kernel;

/** For a lone query, which waits on memory: it XORs the rows that it selects, and skips the rest. */
final class Streaming implements Algorithm {
    private final RowOps ops;
    private final Bits shares;

    Streaming(RowOps ops, Bits shares) {
        this.ops = ops;
        this.shares = shares;
    }

    @Override
    public void addProduct(RowCursor in, long[] out, int tiles, Workspace workspace) {
        for (int tile = 0; tile < tiles; tile++) {
            for (int row = 0; row < shares.columns(); row += Long.SIZE) {
                // Past the last row the shares are zero.
                int inAt = in.take(Math.min(Long.SIZE, shares.columns() - row));
                ops.addPicked(in.array(), inAt, shares.take(0, row), out, Workspace.START + tile * RowOps.ROW);
            }
        }
    }
}
