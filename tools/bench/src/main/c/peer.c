/* The yardsticks for the kernel, in a program of their own because M4RI is under the GPL.
 *
 *   peer m4ri ROWS ROW_BYTES BATCH   Gbps (batch x library bits) of mzd_mul, then of mzd_mul_m4rm
 *   peer read BYTES                  Gbps at which one thread reads so much memory
 *   peer shuffle                     Gbps of the AVX2 kernel's two instructions alone, or nothing without AVX2
 */
#include <m4ri/m4ri.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef __AVX2__
#include <immintrin.h>
#endif

/* Like the kernel, M4RI gets a different batch each time, so it cannot keep one batch's rows in cache. */
enum { BATCHES = 4, LEAST_RUNS = 3 };
static const double LEAST_SECONDS = 2;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static double multiply(mzd_t *(*routine)(mzd_t *, const mzd_t *, const mzd_t *, int), mzd_t *replies, mzd_t **shares,
                       const mzd_t *slice) {
  routine(replies, shares[BATCHES - 1], slice, 0);
  int runs = 0;
  double start = now();
  while (runs < LEAST_RUNS || now() - start < LEAST_SECONDS) {
    routine(replies, shares[runs++ % BATCHES], slice, 0);
  }
  return (double)runs * replies->nrows * slice->nrows * slice->ncols / (now() - start) / 1e9;
}

static void m4ri(int rows, int row_bytes, int batch) {
  mzd_t *slice = mzd_init(rows, 8 * row_bytes), *replies = mzd_init(batch, 8 * row_bytes), *shares[BATCHES];
  mzd_randomize(slice);
  for (int i = 0; i < BATCHES; i++) {
    mzd_randomize(shares[i] = mzd_init(batch, rows));
  }
  printf("%f ", multiply(mzd_mul, replies, shares, slice));
  printf("%f\n", multiply(mzd_mul_m4rm, replies, shares, slice));
}

static volatile uint64_t sink;

static void read_memory(size_t bytes) {
  uint64_t *words = aligned_alloc(64, bytes);
  if (words == NULL) {
    exit(1);
  }
  memset(words, 0x5a, bytes);
  int runs = 0;
  double start = now();
  for (; runs < LEAST_RUNS || now() - start < LEAST_SECONDS; runs++) {
    uint64_t sum = words[0] = sink;
    for (size_t i = 0; i < bytes / sizeof *words; i++) {
      sum ^= words[i];
    }
    sink = sum;
  }
  printf("%f\n", 8.0 * runs * bytes / (now() - start) / 1e9);
}

/* Each byte of a shuffle and an XOR adds a bit of four rows to eight replies. All stays in registers. */
static void shuffle(void) {
#ifdef __AVX2__
  enum { SUMS = 8, TURNS = 1 << 20, BITS_A_BYTE = 4 * 8 };
  __m256i table = _mm256_set1_epi64x(sink), nibbles = table, sums[SUMS] = {0};
  int runs = 0;
  double start = now();
  for (; now() - start < LEAST_SECONDS; runs++) {
    for (int turn = 0; turn < TURNS; turn++) {
      for (int i = 0; i < SUMS; i++) {
        /* Or the compiler shuffles only once, and drops the sums. */
        __asm__ volatile("" : "+x"(nibbles), "+x"(sums[i]));
        sums[i] ^= _mm256_shuffle_epi8(table, nibbles);
      }
    }
  }
  printf("%f\n", (double)runs * TURNS * sizeof sums * BITS_A_BYTE / (now() - start) / 1e9);
#endif
}

int main(int count, char **arguments) {
  if (count == 5 && strcmp(arguments[1], "m4ri") == 0) {
    m4ri(atoi(arguments[2]), atoi(arguments[3]), atoi(arguments[4]));
  } else if (count == 3 && strcmp(arguments[1], "read") == 0) {
    read_memory(strtoull(arguments[2], NULL, 10));
  } else if (count == 2 && strcmp(arguments[1], "shuffle") == 0) {
    shuffle();
  } else {
    fputs("usage: peer m4ri ROWS ROW_BYTES BATCH | peer read BYTES | peer shuffle\n", stderr);
    return 2;
  }
  return 0;
}
