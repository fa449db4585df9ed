package popcorn.client.internal.fetch;

import java.util.List;
import java.util.function.Function;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.fetch.DomainSession.Holder;
import popcorn.client.internal.transport.Request;
import popcorn.client.internal.transport.ServerConnection;
import popcorn.core.protocol.Routes;

/** What came of one request for a reply, and which machine it concerns. */
sealed interface Poll {
    /** The reply, the machines that may now forget it, and whether the first of them has computed all that it owes. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Ready(byte[] reply, List<Holder> holders, boolean allComputed) implements Poll {}

    /** It has not been computed yet. */
    record Pending(Holder holder) implements Poll {}

    /** The machine has restarted, or gave us up for gone. */
    record Forgotten(Holder holder, ClientFailure failure) implements Poll {}

    /** The machine could not be reached, or answered with an error. */
    record Failed(Holder holder, ClientFailure failure) implements Poll {}

    static Poll send(Holder asked, Request request, Function<ServerConnection.Response, Poll> reading)
            throws InterruptedException {
        try {
            return reading.apply(asked.server().send(request));
        } catch (ClientFailure unreachable) {
            return new Failed(asked, unreachable);
        }
    }

    /** Reads the statuses that any machine may answer with. */
    static Poll of(ServerConnection.Response response, Holder asked, List<Holder> holders) {
        return switch (response.status()) {
            case 200 ->
                new Ready(
                        response.body(),
                        holders,
                        response.head()
                                .header()
                                .apply(Routes.COMPUTED_HEADER)
                                .filter("1"::equals)
                                .isPresent());
            case 202 -> new Pending(asked);
            case 410 -> new Forgotten(asked, asked.server().unexpected(response.head()));
            default -> new Failed(asked, asked.server().unexpected(response.head()));
        };
    }
}
