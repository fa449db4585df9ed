package popcorn.pir.seal;

import java.math.BigInteger;
import java.nio.LongBuffer;
import popcorn.pir.ring.Pages;

/** Reads a ciphertext under two primes as fractions of their product, in units of 2^-64. */
final class Fractions {
    private static final Weight FIRST = Weight.of(0, 1);
    private static final Weight SECOND = Weight.of(1, 0);

    /** By the Chinese remainder theorem, what one of a residue adds to the fraction, to 128 bits. */
    private record Weight(long high, long low) {
        static Weight of(int prime, int other) {
            BigInteger modulus = BigInteger.valueOf(SealContext.PRIMES.get(prime));
            BigInteger weight = BigInteger.valueOf(SealContext.PRIMES.get(other))
                    .modInverse(modulus)
                    .shiftLeft(2 * Long.SIZE)
                    .divide(modulus);
            return new Weight(weight.shiftRight(Long.SIZE).longValue(), weight.longValue());
        }

        long times(long residue) {
            return residue * high + Math.unsignedMultiplyHigh(residue, low);
        }
    }

    private Fractions() {}

    /** Takes both polynomials, each under both primes. */
    static void read(LongBuffer residues, long[][] fractions) {
        for (int polynomial = 0; polynomial < 2; polynomial++) {
            int first = 2 * polynomial * Pages.DEGREE;
            for (int i = 0; i < Pages.DEGREE; i++) {
                // The 1 makes up for two roundings down, whose bias would add up over a tall table of equal pages.
                fractions[polynomial][i] =
                        1 + FIRST.times(residues.get(first + i)) + SECOND.times(residues.get(first + Pages.DEGREE + i));
            }
        }
    }
}
