package popcorn.client.internal.fetch;

import java.io.IOException;
import java.util.Map;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.scheme.DeliveryScheme;

/** Makes all of one download's requests, as its delivery scheme has them. They follow the clock and the servers' answers alone. */
public interface Fetcher {
    /** Returns after the last request. */
    void run() throws IOException, InterruptedException;

    /**
     * The fetcher of the manifest's scheme.
     *
     * @param receiptKeys the pinned key of each domain that has one
     * @param spools makes room for answers that are too large for memory
     */
    static Fetcher of(FetchContext context, Map<String, VerifyingKey> receiptKeys, BlockFetcher.Spools spools) {
        return switch (context.manifest().mode()) {
            case DeliveryScheme.Direct direct ->
                new StreamFetcher(context, context.replication() == 0 ? DirectReplies::new : PeeredReplies::new);
            case DeliveryScheme.Relayed relayed -> new StreamFetcher(context, RelayedReplies::new);
            case DeliveryScheme.Blocks blocks -> new BlockFetcher(context, receiptKeys, spools);
        };
    }
}
