package popcorn.pir.seal;

import com.sun.jna.Pointer;
import java.nio.LongBuffer;

/**
 * One step of an {@link Expansion}, under one query's keys. Ciphertexts lie in slots: slot 0 has the one to expand, and
 * each level has two more for its halves.
 */
interface Splitter {
    static int evenSlot(int level) {
        return 2 * level + 1;
    }

    static int oddSlot(int level) {
        return 2 * level + 2;
    }

    /** Puts one of SEAL's ciphertexts in slot 0. */
    void start(Pointer ciphertext);

    /** Parts the terms of a slot's ciphertext by one bit of their degree, and clears that bit. */
    void split(int slot, int level);

    /** Both polynomials of a slot, each under both primes. Valid until the next call. */
    LongBuffer residues(int slot);
}
