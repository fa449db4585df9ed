package popcorn.pir;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** The reader's side of a batch. As with a {@link Retrieval}, the caller must authenticate what it decodes. */
public interface BatchRetrieval extends AutoCloseable {
    /** One for each server, in order. */
    List<PirQuery> queries();

    /** Whose replies hold one of the records that were asked for; nothing if no bucket could be found for it. */
    OptionalInt bucketOf(int record);

    /** The record, from each server's reply for its bucket; nothing if they are malformed. */
    Optional<byte[]> decode(int record, List<byte[]> replies);

    @Override
    default void close() {}
}
