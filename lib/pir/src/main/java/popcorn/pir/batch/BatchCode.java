package popcorn.pir.batch;

import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Puts a table's records in buckets, so that any batch can be read by fetching one record from every bucket. */
public sealed interface BatchCode permits ModuloCode, CuckooCode {
    int records();

    /** The most records in a batch. */
    int size();

    int buckets();

    /** How many buckets each record is in. */
    int copies();

    /** Each record's buckets, {@link #copies} at a time. */
    int[] choices();

    /** Each bucket's records, in order. */
    default int[][] members() {
        int[] choices = choices();
        int[] counts = new int[buckets()];
        for (int bucket : choices) {
            counts[bucket]++;
        }
        int[][] members = new int[buckets()][];
        Arrays.setAll(members, bucket -> new int[counts[bucket]]);
        for (int i = choices.length - 1; i >= 0; i--) {
            members[choices[i]][--counts[choices[i]]] = i / copies();
        }
        return members;
    }

    /**
     * Gives each record a bucket of its own, if there is any way to. Otherwise it leaves out as few as it can. The caller must
     * then query as if nothing had happened: to try another code would tell the server something of the records.
     */
    default Map<Integer, Integer> place(Collection<Integer> wanted) {
        if (Set.copyOf(wanted).size() > size()) {
            throw new IllegalArgumentException("a batch has at most %d records".formatted(size()));
        }
        var placement = new CuckooInsertion(choices(), copies(), buckets());
        wanted.stream().distinct().forEach(record -> placement.insert(Objects.checkIndex(record, records())));
        return placement.bucketsByRecord();
    }
}
