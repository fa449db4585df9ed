package popcorn.client.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.ClientFailure.Kind;
import popcorn.client.internal.ClientFailure.Problem;
import popcorn.core.config.ClientConfig;
import popcorn.core.protocol.Routes;
import popcorn.core.protocol.TokenFault;

/**
 * One server. Every answer is bounded in length and time, and a retry depends on the transport alone.
 *
 * @param name what messages call it
 * @param operator whose token it is given; null for a peer, which is given none
 */
public record ServerConnection(
        ServerPool pool,
        String name,
        URI address,
        Trust trust,
        @Nullable String operator) {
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
                .tokenFor(requireNonNull(operator))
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
        Duration asked = seconds(head, "Retry-After").orElse(null);
        ClientFailure.Wait wait = asked == null
                ? null
                : new ClientFailure.Wait(
                        asked, seconds(head, Routes.ABANDONED_HEADER).orElse(asked));
        Optional<String> reason = head.header().apply(Routes.REASON_HEADER);
        if (reason.equals(Optional.of(Routes.FAILURE_REASON))) {
            return new ClientFailure(
                    Kind.UNAVAILABLE,
                    Problem.SERVER_FAULT,
                    "%s cannot compute its answer. The service is at fault, and not your connection."
                            .formatted(name()));
        }
        if (reason.equals(Optional.of(Routes.SIGN_IN_REASON))) {
            return new ClientFailure(
                    Kind.UNAVAILABLE,
                    head.status() == 429
                            ? "there have been too many attempts to sign in. Try again %s."
                                    .formatted(wait == null ? "later" : wait.advice())
                            : "the service cannot sign anyone in just now. Try again later, or tell the distributor.");
        }
        return switch (head.status()) {
            case 401 ->
                new ClientFailure(
                        Kind.DENIED, describe(reason.flatMap(TokenFault::of).orElse(TokenFault.MALFORMED)));
            // Every refusal of protocol 2 has a reason.
            case 404 ->
                reason.isEmpty()
                        ? new ClientFailure(
                                Kind.SETUP,
                                "%s speaks an earlier protocol, so the service must upgrade Popcorn.".formatted(name()))
                        : new ClientFailure(
                                Kind.UNAVAILABLE,
                                Problem.GENERATION_GONE,
                                "%s does not have this generation of the library.".formatted(name()));
            case 426 ->
                new ClientFailure(Kind.SETUP, "%s speaks a later protocol, so upgrade Popcorn.".formatted(name()));
            case 403 -> new ClientFailure(Kind.DENIED, Problem.QUOTA_USED, "this subscriber's quota is used up.");
            case 413 ->
                new ClientFailure(
                        Kind.REFUSED,
                        "%s does not take so large a request. Fetch fewer titles at once.".formatted(name()));
            case 421 ->
                new ClientFailure(
                        Kind.UNAVAILABLE,
                        "a token with a quota is good only at its own key server, and that does not answer.");
            case 429 ->
                ClientFailure.refusal(
                        reason.equals(Optional.of(Routes.WORK_REASON)) ? Problem.WORK_LIMIT : Problem.STREAM_LIMIT,
                        wait);
            case 503 ->
                head.header().apply(Routes.DRAINING_HEADER).isPresent()
                        ? new ClientFailure(
                                Kind.UNAVAILABLE,
                                "%s is starting or stopping. Try again %s."
                                        .formatted(name(), wait == null ? "later" : wait.advice()))
                        : ClientFailure.refusal(Problem.OTHER, wait);
            default ->
                new ClientFailure(
                        Kind.UNAVAILABLE,
                        "%s at %s answered with status %d.".formatted(name(), address(), head.status()));
        };
    }

    private String describe(TokenFault fault) {
        return switch (fault) {
            case MISSING ->
                "%s wants a token, and was given none. Run 'popcorn login', or name a token file for this service."
                        .formatted(name());
            case MALFORMED -> "%s cannot read the token. Get the token file again.".formatted(name());
            case FOREIGN -> "the token is for another service. Get a token file from this one's distributor.";
            case MISDIRECTED -> "the token for %s is another domain's. Get the token file again.".formatted(name());
            case EXPIRED -> "the token has expired. Get a current token file.";
            case REVOKED -> "the token has been revoked. Ask the distributor.";
            case UNINVITED ->
                "the invitation has expired, or is damaged or cut short. Ask the distributor for a new link.";
            case UNCONFIRMED -> "the sign-in took too long, or was not confirmed. Sign in again.";
            case INELIGIBLE -> "that account is not among those that this service admits. Ask the distributor.";
            case ENDED -> "this device has been signed out. Run 'popcorn login' again, or ask the distributor.";
        };
    }

    private static Optional<Duration> seconds(Transport.Head head, String header) {
        return head.header()
                .apply(header)
                .filter(text -> text.matches("\\d{1,6}"))
                .map(text -> Duration.ofSeconds(Long.parseLong(text)));
    }
}
