/*
 * The product with AVX2 alone. A byte holds a bit of four rows, and so picks one of 16 entries in a table, which has what
 * those bits add to eight queries' replies. One byte shuffle makes 32 such look-ups.
 */
#include "checksum.h"
#include "kernel.h"

#include <immintrin.h>

typedef __m256i Vector;

enum { COLUMNS = TILE_BYTES / sizeof(Vector), BLOCK_GROUPS = 8 };

/* For each half of a group, a vector for each bit of a byte. */
typedef struct {
    Vector nibbles[COLUMNS][2 * BLOCK_GROUPS][8];
} Block;

/* Exchanges bits of vectors that are so far apart. The mask has the bits of a byte whose number lacks that distance. */
INLINE void exchange_bits(Vector vectors[8], int apart, char mask) {
    UNROLLED for (int i = 0; i < 8; i++) {
        if ((i & apart) == 0) {
            Vector differing = (_mm256_srli_epi64(vectors[i], apart) ^ vectors[i + apart]) & _mm256_set1_epi8(mask);
            vectors[i] ^= _mm256_slli_epi64(differing, apart);
            vectors[i + apart] ^= differing;
        }
    }
}

INLINE void transpose_column(const uint8_t *bytes, Block *block, int column, int group) {
    Vector rows[GROUP];
    UNROLLED for (int row = 0; row < GROUP; row++) {
        memcpy(&rows[row], bytes + row * TILE_BYTES + column * sizeof(Vector), sizeof(Vector));
    }
    exchange_bits(rows, 1, 0x55);
    exchange_bits(rows, 2, 0x33);
    UNROLLED for (int i = 0; i < GROUP; i++) {
        Vector *bits = block->nibbles[column][2 * group + i / 4];
        bits[i % 4] = rows[i] & _mm256_set1_epi8(0x0f);
        bits[i % 4 + 4] = _mm256_srli_epi64(rows[i], 4) & _mm256_set1_epi8(0x0f);
    }
}

/* The CRC instruction runs on the integer units, beside the transposing. Carry-less products of 128 bits take twice as long. */
typedef uint64_t Checksum;

INLINE Checksum begin_checksum(uint32_t checksum) { return (uint32_t)~checksum; }

/* Each instruction waits for the one before it, so a group's quarters are taken side by side, and then joined. */
INLINE void read_group(const uint8_t *rows, Checksum *checksum, Block *block, int group) {
    enum { QUARTER_BYTES = GROUP_BYTES / 4, TURN_BYTES = QUARTER_BYTES / COLUMNS };
    // x^(8n - 33) modulo the polynomial, reflected, for the n bytes that follow each of the first three.
    static const int64_t POWERS[] = {0xd7a4825c, 0xdd7e3b0c, 0xb9e02b86};
    uint64_t states[4] = {*checksum};
    // In turns, so that the processor always has both kinds of work in view.
    UNROLLED for (int column = 0; column < COLUMNS; column++) {
        UNROLLED for (int at = column * TURN_BYTES; at < (column + 1) * TURN_BYTES; at += sizeof(uint64_t)) {
            UNROLLED for (int quarter = 0; quarter < 4; quarter++) {
                states[quarter] = absorb_word(states[quarter], rows + quarter * QUARTER_BYTES + at);
            }
        }
        transpose_column(rows, block, column, group);
    }
    __m128i moved = {0};
    UNROLLED for (int quarter = 0; quarter < 3; quarter++) {
        moved ^= _mm_clmulepi64_si128((__m128i){states[quarter]}, (__m128i){POWERS[quarter]}, 0x00);
    }
    *checksum = states[3] ^ _mm_crc32_u64(0, moved[0]);
}

INLINE uint32_t end_checksum(const Checksum *checksum) { return ~(uint32_t)*checksum; }

INLINE void transpose_sums(Vector sums[BAND]) {
    exchange_bits(sums, 1, 0x55);
    exchange_bits(sums, 2, 0x33);
    exchange_bits(sums, 4, 0x0f);
}

/* To a byte for each row. */
static uint64_t recode(uint64_t shares) {
    static const uint64_t MASKS[] = {0x00aa00aa00aa00aa, 0x0000cccc0000cccc, 0x00000000f0f0f0f0};
    for (int round = 0; round < 3; round++) {
        uint64_t differing = (shares ^ shares >> (7 << round)) & MASKS[round];
        shares ^= differing ^ differing << (7 << round);
    }
    return shares;
}

/* Both of a group's tables. Entry e is the XOR of the rows whose bits are set in e; a shuffle by -1 gives zero. */
INLINE Vector tabulate(uint64_t shares) {
    const Vector entries = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    Vector tables = {0};
    UNROLLED for (int row = 0; row < 4; row++) {
        Vector absent = _mm256_cmpeq_epi8(entries & _mm256_set1_epi8(1 << row), (Vector){0});
        tables ^= _mm256_shuffle_epi8(_mm256_set1_epi64x(shares),
                                      absent | _mm256_setr_m128i(_mm_set1_epi8(row), _mm_set1_epi8(row + 4)));
    }
    return tables;
}

static void add_block(const Block *block, int groups, const uint64_t *shares, int bands, Vector (*sums)[COLUMNS][BAND]) {
    for (int band = 0; band < bands; band++, shares += BLOCK_GROUPS) {
        __m128i tables[2 * BLOCK_GROUPS];
        for (int group = 0; group < groups; group++) {
            _mm256_storeu_si256((void *)&tables[2 * group], tabulate(shares[group]));
        }
        for (int column = 0; column < COLUMNS; column++) {
            Vector held[8];
            UNROLLED for (int bit = 0; bit < 8; bit++) {
                held[bit] = sums[band][column][bit];
            }
            for (int half = 0; half < 2 * groups; half++) {
                Vector table = _mm256_broadcastsi128_si256(tables[half]);
                UNROLLED for (int bit = 0; bit < 8; bit++) {
                    held[bit] ^= _mm256_shuffle_epi8(table, block->nibbles[column][half][bit]);
                }
            }
            UNROLLED for (int bit = 0; bit < 8; bit++) {
                sums[band][column][bit] = held[bit];
            }
        }
    }
}

#include "product.h"

const ProductForm product_avx2 = {BLOCK_GROUPS, recode, multiply};
