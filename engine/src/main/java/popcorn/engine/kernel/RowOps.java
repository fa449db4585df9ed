package popcorn.engine.kernel;

import popcorn.core.layout.Layout;

/** The inner loops, on rows of one tile. Offsets count longs. */
interface RowOps {
    int ROW = Layout.TILE_BYTES / Long.BYTES;

    /** Tables in use at once. They are interleaved from {@link Workspace#START}, so one mask finds an entry. */
    int TABLES = 8;

    /** From one entry of a table to its next. */
    int ENTRY = TABLES * ROW;

    /** XORs so many rows of {@code in} into {@code out}. */
    void add(long[] in, int inAt, long[] out, int outAt, int rows);

    /** XORs into one row of {@code out} those of 64 rows whose bits are set in {@code picks}. */
    void addPicked(long[] in, int inAt, long picks, long[] out, int outAt);

    /**
     * Cuts so many rows into groups, and fills a table with every XOR of each group. Entry e takes the rows whose bits are
     * set in e. Entry 0 must be zero already.
     */
    void tabulate(long[] in, int inAt, int rows, int groupRows, long[] tables);

    /** The same, from rows that begin so many bytes into a buffer. */
    void tabulate(BufferRows in, int byteAt, int rows, int groupRows, long[] tables);

    /** For each query, XORs into its row an entry of each table; a byte of its index names each. */
    void lookUp(long[] table, long[] indexes, int from, int queries, long[] out, int outAt);
}
