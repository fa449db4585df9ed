package popcorn.engine.session;

import java.util.List;
import java.util.stream.IntStream;
import popcorn.core.layout.Layout;
import popcorn.pir.PirQuery;
import popcorn.pir.batch.ModuloCode;
import popcorn.pir.seal.ExpandedQuery;
import popcorn.pir.seal.SealPir;

/** What one reply is to hold of each slice. */
public sealed interface Selection {
    PirQuery query();

    /** The XOR of the rows whose bits are set. */
    record Share(PirQuery query) implements Selection {}

    /** One of a bucket's rows, encrypted. The buckets of a batch share their query. */
    record Bucket(ExpandedQuery expanded, int number) implements Selection {
        @Override
        public PirQuery query() {
            return expanded.query();
        }

        public static List<Selection> allOf(SealPir scheme, PirQuery query) {
            var expanded = new ExpandedQuery(scheme, query);
            return IntStream.range(0, scheme.buckets())
                    .<Selection>mapToObj(number -> new Bucket(expanded, number))
                    .toList();
        }
    }

    /** That of a query for one object. */
    static Selection of(Layout layout, PirQuery query) {
        return switch (layout.pirKind()) {
            case XOR -> new Share(query);
            case HOMOMORPHIC ->
                Bucket.allOf(layout.homomorphic(new ModuloCode(layout.objects(), 1)), query)
                        .getFirst();
        };
    }
}
