/**
 * Private retrieval from a single server, after SealPIR (Angel, Chen, Laine and Setty, 2018). SEAL encrypts a bit for each row,
 * expands the query with Galois automorphisms, and decrypts; the products in between are {@link popcorn.pir.ring}'s. Start at
 * {@link popcorn.pir.seal.SealPir}. Internal.
 */
package popcorn.pir.seal;
