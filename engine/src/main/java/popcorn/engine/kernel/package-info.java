/**
 * The product over GF(2) of a batch of shares and a stripe, by the Vector API or by the native kernel. Start at {@link
 * popcorn.engine.kernel.Kernel}. Internal.
 */
package popcorn.engine.kernel;
