package popcorn.pir;

import java.security.SecureRandom;
import java.util.List;

/** One way to read several records privately in one round. Each server sends a reply for each bucket. Safe for concurrent use. */
public interface BatchScheme {
    int buckets();

    int queryBytes();

    /** The length of one bucket's reply. */
    int replyBytes();

    /** Makes fresh queries. Their length does not depend on the records, or on how many there are. */
    BatchRetrieval retrieveAll(List<Integer> records, SecureRandom random);
}
