package popcorn.engine.kernel;

import java.util.stream.Stream;

/** The Method of Four Russians: tabulate every XOR of a group of rows once, and each query takes one entry a group. */
final class FourRussians implements Algorithm {
    static final int MAX_GROUP_ROWS = 8;

    private final RowOps ops;
    private final int rows;
    private final int queries;
    private final int groupRows;
    private final int blockQueries;

    /** For each step, which is one filling of the tables, and each query: a byte for each table. */
    private final long[] indexes;

    /** Queries are taken {@code blockQueries} at a time, so that their replies stay in cache. */
    FourRussians(RowOps ops, Bits shares, int groupRows, int blockQueries) {
        this.ops = ops;
        this.groupRows = groupRows;
        this.blockQueries = blockQueries;
        rows = shares.columns();
        queries = shares.queries();
        int stepRows = RowOps.TABLES * groupRows;
        int steps = Math.ceilDiv(rows, stepRows);
        long spread = ((1L << groupRows) - 1) * 0x0101010101010101L;
        indexes = new long[Math.multiplyExact(steps, queries)];
        // A few queries at a time, so that the writes fill whole cache lines.
        long[][] few =
                Stream.generate(shares::newRow).limit(Math.min(queries, 32)).toArray(long[][]::new);
        for (int first = 0; first < queries; first += few.length) {
            int count = Math.min(few.length, queries - first);
            for (int i = 0; i < count; i++) {
                shares.row(first + i, few[i]);
            }
            for (int step = 0; step < steps; step++) {
                for (int i = 0; i < count; i++) {
                    indexes[step * queries + first + i] = Long.expand(Bits.take(few[i], step * stepRows), spread);
                }
            }
        }
    }

    @Override
    public void multiply(Stripe in, Matrix out, Write write, Workspace workspace) {
        for (int tile = 0; tile < in.tiles; tile++) {
            for (int first = 0; first < queries; first += blockQueries) {
                int count = Math.min(blockQueries, queries - first);
                addUp(in, tile, first, count, workspace);
                workspace.writeSums(ops, out.clip(first, count, tile, 1), write);
            }
        }
    }

    private void addUp(Stripe in, int tile, int firstQuery, int count, Workspace workspace) {
        long[] sums = workspace.sums(count);
        int stepRows = RowOps.TABLES * groupRows;
        int pieceRows = Math.ceilDiv(Workspace.PIECE_ROWS, stepRows) * stepRows;
        for (int from = 0; from < rows; from += pieceRows) {
            int height = Math.min(pieceRows, rows - from);
            Stripe piece = in.clip(tile, 1, from, height);
            Matrix cells = new Sums(ops).together(piece, height, workspace);
            for (int row = 0; row < height; row += stepRows) {
                // Past the last row the shares are zero, so what is left in a table there is never looked up.
                ops.tabulate(
                        cells.memory(),
                        cells.offsetOf(0, row),
                        Math.min(stepRows, height - row),
                        groupRows,
                        workspace.tables);
                ops.lookUp(workspace.tables, indexes, (from + row) / stepRows * queries + firstQuery, count, sums);
            }
            piece.checksumWhileInCache();
        }
    }
}
