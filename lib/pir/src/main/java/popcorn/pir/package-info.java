/**
 * Private information retrieval (PIR): reading one record of a table so that its servers do not learn which. Start at
 * {@link popcorn.pir.PirScheme}; docs/design/xor.md works an example by hand. Internal.
 */
package popcorn.pir;
