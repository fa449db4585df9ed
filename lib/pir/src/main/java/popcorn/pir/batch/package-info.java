/** Batch codes: ways to fetch k records for much less than k scans of the table. Start at {@link popcorn.pir.batch.BatchCode}. */
package popcorn.pir.batch;
