package popcorn.client.internal.decode;

import java.security.SecureRandom;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import popcorn.client.internal.wall.Queries;
import popcorn.core.layout.Layout;
import popcorn.core.manifest.Manifest;
import popcorn.core.protocol.Batches;
import popcorn.pir.BatchRetrieval;
import popcorn.pir.BatchScheme;
import popcorn.pir.PirQuery;
import popcorn.pir.Retrieval;
import popcorn.pir.batch.BatchCode;

/** Makes the queries for an order's objects, and keeps the secrets that their replies are read with. It sees no reply's verdict. */
public final class TitleQueries implements Queries, AutoCloseable {

    final Order order;
    final KeyQueries keys;
    private final Layout layout;
    private final SecureRandom random;
    private final Map<Integer, Retrieval> parts = new ConcurrentHashMap<>();
    private final Deque<BatchRetrieval> batches = new ConcurrentLinkedDeque<>();

    public TitleQueries(Manifest manifest, Order order, SecureRandom random) {

        this.order = order;
        this.random = random;
        layout = manifest.collections().get(order.collection()).layout();
        keys = new KeyQueries(manifest, order, random);
    }

    @Override
    public int parts() {
        return order.objects().size();
    }

    @Override
    public List<PirQuery> shares(int part) {
        Retrieval retrieval = layout.pir().retrieve(order.objects().get(part), random);
        parts.put(part, retrieval);
        return retrieval.queries();
    }

    @Override
    public Batch batch() {
        BatchCode code = order.code(layout.objects(), parts(), random);
        BatchScheme scheme = layout.pir(code);
        batches.add(scheme.retrieveAll(order.objects(), random));
        return new Batch(Batches.header(code), lastBatch().queries(), (long) scheme.buckets() * scheme.replyBytes());
    }

    @Override
    public KeyQuery keys(int firstPart, int count) {
        return keys.batch(firstPart, count);
    }

    @Override
    public KeyQuery protocolOneKey(int part) {
        return keys.protocolOne(part);
    }

    /** The sealed chunk that the domains' replies for a part of a stream make. XOR needs no secret for that, so an earlier process may have drawn the shares. */
    Optional<byte[]> combine(int part, List<byte[]> replies) {
        return parts.computeIfAbsent(
                        part, absent -> layout.pir().retrieve(order.objects().get(part), random))
                .decode(replies);
    }

    BatchRetrieval lastBatch() {
        return batches.getLast();
    }

    /** Frees SEAL's secret keys. */
    @Override
    public void close() {
        parts.values().forEach(Retrieval::close);
        batches.forEach(BatchRetrieval::close);
        keys.close();
    }
}
