package popcorn.pir.batch;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import popcorn.pir.BatchRetrieval;
import popcorn.pir.BatchScheme;
import popcorn.pir.PirQuery;
import popcorn.pir.PirScheme;
import popcorn.pir.Retrieval;

/**
 * A batch with no code: so many separate queries, end to end. It suits XOR, whose kernel shares one scan among them anyway,
 * and whose cost is in the replies, of which a cuckoo code would send half as many again.
 */
public record RepeatedPir(PirScheme single, int buckets) implements BatchScheme {
    @Override
    public int queryBytes() {
        return Math.multiplyExact(buckets, single.queryBytes());
    }

    @Override
    public int replyBytes() {
        return single.replyBytes();
    }

    /** The buckets that are left over ask for the first record again. */
    @Override
    public BatchRetrieval retrieveAll(List<Integer> records, SecureRandom random) {
        List<Integer> distinct = records.stream().distinct().toList();
        Objects.checkFromIndexSize(0, distinct.size(), buckets);
        return new Each(
                IntStream.range(0, distinct.size()).boxed().collect(Collectors.toMap(distinct::get, bucket -> bucket)),
                IntStream.range(0, buckets)
                        .mapToObj(
                                bucket -> single.retrieve(distinct.get(bucket < distinct.size() ? bucket : 0), random))
                        .toList(),
                this);
    }

    private record Each(Map<Integer, Integer> bucketsByRecord, List<Retrieval> retrievals, RepeatedPir scheme)
            implements BatchRetrieval {
        @Override
        public List<PirQuery> queries() {
            return IntStream.range(0, scheme.single.servers())
                    .mapToObj(server -> {
                        ByteBuffer all = ByteBuffer.allocate(scheme.queryBytes());
                        retrievals.forEach(
                                each -> all.put(each.queries().get(server).bytes()));
                        return new PirQuery(all.array());
                    })
                    .toList();
        }

        @Override
        public OptionalInt bucketOf(int record) {
            return OptionalInt.of(requireNonNull(bucketsByRecord.get(record)));
        }

        @Override
        public Optional<byte[]> decode(int record, List<byte[]> replies) {
            return retrievals.get(bucketOf(record).orElseThrow()).decode(replies);
        }

        @Override
        public void close() {
            retrievals.forEach(Retrieval::close);
        }
    }
}
