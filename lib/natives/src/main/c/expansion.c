/*
 * One step of a query's expansion: a Galois automorphism, key switching, and the sum and difference that part a
 * ciphertext's even and odd terms. It is public arithmetic, and gives SEAL's result to the last bit.
 *
 * Residues are whole numbers in doubles. The primes have at most 37 bits, so sums may grow through a whole
 * number-theoretic transform before they are reduced.
 */
#include "lanes.h"

#include <stdlib.h>
#include <string.h>

enum { DEGREE_BITS = 12, VECTORS = DEGREE / LANES };

typedef union {
    Lanes vectors[VECTORS];
    double values[DEGREE];
} Polynomial;

/* As in fourier.c, the first stages take a remainder for each lane, and the later ones move nothing between lanes. */
typedef struct {
    Lanes first[LANES], later[VECTORS];
} Twiddles;

typedef struct {
    Lanes prime, reciprocal;
} Modulus;

typedef struct {
    Twiddles forward, inverse;
    Modulus modulus;
    Lanes over_degree, over_special;
    int64_t prime;
} Field;

struct Ring {
    Field fields[PRIMES];
};

/* For each digit, a ciphertext under all the primes, transformed. */
typedef struct {
    Polynomial polynomials[DATA_PRIMES][2][PRIMES];
} Key;

typedef struct {
    Polynomial digits[DATA_PRIMES], spectra[DATA_PRIMES], product, coefficients, carries[2], mirrored;
} Scratch;

static int64_t multiply_mod(int64_t a, int64_t b, int64_t prime) { return (int64_t)((__int128)a * b % prime); }

static int64_t power_mod(int64_t base, int64_t exponent, int64_t prime) {
    int64_t power = 1;
    for (; exponent > 0; exponent /= 2, base = multiply_mod(base, base, prime)) {
        power = exponent % 2 ? multiply_mod(power, base, prime) : power;
    }
    return power;
}

/* The least root of x^DEGREE + 1, which is the one that SEAL transforms its keys with. */
static int64_t least_root(int64_t prime) {
    int64_t root = 1;
    for (int64_t base = 2; power_mod(root, DEGREE, prime) != prime - 1; base++) {
        root = power_mod(base, (prime - 1) / (2 * DEGREE), prime);
    }
    int64_t least = root, square = multiply_mod(root, root, prime);
    for (int i = 1; i < DEGREE; i++) {
        root = multiply_mod(root, square, prime);
        least = root < least ? root : least;
    }
    return least;
}

static void fill_twiddles(Twiddles *twiddles, int64_t root, int64_t prime) {
    for (int node = 1; node < LANES; node++) {
        twiddles->first[node] = each_lane(power_mod(root, reversed(node, DEGREE_BITS), prime));
    }
    for (int blocks = 1; blocks < VECTORS; blocks *= 2) {
        for (int block = 0; block < blocks; block++) {
            for (int lane = 0; lane < LANES; lane++) {
                int node = (LANES + lane) * blocks + block;
                twiddles->later[blocks + block][lane] = power_mod(root, reversed(node, DEGREE_BITS), prime);
            }
        }
    }
}

Ring *FOR_LANES(ring)(const int64_t primes[PRIMES]) {
    Ring *ring = aligned_alloc(sizeof(Lanes), sizeof(Ring));
    for (int i = 0; ring && i < PRIMES; i++) {
        Field *field = &ring->fields[i];
        int64_t prime = primes[i], root = least_root(prime);
        fill_twiddles(&field->forward, root, prime);
        fill_twiddles(&field->inverse, power_mod(root, prime - 2, prime), prime);
        field->modulus = (Modulus){each_lane(prime), each_lane(1.0 / prime)};
        field->over_degree = each_lane(power_mod(DEGREE, prime - 2, prime));
        field->over_special = each_lane(power_mod(primes[DATA_PRIMES] % prime, prime - 2, prime));
        field->prime = prime;
    }
    return ring;
}

/* Adding this to a number below 2^51 rounds it to a whole one, and leaves that in the double's low bits. */
static const double ROUNDER = 0x1.8p52;

/* Takes away the nearest multiple of the prime. Below 2^50, the result is the residue nearest zero. */
INLINE Lanes reduce(Lanes value, Modulus modulus) {
    Lanes multiple = SIMD(fmadd_pd)(value, modulus.reciprocal, each_lane(ROUNDER)) - ROUNDER;
    return SIMD(fnmadd_pd)(multiple, modulus.prime, value);
}

/* For a product below 2^87. A fused multiplication gives exactly what the rounded one lost. */
INLINE Lanes times(Lanes a, Lanes b, Modulus modulus) {
    Lanes rounded = a * b;
    return reduce(rounded, modulus) + SIMD(fmsub_pd)(a, b, rounded);
}

typedef enum { FORWARD, INVERSE } Direction;

/* So many stages on vectors in registers, under a node of the twiddles' tree. The inverse doubles at each. */
INLINE void butterflies(Lanes *vectors, int stages, const Lanes *twiddles, int node, Modulus modulus, Direction direction) {
    UNROLLED for (int done = 0; done < stages; done++) {
        int stage = direction == FORWARD ? done : stages - 1 - done;
        int half = 1 << (stages - 1 - stage);
        UNROLLED for (int pair = 0; pair < 1 << (stages - 1); pair++) {
            Lanes *a = &vectors[pair + pair / half * half], *b = a + half;
            Lanes twiddle = twiddles[(node << stage) + pair / half];
            Lanes term = direction == FORWARD ? times(*b, twiddle, modulus) : *b;
            *b = direction == FORWARD ? *a - term : times(*a - term, twiddle, modulus);
            *a += term;
        }
    }
}

INLINE void pass(Lanes *spectrum, int blocks, int stages, const Twiddles *twiddles, Modulus modulus, Direction direction) {
    int step = VECTORS / blocks >> stages;
    for (int block = 0; block < blocks; block++) {
        for (Lanes *first = spectrum + (block * step << stages), *end = first + step; first < end; first++) {
            Lanes vectors[8];
            UNROLLED for (int i = 0; i < 1 << stages; i++) {
                vectors[i] = first[i * step];
            }
            butterflies(vectors, stages, twiddles->later, blocks + block, modulus, direction);
            UNROLLED for (int i = 0; i < 1 << stages; i++) {
                first[i * step] = vectors[i];
            }
        }
    }
}

static void forward(const Field *field, const Polynomial *in, Polynomial *out) {
    Modulus modulus = field->modulus;
    for (int first = 0; first < VECTORS / LANES; first++) {
        Lanes vectors[LANES];
        UNROLLED for (int i = 0; i < LANES; i++) {
            vectors[i] = in->vectors[i * VECTORS / LANES + first];
        }
        butterflies(vectors, LANE_BITS, field->forward.first, 1, modulus, FORWARD);
        transpose(vectors);
        memcpy(&out->vectors[first * LANES], vectors, sizeof vectors);
    }
    for (int blocks = 1; blocks < VECTORS; blocks *= LANES) {
        pass(out->vectors, blocks, LANE_BITS, &field->forward, modulus, FORWARD);
    }
}

/* Spoils its input, and leaves residues nearest zero. */
static void inverse(const Field *field, Polynomial *in, Polynomial *out) {
    Modulus modulus = field->modulus;
    for (int blocks = VECTORS / LANES; blocks > 0; blocks /= LANES) {
        pass(in->vectors, blocks, LANE_BITS, &field->inverse, modulus, INVERSE);
    }
    for (int first = 0; first < VECTORS / LANES; first++) {
        Lanes vectors[LANES];
        memcpy(vectors, &in->vectors[first * LANES], sizeof vectors);
        transpose(vectors);
        butterflies(vectors, LANE_BITS, field->inverse.first, 1, modulus, INVERSE);
        UNROLLED for (int i = 0; i < LANES; i++) {
            out->vectors[i * VECTORS / LANES + first] = reduce(times(vectors[i], field->over_degree, modulus), modulus);
        }
    }
}

/* In place, from SEAL's 64-bit words to doubles in the order of our transform. */
void FOR_LANES(prepare_key)(void *key, void *scratch) {
    int64_t *words = scratch;
    for (Polynomial *polynomial = key; polynomial < (Polynomial *)((Key *)key + 1); polynomial++) {
        memcpy(words, polynomial, sizeof *polynomial);
        for (int i = 0; i < DEGREE; i++) {
            polynomial->values[i] = (double)words[i % LANES * VECTORS + i / LANES];
        }
    }
}

/* Substitutes x^element for x. */
static void mirror(const int64_t *in, int element, int64_t prime, Polynomial *out) {
    for (int i = 0, power = 0; i < DEGREE; i++, power += element) {
        out->values[power & (DEGREE - 1)] = (double)((power & DEGREE) && in[i] ? prime - in[i] : in[i]);
    }
}

/* The sum of each digit times its part of the key, under one prime. */
static void multiply_key(const Field *field, const Key *key, int polynomial, int prime, Scratch *scratch, Polynomial *out) {
    Modulus modulus = field->modulus;
    for (int i = 0; i < VECTORS; i++) {
        Lanes sum = {0};
        UNROLLED for (int digit = 0; digit < DATA_PRIMES; digit++) {
            sum += times(scratch->spectra[digit].vectors[i], key->polynomials[digit][polynomial][prime].vectors[i], modulus);
        }
        scratch->product.vectors[i] = reduce(sum, modulus);
    }
    inverse(field, &scratch->product, out);
}

/* From minus the prime up to it, to the residue that is not negative. */
INLINE int64_t normalized(int64_t value, int64_t prime) { return value + (value < 0 ? prime : 0); }

/* Given a polynomial and its mirror image, writes their sum, and their difference over x^shift. */
static void part_terms(const int64_t *restrict in, const Polynomial *mirrored, int shift, int64_t prime,
                       int64_t *restrict even, int64_t *restrict odd) {
    int64_t zero;
    memcpy(&zero, &ROUNDER, sizeof zero);
    for (int i = 0; i < DEGREE; i++) {
        int64_t bits;
        memcpy(&bits, &(double){mirrored->values[i] + ROUNDER}, sizeof bits);
        even[i] = normalized(bits - zero, prime);
    }
    // x^DEGREE is -1, so the terms that wrap around change sign.
    for (int i = 0; i < shift; i++) {
        odd[DEGREE - shift + i] = normalized(even[i] - in[i], prime);
    }
    for (int i = shift; i < DEGREE; i++) {
        odd[i - shift] = normalized(in[i] - even[i], prime);
    }
    for (int i = 0; i < DEGREE; i++) {
        even[i] = normalized(in[i] + even[i] - prime, prime);
    }
}

/* A ciphertext is two polynomials, each under both data primes. The halves are two ciphertexts. */
void FOR_LANES(split)(const Ring *ring, const void *key, int level, const int64_t *ciphertext, int64_t *halves, void *memory) {
    Scratch *scratch = memory;
    int element = (DEGREE >> level) + 1;
    for (int digit = 0; digit < DATA_PRIMES; digit++) {
        mirror(ciphertext + (DATA_PRIMES + digit) * DEGREE, element, ring->fields[digit].prime, &scratch->digits[digit]);
    }
    // The special prime comes first: its residues are what rounds the division by it.
    for (int prime = DATA_PRIMES; prime >= 0; prime--) {
        const Field *field = &ring->fields[prime];
        Modulus modulus = field->modulus;
        for (int digit = 0; digit < DATA_PRIMES; digit++) {
            forward(field, &scratch->digits[digit], &scratch->spectra[digit]);
        }
        for (int polynomial = 0; polynomial < 2; polynomial++) {
            if (prime == DATA_PRIMES) {
                multiply_key(field, key, polynomial, prime, scratch, &scratch->carries[polynomial]);
                continue;
            }
            int at = (polynomial * DATA_PRIMES + prime) * DEGREE;
            multiply_key(field, key, polynomial, prime, scratch, &scratch->coefficients);
            if (polynomial == 0) {
                mirror(ciphertext + at, element, field->prime, &scratch->mirrored);
            } else {
                memset(&scratch->mirrored, 0, sizeof scratch->mirrored);
            }
            for (int i = 0; i < VECTORS; i++) {
                Lanes divisible = scratch->coefficients.vectors[i] - scratch->carries[polynomial].vectors[i];
                scratch->mirrored.vectors[i] =
                    reduce(scratch->mirrored.vectors[i] + times(divisible, field->over_special, modulus), modulus);
            }
            part_terms(ciphertext + at, &scratch->mirrored, 1 << level, field->prime, halves + at,
                       halves + 2 * DATA_PRIMES * DEGREE + at);
        }
    }
}
