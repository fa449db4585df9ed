package popcorn.pir.seal;

import popcorn.pir.ring.InnerProducts;
import popcorn.pir.ring.Pages;

/**
 * Bounds the error in a reply's coefficient, as a share of the modulus, for the worst table. The coefficient decrypts rightly
 * while that is under half the distance between two plaintexts. docs/design/homomorphic.md explains each term.
 */
final class Noise {
    static final double LIMIT = 0.5 / SealContext.PLAIN_MODULUS;

    /** Two thirds of a secret key's coefficients are 1 or -1, and decryption multiplies the mask's errors by it. */
    private static final double KEY_NORM = Math.sqrt(2.0 * Pages.DEGREE / 3);

    private static final double PAGE_NORM = -(double) Short.MIN_VALUE * Math.sqrt(Pages.DEGREE);
    private static final double UNIFORM_DEVIATION = 1 / Math.sqrt(12);

    /** A normal variable passes this many deviations with a chance of 2^-62. */
    private static final double NORMAL_TAIL = 9;

    /** A page of one frequency meets one frequency of the key. The error then has Laplace's tail, and this is its 2^-40. */
    private static final double LAPLACE_TAIL = 20;

    /** Switching keys adds two digits, each uniform up to half the special prime, times errors of SEAL's deviation. */
    private static final double KEY_SWITCH_DEVIATION = 3.24 * Math.sqrt(2 * Pages.DEGREE / 12.0);

    /** Most of that noise lies in one frequency, so its norm has a long tail, of which this is the 2^-40. */
    private static final double KEY_SWITCH_TAIL = 4.5;

    private Noise() {}

    /** Whether a sum over so many rows needs its masks in two parts, for more precision than one double has. */
    static boolean needsTwoParts(int rows) {
        return bound(rows, QueryShape.MAX_LEVELS, false) >= LIMIT;
    }

    static double marginBits(int rows, int levels) {
        return Math.log(LIMIT / bound(rows, levels, needsTwoParts(rows))) / Math.log(2);
    }

    static double bound(int rows, int levels, boolean twoParts) {
        double maskRounding = NORMAL_TAIL * KEY_NORM * Math.scalb(UNIFORM_DEVIATION, -ReplyPage.MASK_BITS);
        return Math.scalb(0.5, -ReplyPage.BODY_BITS)
                + Math.hypot(maskRounding, arithmetic(rows, twoParts))
                + expansion(rows, levels);
    }

    /** The kernel's rounding. */
    static double arithmetic(int rows, boolean twoParts) {
        double sum = PAGE_NORM * UNIFORM_DEVIATION * Math.sqrt(rows);
        double masks = Math.scalb(KEY_NORM, twoParts ? -Selectors.HIGH_BITS : 0);
        return LAPLACE_TAIL * InnerProducts.relativeError(rows) * sum * Math.hypot(1, masks);
    }

    /** By Cauchy and Schwarz, each row adds at most its page's norm times that of its selector's noise. */
    static double expansion(int rows, int levels) {
        double selector = KEY_SWITCH_TAIL * KEY_SWITCH_DEVIATION * Math.sqrt((double) Pages.DEGREE * (1 << levels));
        return rows * PAGE_NORM * selector / SealContext.PRIMES.get(0) / SealContext.PRIMES.get(1);
    }
}
