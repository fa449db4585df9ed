package popcorn.pir.simd;

/** The native kernel's functions, which kernel.c describes. An address is a {@code long}. None of them checks a length. */
public interface Exports {
    /** As in kernel.h. */
    int VERSION = 1;

    int popcorn_version();

    int popcorn_forms();

    int popcorn_lanes();

    long popcorn_allocate(long bytes);

    void popcorn_free(long memory);

    int popcorn_block_rows(int form);

    void popcorn_arrange(int form, long bits, int blocks, int band, int bands, long shares);

    void popcorn_multiply(
            int form,
            long parts,
            int partCount,
            int tiles,
            long shares,
            int queries,
            long sums,
            long replies,
            long replyStride,
            int add);

    void popcorn_transform(int lanes, long page, long twiddles, long spectrum);

    long popcorn_ring(int lanes, long first, long second, long special);

    void popcorn_prepare_key(int lanes, long key, long scratch);

    void popcorn_split(int lanes, long ring, long key, int level, long ciphertext, long halves, long scratch);
}
