/** Publishes libraries to S3-compatible stores, pulls a machine's slices from them, and checks libraries and receipts. */
package popcorn.store;
