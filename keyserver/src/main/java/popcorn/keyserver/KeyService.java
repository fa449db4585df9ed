package popcorn.keyserver;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Timer;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import popcorn.core.config.Tokens;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.SignedManifest;
import popcorn.core.protocol.Routes;
import popcorn.pir.PirQuery;
import popcorn.pir.PirTable;
import popcorn.pir.voprf.Voprf;
import popcorn.server.ServerContext;
import popcorn.server.auth.Subscriber;
import popcorn.server.generations.GenerationRegistry;
import popcorn.server.http.Exchange;
import popcorn.server.http.Refusal;
import popcorn.server.http.RouteTable;

/** The key server's routes. It answers a key query and its blind evaluation together, and counts them against a quota. */
public final class KeyService {
    /** So that one subscriber cannot fill the queue. */
    private static final int WAITING_PER_STREAM = 4;

    private final ServerContext server;
    private final GenerationRegistry<KeyGeneration> registry;
    private final @Nullable String machine;
    private final @Nullable Ledger ledger;
    private final Executor workers;
    private final Timer answers;
    private final SecureRandom random = new SecureRandom();
    private final Map<String, Integer> waiting = new ConcurrentHashMap<>();

    /**
     * Prepares the routes.
     *
     * @param machine which of the manifest's key servers this is; null if it need not know
     * @param ledger null if no tokens are wanted
     * @param workers where answers are computed; it may reject work when it is full
     */
    public KeyService(
            ServerContext server,
            GenerationRegistry<KeyGeneration> registry,
            @Nullable String machine,
            @Nullable Ledger ledger,
            Executor workers) {
        this.server = server;
        this.registry = registry;
        this.machine = machine;
        this.ledger = ledger;
        this.workers = workers;
        answers = server.health().meters().timer("popcorn.key.answer");
    }

    public void mount(RouteTable routes) {
        registry.mount(routes);
        server.authenticator().mount(routes, () -> registry.newest().signed().manifest());
        routes.add("GET", Routes.ALLOWANCE, this::allowance);
        routes.add("POST", Routes.pattern(Routes.KEY), this::key);
    }

    boolean busy() {
        return !waiting.isEmpty();
    }

    /** A quota is kept in one place, or each further key server would multiply it. Other tokens are good at any. */
    private Subscriber admit(Exchange exchange, Manifest manifest) {
        Subscriber subscriber = server.authenticator().admit(exchange, manifest, Routes.KEY_AUDIENCE);
        if (ledger != null
                && machine != null
                && subscriber.hasQuota()
                && !Tokens.home(subscriber.name(), manifest.keyservers()).equals(machine)) {
            throw new Refusal(421, "misdirected", "another key server counts for this subscriber");
        }
        return subscriber;
    }

    private void allowance(Exchange exchange) {
        SignedManifest newest = registry.newest().signed();
        Subscriber subscriber = admit(exchange, newest.manifest());
        if (ledger != null && !ledger.hasRoom(subscriber)) {
            throw overQuota();
        }
        if (server.health().draining()) {
            throw Refusal.outOfService();
        }
        exchange.answer(200, newest.digest());
    }

    private void key(Exchange exchange) {
        KeyGeneration served = registry.of(exchange);
        Manifest manifest = served.signed().manifest();
        Subscriber subscriber = admit(exchange, manifest);
        byte[] blinded =
                Routes.hexHeader(Routes.BLINDED_HEADER, exchange.header(Routes.BLINDED_HEADER), Voprf.ELEMENT_BYTES);
        // Only a spent quota costs the event loop a look at the disk, and the subscriber's rate bounds those.
        if (ledger != null && !ledger.hasRoom(subscriber) && !ledger.has(subscriber, manifest.generation(), blinded)) {
            throw overQuota();
        }
        PirTable table = Routes.ofCollection(exchange.header(Routes.COLLECTION_HEADER), served.tables);
        exchange.readBody(table.scheme().queryBytes(), body -> {
            PirQuery query = table.scheme().readQuery(ByteBuffer.wrap(body));
            served.touch();
            queue(subscriber, exchange, () -> answer(served, table, subscriber, blinded, query));
        });
    }

    private void queue(Subscriber subscriber, Exchange exchange, Supplier<byte[]> work) {
        Runnable leave =
                () -> waiting.computeIfPresent(subscriber.name(), (name, count) -> count == 1 ? null : count - 1);
        try {
            if (waiting.merge(subscriber.name(), 1, Integer::sum) > (long) WAITING_PER_STREAM * subscriber.streams()) {
                throw Refusal.tooMany("streams", "too many key queries at once");
            }
            workers.execute(() -> {
                try {
                    byte[] reply = requireNonNull(answers.record(work));
                    exchange.loop().execute(() -> {
                        exchange.begin(reply.length);
                        exchange.write(ByteBuffer.wrap(reply), true);
                    });
                } catch (RuntimeException e) {
                    exchange.loop().execute(() -> exchange.fail(e));
                } finally {
                    leave.run();
                }
            });
        } catch (RejectedExecutionException | Refusal e) {
            leave.run();
            throw e instanceof Refusal refusal ? refusal : Refusal.full(1);
        }
    }

    /** A malformed query is not charged for, and nothing is evaluated that has not been. */
    private byte[] answer(KeyGeneration served, PirTable table, Subscriber subscriber, byte[] blinded, PirQuery query) {
        Voprf.checkElement(blinded);
        byte[] page = table.answer(List.of(query)).getFirst();
        if (ledger != null
                && !ledger.charge(subscriber, served.signed().manifest().generation(), blinded)) {
            throw overQuota();
        }
        return ByteBuffer.allocate(Voprf.ANSWER_BYTES + page.length)
                .put(served.evaluationKey.answer(blinded, random))
                .put(page)
                .array();
    }

    private static Refusal overQuota() {
        return new Refusal(403, "quota", "the subscriber's quota is used up");
    }
}
