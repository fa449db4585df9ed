package popcorn.plan;

import java.util.List;
import java.util.function.ToLongFunction;

/**
 * How large a library's collections are together.
 *
 * @param objects with {@code slices}, the sum over them
 * @param objectSeconds with {@code chunkBytes} and {@code bitrateBps}, the largest among them
 */
public record Extent(int objects, double objectSeconds, int chunkBytes, int slices, double bitrateBps) {
    public static Extent of(List<PlannedCollection> collections) {
        return new Extent(
                sum(collections, PlannedCollection::objects),
                collections.stream()
                        .mapToDouble(PlannedCollection::objectSeconds)
                        .max()
                        .orElseThrow(),
                collections.stream()
                        .mapToInt(PlannedCollection::chunkBytes)
                        .max()
                        .orElseThrow(),
                sum(collections, PlannedCollection::slices),
                collections.getLast().bitrateBps());
    }

    /** A count past an int comes out as its maximum, which the limits on a library then refuse. */
    public static int clamped(long count) {
        return (int) Math.min(Integer.MAX_VALUE, count);
    }

    private static int sum(List<PlannedCollection> collections, ToLongFunction<PlannedCollection> count) {
        return clamped(collections.stream().mapToLong(count).sum());
    }
}
