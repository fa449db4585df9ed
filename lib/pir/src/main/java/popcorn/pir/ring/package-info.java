/**
 * The homomorphic kernel: inner products of polynomials modulo x^4096 + 1, by a Fourier transform in double precision.
 * It holds no key and knows nothing of encryption. Start at {@link popcorn.pir.ring.InnerProducts}.
 */
package popcorn.pir.ring;
