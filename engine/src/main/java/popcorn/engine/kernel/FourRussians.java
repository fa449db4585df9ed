package popcorn.engine.kernel;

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
        for (int first = 0; first < queries; first += 32) {
            for (int step = 0; step < steps; step++) {
                for (int query = first; query < Math.min(queries, first + 32); query++) {
                    indexes[step * queries + query] = Long.expand(shares.take(query, step * stepRows), spread);
                }
            }
        }
    }

    @Override
    public void addProduct(RowCursor in, long[] out, int tiles, Workspace workspace) {
        // Each block goes over a whole tile, so a tile is taken whole if there are several.
        int stepRows = RowOps.TABLES * groupRows;
        int pieceRows = blockQueries < queries ? rows : Math.ceilDiv(RowCursor.PIECE_ROWS, stepRows) * stepRows;
        for (int tile = 0; tile < tiles; tile++) {
            for (int from = 0; from < rows; from += pieceRows) {
                int to = Math.min(rows, from + pieceRows);
                in.takeForTables(to - from);
                for (int first = 0; first < queries; first += blockQueries) {
                    int outAt = Workspace.START + (tile * queries + first) * RowOps.ROW;
                    addBlock(in, from, to, first, out, outAt, workspace.tables);
                }
            }
        }
    }

    private void addBlock(RowCursor in, int from, int to, int firstQuery, long[] out, int outAt, long[] tables) {
        int count = Math.min(blockQueries, queries - firstQuery);
        int stepRows = RowOps.TABLES * groupRows;
        for (int step = from / stepRows, row = from; row < to; step++, row += stepRows) {
            // Past the last row the shares are zero, so what is left in a table there is never looked up.
            in.tabulate(ops, row - from, Math.min(stepRows, to - row), groupRows, tables);
            ops.lookUp(tables, indexes, step * queries + firstQuery, count, out, outAt);
        }
    }
}
