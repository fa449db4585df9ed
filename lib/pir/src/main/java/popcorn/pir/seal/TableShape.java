package popcorn.pir.seal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import popcorn.pir.ring.Pages;

/**
 * How a table is laid out for retrieval. Both sides derive it from public figures, with whole numbers alone.
 *
 * <p>A bucket's records lie end to end in rows of whole pages, and a reply is one row, encrypted. With recursion the rows
 * form groups: the query selects the same row of every group, and then one of those encrypted rows, which is so encrypted twice.
 *
 * @param bucketSizes how many records each bucket has
 * @param height the most rows in a group
 */
public record TableShape(List<Integer> bucketSizes, int recordBytes, int rowRecords, int height, boolean recursive) {
    /** The most selectors in one sum, for which {@link Noise} still leaves a margin. */
    public static final int MAX_ROWS = 8192;

    // What shapes are chosen by, in microseconds: rough times of one core, and a link of 100 Mbps.
    private static final int SELECTOR_COST = 1000;
    private static final int GROUP_PAGE_COST = 80;
    private static final int BYTES_PER_MICROSECOND = 12;

    /** A record to a row, and no recursion, as slices are stored. */
    public static TableShape ofRows(List<Integer> bucketSizes, int recordBytes) {
        return new TableShape(bucketSizes, recordBytes, 1, Math.max(1, Collections.max(bucketSizes)), false);
    }

    /** The first of those with the least {@link #cost}. */
    public static TableShape cheapest(List<Integer> bucketSizes, int recordBytes) {
        int largest = Math.max(1, Collections.max(bucketSizes));
        var candidates = new ArrayList<TableShape>();
        int rowRecords = 0;
        for (long pages = Math.ceilDiv(recordBytes, Pages.BYTES); rowRecords < largest; pages *= 2) {
            rowRecords = Math.clamp(pages * Pages.BYTES / recordBytes, 1, largest);
            int rows = Math.ceilDiv(largest, rowRecords);
            if (rows <= MAX_ROWS) {
                candidates.add(new TableShape(bucketSizes, recordBytes, rowRecords, rows, false));
            }
            for (int height = 2; height < rows && height <= MAX_ROWS; height *= 2) {
                if (Math.ceilDiv(rows, height) <= MAX_ROWS) {
                    candidates.add(new TableShape(bucketSizes, recordBytes, rowRecords, height, true));
                }
            }
        }
        return Collections.min(candidates, Comparator.comparingLong(TableShape::cost));
    }

    private long cost() {
        long groups = IntStream.range(0, buckets()).mapToLong(this::groups).sum();
        return (long) SELECTOR_COST * query().selectors()
                + GROUP_PAGE_COST * groups * rowPages()
                + (query().bytes() + buckets() * replyBytes()) / BYTES_PER_MICROSECOND;
    }

    public int buckets() {
        return bucketSizes.size();
    }

    public int rowPages() {
        return Math.toIntExact(Math.ceilDiv((long) rowRecords * recordBytes, Pages.BYTES));
    }

    /** A bucket with no records still has a row, of zeros. */
    int rows(int bucket) {
        return Math.max(1, Math.ceilDiv(bucketSizes.get(bucket), rowRecords));
    }

    /** How many selectors choose among a group's rows. */
    int heightOf(int bucket) {
        return Math.min(height, rows(bucket));
    }

    int groups(int bucket) {
        return Math.ceilDiv(rows(bucket), height);
    }

    /** Those for the rows, and then with recursion those for the groups. */
    int selectors(int bucket) {
        return heightOf(bucket) + (recursive ? groups(bucket) : 0);
    }

    /** It has the selectors of every bucket, end to end. */
    public QueryShape query() {
        return QueryShape.of(IntStream.range(0, buckets()).map(this::selectors).sum());
    }

    long encryptedRowBytes() {
        return (long) rowPages() * ReplyPage.BYTES;
    }

    /** For one bucket. */
    public long replyBytes() {
        return recursive ? Math.ceilDiv(encryptedRowBytes(), Pages.BYTES) * ReplyPage.BYTES : encryptedRowBytes();
    }

    /** The bits of room for noise that the least accurate sum has left, whatever the table holds. */
    public double noiseMarginBits() {
        int groups = IntStream.range(0, buckets()).map(this::groups).max().orElseThrow();
        return Math.min(Noise.marginBits(height, query().levels()), Noise.marginBits(groups, query().levels()));
    }
}
