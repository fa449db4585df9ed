package popcorn.engine.kernel;

/** For a lone query, which waits on memory: it XORs the rows that it selects, and skips the rest. */
final class Streaming implements Algorithm {
    private final RowOps ops;
    private final int height;
    private final long[] share;

    Streaming(RowOps ops, Bits shares) {
        this.ops = ops;
        height = shares.columns();
        share = shares.row(0, shares.newRow());
    }

    @Override
    public void multiply(Stripe in, Matrix out, Write write, Workspace workspace) {
        for (int tile = 0; tile < in.tiles; tile++) {
            long[] sums = workspace.sums(1);
            for (int from = 0; from < height; from += Workspace.PIECE_ROWS) {
                int count = Math.min(Workspace.PIECE_ROWS, height - from);
                Stripe piece = in.clip(tile, 1, from, count);
                Matrix rows = new Sums(ops).together(piece, count, workspace);
                for (int row = 0; row < count; row += Long.SIZE) {
                    // Past the last row the shares are zero.
                    ops.addPicked(rows.memory(), rows.offsetOf(0, row), Bits.take(share, from + row), sums);
                }
                piece.checksumWhileInCache();
            }
            workspace.writeSums(ops, out.clip(0, 1, tile, 1), write);
        }
    }
}
