package popcorn.engine.kernel;

/** A way to multiply, with one batch's shares already arranged for it. Threads can share it. */
sealed interface Algorithm permits Streaming, FourRussians, Winograd {
    /** Multiplies so many tiles of {@code in}, and adds the result to as many of {@code out}, a row for each query. */
    void addProduct(RowCursor in, long[] out, int tiles, Workspace workspace);
}
