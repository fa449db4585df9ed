/*
 * The product with GFNI, compiled once for 256 bits and once for 512. One instruction multiplies every byte of a vector
 * by a matrix of 8 by 8 bits. Here the byte holds a bit of eight rows, and the matrix is eight queries' shares of them.
 */
#include "checksum.h"
#include "kernel.h"

#include <immintrin.h>

#ifdef __AVX512BW__
#define FORM product_gfni_512
#define SIMD(operation) _mm512_##operation
typedef __m512i Vector;
/* So many of a column's sums are in registers for each of two bands. */
enum { HELD = 8 };
INLINE Vector xor3(Vector a, Vector b, Vector c) { return _mm512_ternarylogic_epi64(a, b, c, 0x96); }
INLINE Vector each_lane(int64_t low, int64_t high) { return (Vector){low, high, low, high, low, high, low, high}; }
#else
#define FORM product_gfni_256
#define SIMD(operation) _mm256_##operation
typedef __m256i Vector;
enum { HELD = 4 };
INLINE Vector xor3(Vector a, Vector b, Vector c) { return a ^ b ^ c; }
INLINE Vector each_lane(int64_t low, int64_t high) { return (Vector){low, high, low, high}; }
#endif

enum { COLUMNS = TILE_BYTES / sizeof(Vector), BLOCK_GROUPS = 16 };

typedef struct {
    Vector bits[COLUMNS][BLOCK_GROUPS][GROUP];
} Block;

INLINE Vector times(Vector bytes, Vector matrices) { return SIMD(gf2p8affine_epi64_epi8)(bytes, matrices, 0); }

/* In each 64 bits, bit i of byte j becomes bit 7 - j of byte 7 - i. */
INLINE Vector transpose_bits(Vector matrices) { return times(each_lane(0x0102040810204080, 0x0102040810204080), matrices); }

/* Interleaves vectors that are so far apart, in elements of so many bits. Three rounds transpose eight vectors. */
#define INTERLEAVE(to, from, apart, bits)                                                                               \
    UNROLLED for (int pair = 0; pair < 4; pair++) {                                                                     \
        int first = pair / (apart) * 2 * (apart) + pair % (apart);                                                      \
        (to)[2 * pair] = SIMD(unpacklo_epi##bits)((from)[first], (from)[first + (apart)]);                              \
        (to)[2 * pair + 1] = SIMD(unpackhi_epi##bits)((from)[first], (from)[first + (apart)]);                          \
    }

INLINE void transpose_column(const uint8_t *rows, Block *block, int column, int group) {
    Vector even[GROUP], odd[GROUP];
    // The last row first, since transpose_bits reverses them.
    UNROLLED for (int row = 0; row < GROUP; row++) {
        memcpy(&even[row], rows + (GROUP - 1 - row) * TILE_BYTES + column * sizeof(Vector), sizeof(Vector));
    }
    INTERLEAVE(odd, even, 1, 8)
    INTERLEAVE(even, odd, 2, 16)
    INTERLEAVE(odd, even, 4, 32)
    UNROLLED for (int i = 0; i < GROUP; i++) {
        block->bits[column][group][i] = transpose_bits(odd[i]);
    }
}

/* Carry-less products fold all rows into one that has the same checksum. It is then carried on by a row, to meet the next. */
typedef struct {
    Vector folded[COLUMNS], carried[COLUMNS];
} Checksum;

INLINE Checksum begin_checksum(uint32_t checksum) { return (Checksum){.carried = {{(uint32_t)~checksum}}}; }

INLINE void read_group(const uint8_t *rows, Checksum *checksum, Block *block, int group) {
    // x^1055 and x^991 modulo the polynomial, reflected. They move a lane's two halves on by one row.
    const Vector powers = each_lane(0x6992cea2, 0x0d3b6092);
    UNROLLED for (int row = 0; row < GROUP; row++) {
        UNROLLED for (int column = 0; column < COLUMNS; column++) {
            Vector data;
            memcpy(&data, rows + row * TILE_BYTES + column * sizeof data, sizeof data);
            Vector folded = checksum->folded[column] = checksum->carried[column] ^ data;
            checksum->carried[column] =
                SIMD(clmulepi64_epi128)(folded, powers, 0x00) ^ SIMD(clmulepi64_epi128)(folded, powers, 0x11);
        }
    }
    UNROLLED for (int column = 0; column < COLUMNS; column++) {
        transpose_column(rows, block, column, group);
    }
}

INLINE uint32_t end_checksum(const Checksum *checksum) { return extend_checksum(~0u, checksum->folded, TILE_BYTES); }

INLINE void transpose_sums(Vector sums[BAND]) {
    Vector even[BAND], odd[BAND];
    // A lane has two bytes of each query's reply, which are first put side by side.
    UNROLLED for (int i = 0; i < BAND; i++) {
        even[i] = SIMD(shuffle_epi8)(transpose_bits(sums[i]), each_lane(0x0b030a0209010800, 0x0f070e060d050c04));
    }
    INTERLEAVE(odd, even, 1, 16)
    INTERLEAVE(even, odd, 2, 32)
    INTERLEAVE(sums, even, 4, 64)
}

/* For one band or two. Two share each load from the block. */
INLINE void add_bands(const Block *block, int groups, const uint64_t *shares, int bands, Vector (*sums)[COLUMNS][BAND]) {
    for (int column = 0; column < COLUMNS; column++) {
        for (int first = 0; first < BAND; first += HELD) {
            Vector held[2][HELD];
            UNROLLED for (int band = 0; band < bands; band++) {
                UNROLLED for (int i = 0; i < HELD; i++) {
                    held[band][i] = sums[band][column][first + i];
                }
            }
            for (int group = 0; group < groups; group += 2) {
                Vector matrices[2][2];
                UNROLLED for (int i = 0; i < 2 * bands; i++) {
                    int64_t matrix = shares[i / 2 * BLOCK_GROUPS + group + i % 2];
                    matrices[i / 2][i % 2] = each_lane(matrix, matrix);
                }
                UNROLLED for (int i = 0; i < HELD; i++) {
                    Vector upper = block->bits[column][group][first + i];
                    Vector lower = block->bits[column][group + 1][first + i];
                    // Or the compiler loads them again for each band, and loads become the limit.
                    __asm__("" : "+v"(upper), "+v"(lower));
                    UNROLLED for (int band = 0; band < bands; band++) {
                        held[band][i] = xor3(held[band][i], times(upper, matrices[band][0]), times(lower, matrices[band][1]));
                    }
                }
            }
            UNROLLED for (int band = 0; band < bands; band++) {
                UNROLLED for (int i = 0; i < HELD; i++) {
                    sums[band][column][first + i] = held[band][i];
                }
            }
        }
    }
}

static void add_block(const Block *block, int groups, const uint64_t *shares, int bands, Vector (*sums)[COLUMNS][BAND]) {
    int band = 0;
    for (; band + 2 <= bands; band += 2) {
        add_bands(block, groups, shares + band * BLOCK_GROUPS, 2, sums + band);
    }
    if (band < bands) {
        add_bands(block, groups, shares + band * BLOCK_GROUPS, 1, sums + band);
    }
}

#include "product.h"

const ProductForm FORM = {BLOCK_GROUPS, NULL, multiply};
