package popcorn.pir.seal;

import java.util.ArrayList;
import java.util.List;
import popcorn.pir.PirQuery;
import popcorn.pir.ring.InnerProducts;

/** A query of {@link SealPir#ofRows}, expanded when it is first needed and then kept for every slice. Safe for concurrent use. */
public final class ExpandedQuery {
    private final SealPir scheme;
    private final PirQuery query;
    private List<Selectors> buckets = List.of();

    public ExpandedQuery(SealPir scheme, PirQuery query) {
        this.scheme = scheme;
        this.query = query;
    }

    public SealPir scheme() {
        return scheme;
    }

    public PirQuery query() {
        return query;
    }

    public synchronized Selectors selectors(int bucket, InnerProducts kernel) {
        if (buckets.isEmpty()) {
            var all = new ArrayList<Selectors>();
            scheme.expand(query, kernel, all::add);
            buckets = all;
        }
        return buckets.get(bucket);
    }
}
