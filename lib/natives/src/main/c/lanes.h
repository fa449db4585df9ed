/* Vectors of doubles: eight with AVX-512, and otherwise four. */
#ifndef POPCORN_LANES_H
#define POPCORN_LANES_H

#include "kernel.h"

#include <immintrin.h>

#ifdef __AVX512F__
#define SIMD(operation) _mm512_##operation
#define FOR_LANES(name) name##_8
typedef double Lanes __attribute__((vector_size(64)));
enum { LANES = 8, LANE_BITS = 3 };

INLINE Lanes widen(const int16_t *words) {
    return _mm512_cvtepi32_pd(_mm256_cvtepi16_epi32(_mm_loadu_si128((const void *)words)));
}

INLINE void transpose(Lanes rows[LANES]) {
    Lanes pairs[LANES], quads[LANES];
    UNROLLED for (int i = 0; i < LANES; i += 2) {
        pairs[i] = _mm512_unpacklo_pd(rows[i], rows[i + 1]);
        pairs[i + 1] = _mm512_unpackhi_pd(rows[i], rows[i + 1]);
    }
    UNROLLED for (int i = 0; i < 4; i++) {
        int first = i / 2 * 4 + i % 2;
        quads[first] = _mm512_shuffle_f64x2(pairs[first], pairs[first + 2], 0x88);
        quads[first + 2] = _mm512_shuffle_f64x2(pairs[first], pairs[first + 2], 0xdd);
    }
    UNROLLED for (int i = 0; i < 4; i++) {
        rows[i] = _mm512_shuffle_f64x2(quads[i], quads[i + 4], 0x88);
        rows[i + 4] = _mm512_shuffle_f64x2(quads[i], quads[i + 4], 0xdd);
    }
}
#else
#define SIMD(operation) _mm256_##operation
#define FOR_LANES(name) name##_4
typedef double Lanes __attribute__((vector_size(32)));
enum { LANES = 4, LANE_BITS = 2 };

INLINE Lanes widen(const int16_t *words) {
    return _mm256_cvtepi32_pd(_mm_cvtepi16_epi32(_mm_loadl_epi64((const void *)words)));
}

INLINE void transpose(Lanes rows[LANES]) {
    Lanes pairs[LANES];
    UNROLLED for (int i = 0; i < LANES; i += 2) {
        pairs[i] = _mm256_unpacklo_pd(rows[i], rows[i + 1]);
        pairs[i + 1] = _mm256_unpackhi_pd(rows[i], rows[i + 1]);
    }
    UNROLLED for (int i = 0; i < 2; i++) {
        rows[i] = _mm256_permute2f128_pd(pairs[i], pairs[i + 2], 0x20);
        rows[i + 2] = _mm256_permute2f128_pd(pairs[i], pairs[i + 2], 0x31);
    }
}
#endif

INLINE Lanes each_lane(double value) { return SIMD(set1_pd)(value); }

/* A number of so many bits, backwards. */
INLINE int reversed(int number, int bits) {
    int result = 0;
    UNROLLED for (int bit = 0; bit < bits; bit++) {
        result |= (number >> bit & 1) << (bits - 1 - bit);
    }
    return result;
}

#endif
