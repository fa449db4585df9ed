package popcorn.keyserver;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Timer;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import popcorn.core.config.Tokens;
import popcorn.core.crypto.ContentKey;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.SignedManifest;
import popcorn.core.protocol.Batches;
import popcorn.core.protocol.Routes;
import popcorn.pir.PirQuery;
import popcorn.pir.batch.BatchCode;
import popcorn.pir.seal.SealPir;
import popcorn.pir.seal.SealTable;
import popcorn.pir.voprf.Voprf;
import popcorn.server.ServerContext;
import popcorn.server.auth.Allowances;
import popcorn.server.auth.Grant;
import popcorn.server.auth.WorkLimit;
import popcorn.server.generations.GenerationRegistry;
import popcorn.server.http.Exchange;
import popcorn.server.http.Refusal;
import popcorn.server.http.RouteTable;

/** The key server's routes. It answers a query for keys and their blind evaluations together, and counts them against a quota. */
public final class KeyService {
    /** So that one subscriber cannot fill the queue. */
    private static final int WAITING_PER_STREAM = 4;

    private final ServerContext server;
    private final GenerationRegistry<KeyGeneration> registry;
    private final @Nullable String machine;
    private final @Nullable Ledger ledger;
    private final Executor workers;
    private final Timer answers;
    private final Counter viewings;
    private final Allowances openings;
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
        openings = new Allowances(server.clock()::nanoTime);
        answers = server.health().meters().timer("popcorn.key.answer");
        viewings = server.health().meters().counter("popcorn.viewings");
    }

    public void mount(RouteTable routes) {
        registry.mount(routes);
        server.mount(routes);
        new RevocationRoutes(
                        server.authenticator().revocations(),
                        () -> registry.newest().signed().manifest().tokenKey())
                .mount(routes);
        routes.add("GET", Routes.ALLOWANCE, this::allowance);
        routes.add("GET", Routes.pattern(Routes.DETAILS), this::details);

        routes.add("POST", Routes.pattern(Routes.KEYS), this::keys);
    }

    boolean busy() {
        return !waiting.isEmpty();
    }

    /** A quota is kept in one place, or each further key server would multiply it. Other tokens are good at any. */
    private Grant admit(Exchange exchange, Manifest manifest) {
        Grant grant = server.authenticator().admit(exchange, manifest, Routes.KEY_OPERATOR);
        if (ledger != null
                && machine != null
                && grant.hasQuota()
                && !Tokens.home(grant.holder(), manifest.keyservers()).equals(machine)) {
            throw new Refusal(421, "misdirected", "another key server counts for this subscriber");
        }
        return grant;
    }

    private void allowance(Exchange exchange) {
        KeyGeneration served = registry.newest();
        SignedManifest newest = served.signed();
        Grant grant = admit(exchange, newest.manifest());
        if (ledger != null && !ledger.hasRoom(grant)) {
            throw overQuota();
        }
        // Better to say so now than when the domains have begun.
        WorkLimit limit = workLimit(served);
        limit.take(grant, 1);
        limit.giveBack(grant, 1);
        if (server.health().draining()) {
            throw Refusal.outOfService();
        }
        exchange.answer(200, newest.digest());
    }

    /** Always the whole file. It is large, so it takes a token where the manifest does not. */
    private void details(Exchange exchange) {
        KeyGeneration served = registry.of(exchange);
        admit(exchange, served.signed().manifest());
        exchange.answer(served.details.orElseThrow(() -> new Refusal(404, "details", "this library has no details")));
    }

    /** The body is a blinded element for each key of the batch, and then the query. */
    private void keys(Exchange exchange) {
        KeyGeneration served = registry.of(exchange);
        Manifest manifest = served.signed().manifest();
        Grant grant = admit(exchange, manifest);
        byte[] table = Routes.ofCollection(exchange.header(Routes.COLLECTION_HEADER), served.tables);
        BatchCode code = Batches.code(
                exchange.header(Routes.BATCH_HEADER),
                table.length / ContentKey.BYTES,
                Math.min(served.openedTogether, Batches.MAX_KEYS));
        SealPir scheme = Batches.ofKeys(code);
        Optional<ViewingStart> viewing =
                ViewingStart.begunBy(exchange, served, server.clock().instant());
        int elementsBytes = code.size() * Voprf.ELEMENT_BYTES;
        exchange.readBody(elementsBytes + scheme.queryBytes(), body -> {
            PirQuery query = scheme.readQuery(ByteBuffer.wrap(body).position(Math.min(body.length, elementsBytes)));
            List<byte[]> blinded = IntStream.range(0, code.size())
                    .mapToObj(i -> Arrays.copyOfRange(body, i * Voprf.ELEMENT_BYTES, (i + 1) * Voprf.ELEMENT_BYTES))
                    .toList();
            workLimit(served).take(grant, blinded.size());
            served.touch();
            queue(
                    grant,
                    exchange,
                    () -> answer(served, grant, blinded, viewing, () -> new SealTable(scheme, table).answer(query)));
        });
    }

    private WorkLimit workLimit(KeyGeneration served) {
        return new WorkLimit(openings, served.shortestObjectSeconds, served.openedTogether);
    }

    private void queue(Grant grant, Exchange exchange, Supplier<byte[]> work) {
        Runnable leave = () -> waiting.computeIfPresent(grant.holder(), (name, count) -> count == 1 ? null : count - 1);
        try {
            if (waiting.merge(grant.holder(), 1, Integer::sum) > (long) WAITING_PER_STREAM * grant.streams()) {
                throw Refusal.tooMany("streams", "too many key queries at once", 1);
            }
            workers.execute(() -> {
                try {
                    byte[] reply = requireNonNull(answers.record(work));
                    exchange.loop().execute(() -> exchange.answer(reply));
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
    private byte[] answer(
            KeyGeneration served,
            Grant grant,
            List<byte[]> blinded,
            Optional<ViewingStart> viewing,
            Supplier<byte[]> retrieval) {
        blinded.forEach(Voprf::checkElement);
        // On a worker, since a merge can hold the ledger for seconds.
        if (ledger != null
                && !ledger.hasRoom(grant)
                && !ledger.has(grant, served.signed().manifest().generation(), blinded.getFirst())) {
            throw overQuota();
        }
        byte[] replies = retrieval.get();
        if (ledger != null && !ledger.charge(grant, served.signed().manifest().generation(), blinded, viewing)) {
            throw overQuota();
        }
        viewing.ifPresent(begun -> viewings.increment());
        ByteBuffer answer = ByteBuffer.allocate(blinded.size() * Voprf.ANSWER_BYTES + replies.length);
        blinded.forEach(element -> answer.put(served.evaluationKey.answer(element, random)));
        return answer.put(replies).array();
    }

    private static Refusal overQuota() {
        return new Refusal(403, "quota", "the subscriber's quota is used up");
    }
}
