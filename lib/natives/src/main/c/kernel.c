/* The library's entry points. This file is compiled for any x86-64, and calls only the form that it is told to. */
#include "kernel.h"

#include <emmintrin.h>
#include <stdlib.h>

static const ProductForm *const PRODUCTS[FORMS] = {&product_avx2, &product_gfni_256, &product_gfni_512};

EXPORT int32_t popcorn_version(void) { return INTERFACE_VERSION; }

/* A bit for each form that the processor and the operating system can run. */
EXPORT int32_t popcorn_forms(void) {
    int avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("pclmul");
    int gfni = avx2 && __builtin_cpu_supports("gfni") && __builtin_cpu_supports("vpclmulqdq");
    return avx2 << AVX2 | gfni << GFNI_256 | (gfni && __builtin_cpu_supports("avx512bw")) << GFNI_512;
}

/* The most doubles in a vector that the loops on polynomials can use here. */
EXPORT int32_t popcorn_lanes(void) { return !popcorn_forms() ? 0 : __builtin_cpu_supports("avx512f") ? 8 : 4; }

EXPORT void *popcorn_allocate(int64_t bytes) {
    void *memory;
    return posix_memalign(&memory, 64, bytes) == 0 ? memory : NULL;
}

EXPORT void popcorn_free(void *memory) { free(memory); }

EXPORT int32_t popcorn_block_rows(int32_t form) { return PRODUCTS[form]->block_groups * GROUP; }

/* Puts one band's shares, which are so many blocks long and lie end to end, where the product reads them. */
EXPORT void popcorn_arrange(int32_t form, const uint8_t *bits, int32_t blocks, int32_t band, int32_t bands,
                            uint64_t *shares) {
    const ProductForm *product = PRODUCTS[form];
    int groups = product->block_groups;
    int64_t share_bytes = (int64_t)blocks * groups;
    for (int64_t block = 0; block < blocks; block++) {
        uint64_t *to = shares + (block * bands + band) * groups;
        for (int first = 0; first < groups; first += 8) {
            const uint8_t *from = bits + block * groups + first;
            __m128i pairs[4];
            for (int i = 0; i < 4; i++) {
                pairs[i] = _mm_unpacklo_epi8(_mm_loadl_epi64((const void *)(from + 2 * i * share_bytes)),
                                             _mm_loadl_epi64((const void *)(from + (2 * i + 1) * share_bytes)));
            }
            __m128i quads[4] = {_mm_unpacklo_epi16(pairs[0], pairs[1]), _mm_unpacklo_epi16(pairs[2], pairs[3]),
                                _mm_unpackhi_epi16(pairs[0], pairs[1]), _mm_unpackhi_epi16(pairs[2], pairs[3])};
            for (int i = 0; i < 4; i += 2) {
                _mm_storeu_si128((void *)(to + first + 2 * i), _mm_unpacklo_epi32(quads[i], quads[i + 1]));
                _mm_storeu_si128((void *)(to + first + 2 * i + 2), _mm_unpackhi_epi32(quads[i], quads[i + 1]));
            }
        }
        for (int group = 0; product->recode && group < groups; group++) {
            to[group] = product->recode(to[group]);
        }
    }
}

EXPORT void popcorn_multiply(int32_t form, Part *parts, int32_t part_count, int32_t tiles, const uint64_t *shares,
                             int32_t queries, void *sums, uint8_t *replies, int64_t reply_stride, int32_t add) {
    PRODUCTS[form]->multiply(&(Product){parts, part_count, tiles, shares, queries, sums, replies, reply_stride, add});
}

EXPORT void popcorn_transform(int32_t lanes, const int16_t *page, const double *twiddles, double *spectrum) {
    (lanes == 8 ? transform_8 : transform_4)(page, twiddles, spectrum);
}

/* Tables for key switching under these primes, the special one last. NULL if there is no memory. */
EXPORT Ring *popcorn_ring(int32_t lanes, int64_t first, int64_t second, int64_t special) {
    return (lanes == 8 ? ring_8 : ring_4)((int64_t[]){first, second, special});
}

EXPORT void popcorn_prepare_key(int32_t lanes, void *key, void *scratch) {
    (lanes == 8 ? prepare_key_8 : prepare_key_4)(key, scratch);
}

EXPORT void popcorn_split(int32_t lanes, const Ring *ring, const void *key, int32_t level, const int64_t *ciphertext,
                          int64_t *halves, void *scratch) {
    (lanes == 8 ? split_8 : split_4)(ring, key, level, ciphertext, halves, scratch);
}
