/**
 * The product over GF(2) of a batch of shares and a stripe. All vector code is here. A matrix is a {@code long[]} of
 * tiles, each of them its rows one after another, 16 longs to a row. Internal.
 */
package popcorn.engine.kernel;
