package popcorn.engine.kernel;

/** A way to multiply, with one batch's shares already arranged for it. Threads can share it, until it is closed. */
sealed interface Algorithm extends AutoCloseable permits Streaming, FourRussians, NativeProduct, Winograd {
    /** Writes a line for each query. The stripe is not empty; where it has fewer rows than the shares, the rest are zeros. */
    void multiply(Stripe in, Matrix out, Write write, Workspace workspace);

    @Override
    default void close() {}
}
