package popcorn.client.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.ClientFailure.Kind;
import popcorn.core.config.ClientConfig;
import popcorn.core.protocol.Routes;

/**
 * One server. Every answer is bounded in length and time, and a retry depends on the transport alone.
 *
 * @param name what messages call it
 * @param audience whose token it is given; null for a peer, which is given none
 */
public record ServerConnection(
        ServerPool pool,
        String name,
        URI address,
        Trust trust,
        @Nullable String audience) {
    ServerConnection(ServerPool pool, ClientConfig.Endpoints operator, String id) {
        this(pool, "machine " + id, requireNonNull(operator.machines().get(id)), Trust.of(operator), operator.name());
    }

    /** A whole answer. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Response(Transport.Head head, byte[] body) {
        public int status() {
            return head.status();
        }
    }

    /** Adds the token for this operator, and never another's. */
    public Request authorised(Request request) throws ClientFailure {
        return pool.credentials
                .tokenFor(requireNonNull(audience))
                .map(token -> request.withHeader("Authorization", "Bearer " + token))
                .orElse(request);
    }

    /** One exchange, whose body goes to {@code sink} as it comes. */
    public Transport.Head send(Request request, Consumer<ByteBuffer> sink) throws ClientFailure, InterruptedException {
        try {
            return pool.connections.send(trust, address, request, sink);
        } catch (IOException e) {
            throw new ClientFailure(
                    Kind.UNAVAILABLE, "cannot reach %s at %s: %s.".formatted(name(), address(), e.getMessage()), e);
        }
    }

    public Response send(Request request) throws ClientFailure, InterruptedException {
        var pieces = new ConcurrentLinkedQueue<ByteBuffer>();
        Transport.Head head = send(request, pieces::add);
        ByteBuffer body = ByteBuffer.allocate(
                pieces.stream().mapToInt(ByteBuffer::remaining).sum());
        pieces.forEach(body::put);
        return new Response(head, body.array());
    }

    /** The body of an answer, which must have this status. */
    public byte[] expect(int status, Request request) throws ClientFailure, InterruptedException {
        Response response = send(request);
        if (response.status() != status) {
            throw unexpected(response.head());
        }
        return response.body();
    }

    /** Checks an answer that should be the manifest's digest. A manifest that was made for one viewer could mark that viewer. */
    public void confirm(String digest, Request request) throws ClientFailure, InterruptedException {
        if (!digest.equals(new String(expect(200, request), UTF_8))) {
            throw new ClientFailure(Kind.VERIFICATION, "%s serves another manifest than the rest.".formatted(name()));
        }
    }

    public ClientFailure unexpected(Transport.Head head) {
        String wait = head.header()
                .apply("Retry-After")
                .filter(text -> text.matches("\\d{1,6}"))
                .map(text -> "in " + text + " s")
                .orElse("later");
        return switch (head.status()) {
            case 401 ->
                new ClientFailure(
                        Kind.DENIED,
                        "%s wants a token, and ours is missing, expired, revoked or not for this service. Get a current token file."
                                .formatted(name()));
            case 403 -> new ClientFailure(Kind.DENIED, "this subscriber's quota is used up.");
            case 413 ->
                new ClientFailure(
                        Kind.REFUSED,
                        "%s does not take so large a request. Fetch fewer titles at once.".formatted(name()));
            case 421 ->
                new ClientFailure(
                        Kind.UNAVAILABLE,
                        "a token with a quota is good only at its own key server, and that does not answer.");
            case 429 ->
                new ClientFailure(
                        Kind.REFUSED,
                        "this subscriber has too many streams or requests at once. Try again %s.".formatted(wait));
            case 503 ->
                head.header().apply(Routes.DRAINING_HEADER).isPresent()
                        ? new ClientFailure(
                                Kind.UNAVAILABLE, "%s is starting or stopping. Try again %s.".formatted(name(), wait))
                        : new ClientFailure(Kind.REFUSED, "the service is full. Try again %s.".formatted(wait));
            default ->
                new ClientFailure(
                        Kind.UNAVAILABLE,
                        "%s at %s answered with status %d.".formatted(name(), address(), head.status()));
        };
    }
}
