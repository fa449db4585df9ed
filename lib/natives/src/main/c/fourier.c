/*
 * A page's Fourier transform. popcorn.pir.ring.Fourier gives the mathematics, the layout and the twiddles. Its first step,
 * which takes a remainder for each lane, is a dense matrix there, and here is butterflies and a transposition.
 */
#include "lanes.h"

typedef struct {
    Lanes re, im;
} Point;

enum { HALF = DEGREE / 2, POINTS = HALF / LANES };

/* a + wb and a - wb. If w splits a block's first half, then w turned by i splits its second. */
INLINE void butterfly(Point *a, Point *b, const Point *w, int turned) {
    Lanes re = SIMD(fmsub_pd)(b->re, w->re, b->im * w->im);
    Lanes im = SIMD(fmadd_pd)(b->re, w->im, b->im * w->re);
    b->re = turned ? a->re + im : a->re - re;
    b->im = turned ? a->im - re : a->im - im;
    a->re = turned ? a->re - im : a->re + re;
    a->im = turned ? a->im + re : a->im + im;
}

/* Vector by vector, since a compiler copies a whole struct through the stack. */
INLINE void copy(Point *to, const Point *from) {
    to->re = from->re;
    to->im = from->im;
}

/* So many stages on points in registers, under a node of the twiddles' tree. */
INLINE void split(Point *points, int stages, const Point *twiddles, int node) {
    UNROLLED for (int stage = 0; stage < stages; stage++) {
        int half = 1 << (stages - 1 - stage);
        UNROLLED for (int pair = 0; pair < 1 << (stages - 1); pair++) {
            int block = pair / half;
            Point *a = &points[pair + block * half];
            butterfly(a, a + half, &twiddles[(node << stage) + (block & ~1)], block % 2);
        }
    }
}

/* One pass over the spectrum, which is in so many blocks. */
INLINE void pass(Point *spectrum, int blocks, int stages, const Point *twiddles) {
    int step = POINTS / blocks >> stages;
    for (int block = 0; block < blocks; block++) {
        for (Point *first = spectrum + (block * step << stages), *end = first + step; first < end; first++) {
            Point points[8];
            UNROLLED for (int i = 0; i < 1 << stages; i++) {
                copy(&points[i], &first[i * step]);
            }
            split(points, stages, twiddles, blocks + block);
            UNROLLED for (int i = 0; i < 1 << stages; i++) {
                copy(&first[i * step], &points[i]);
            }
        }
    }
}

/* The twiddles are a tree of POINTS nodes for the lanes, and then one of LANES nodes for the first step. */
void FOR_LANES(transform)(const int16_t *restrict page, const double *restrict twiddles, double *restrict out) {
    const Point *tree = (const Point *)twiddles;
    Point *spectrum = (Point *)out;
    for (int first = 0; first < POINTS; first += LANES) {
        Point points[LANES];
        UNROLLED for (int i = 0; i < LANES; i++) {
            points[i] = (Point){widen(page + i * POINTS + first), widen(page + HALF + i * POINTS + first)};
        }
        split(points, LANE_BITS, tree + POINTS, 1);
        Lanes re[LANES], im[LANES];
        UNROLLED for (int lane = 0; lane < LANES; lane++) {
            re[lane] = points[reversed(lane, LANE_BITS)].re;
            im[lane] = points[reversed(lane, LANE_BITS)].im;
        }
        transpose(re);
        transpose(im);
        UNROLLED for (int i = 0; i < LANES; i++) {
            spectrum[first + i] = (Point){re[i], im[i]};
        }
    }
    // As many stages at once as there are registers for.
    if (LANES == 8) {
        pass(spectrum, 1, 2, tree);
        pass(spectrum, 4, 3, tree);
        pass(spectrum, 32, 3, tree);
    } else {
        pass(spectrum, 1, 1, tree);
        UNROLLED for (int blocks = 2; blocks < POINTS; blocks *= 4) {
            pass(spectrum, blocks, 2, tree);
        }
    }
}
