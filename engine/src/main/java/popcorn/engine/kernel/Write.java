package popcorn.engine.kernel;

/** What becomes of the cells that a product is written to. */
enum Write {
    REPLACE,
    ADD
}
