/**
 * Private retrieval from a single server, after SealPIR (Angel, Chen, Laine and Setty, 2018). SEAL encrypts a bit for each row,
 * and decrypts. In between, {@link popcorn.pir.seal.Expansion} unpacks those bits, and {@link popcorn.pir.ring} multiplies by them. Start at
 * {@link popcorn.pir.seal.SealPir}. Internal.
 */
package popcorn.pir.seal;
