package popcorn.engine.kernel;

import popcorn.core.layout.Layout;

/** The inner loops, on rows of one tile. Offsets count longs in an array, and bytes in a buffer. */
interface RowOps {
    int ROW = Layout.TILE_BYTES / Long.BYTES;

    /** Tables in use at once. They are interleaved from {@link Workspace#START}, so one mask finds an entry. */
    int TABLES = 8;

    /** From one entry of a table to its next. */
    int ENTRY = TABLES * ROW;

    /** Sets a matrix to the XOR of two of its size. */
    void xor(Matrix out, Matrix a, Matrix b);

    /** XORs into the first row of {@code sums} those of 64 rows whose bits are set in {@code picks}. */
    void addPicked(MatrixMemory in, int byteAt, long picks, long[] sums);

    /**
     * Cuts so many rows into groups, and fills a table with every XOR of each group. Entry e takes the rows whose bits are
     * set in e. Entry 0 must be zero already.
     */
    void tabulate(MatrixMemory in, int byteAt, int rows, int groupRows, long[] tables);

    /** For each query, XORs into its row of {@code out} an entry of each table; a byte of its index names each. */
    void lookUp(long[] table, long[] indexes, int from, int queries, long[] out);
}
