/*
 * Popcorn's native kernel: the inner loops that the Vector API cannot express, for x86-64.
 *
 * Nothing here checks a length. Its callers in Java, whose names begin with Native, check them all first.
 */
#ifndef POPCORN_KERNEL_H
#define POPCORN_KERNEL_H

#include <stdint.h>

#define EXPORT __attribute__((visibility("default")))
#define INLINE static inline __attribute__((always_inline))

/* So that arrays of vectors become registers. A compiler cannot unroll a loop that has the sanitizers' checks. */
#ifdef __SANITIZE_ADDRESS__
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

/* Goes up whenever a signature or a layout changes. */
enum { INTERFACE_VERSION = 1 };

/* The instruction sets that the loops are compiled for, in the order of popcorn.pir.simd.Form. */
enum { AVX2, GFNI_256, GFNI_512, FORMS };

/* ---- The product over GF(2) of shares and rows ---- */

/* A band is eight queries, and a group is eight rows. The shares of one band for one group fill a uint64_t. */
enum { TILE_BYTES = 128, BAND = 8, GROUP = 8, GROUP_BYTES = GROUP * TILE_BYTES };

/* One volume's rows. Each tile's lie together. */
typedef struct {
    const uint8_t *rows;
    int64_t tile_stride;
    int32_t height;
    uint32_t checksum; /* A CRC-32C, which is continued over every byte that is read. */
} Part;

typedef struct {
    Part *parts;
    int32_t part_count;
    int32_t tiles;
    const uint64_t *shares;
    int32_t queries;
    void *sums; /* Scratch on a cache line: a tile for each query of whole bands. */
    uint8_t *replies;
    int64_t reply_stride;
    int32_t add; /* Whether to add to the replies, or to overwrite them. */
} Product;

typedef struct {
    int block_groups; /* Shares lie by block, then by band, then by group. */
    uint64_t (*recode)(uint64_t shares); /* From a byte for each query to what multiply wants. */
    void (*multiply)(const Product *product);
} ProductForm;

extern const ProductForm product_avx2, product_gfni_256, product_gfni_512;

/* ---- Polynomials modulo x^DEGREE + 1 ---- */

enum { DEGREE = 4096, DATA_PRIMES = 2, PRIMES = 3 };

typedef struct Ring Ring;

/* Each of these is compiled for vectors of four doubles and of eight. */
#define DECLARE_FOR_LANES(lanes)                                                                                        \
    void transform_##lanes(const int16_t *page, const double *twiddles, double *spectrum);                              \
    Ring *ring_##lanes(const int64_t primes[PRIMES]);                                                                   \
    void prepare_key_##lanes(void *key, void *scratch);                                                                 \
    void split_##lanes(const Ring *ring, const void *key, int level, const int64_t *ciphertext, int64_t *halves,        \
                       void *scratch);
DECLARE_FOR_LANES(4)
DECLARE_FOR_LANES(8)

#endif
