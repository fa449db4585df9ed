package popcorn.client.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.ClientFailure.Kind;
import popcorn.core.address.AddressScope;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.Link;
import popcorn.core.config.PinnedCa;
import popcorn.core.protocol.Routes;

/** Completes a link with each operator's authority, which the link knows only by its digest. */
public final class Authorities {
    private static final int MAX_PEM_BYTES = 64 << 10;

    private Authorities() {}

    public static ClientConfig configOf(Link link, Transport transport) throws IOException, InterruptedException {
        var operators = new ArrayList<ClientConfig.Endpoints>();
        try (Transport.Connections connections = transport.open()) {
            for (ClientConfig.Endpoints operator : link.operators()) {
                String digest = link.program().operators().get(operators.size()).authority();
                operators.add(digest == null ? operator : operator.under(fetch(operator, digest, connections)));
            }
        }
        return link.config(operators);
    }

    private static String fetch(ClientConfig.Endpoints operator, String digest, Transport.Connections connections)
            throws ClientFailure, InterruptedException {
        var failure = new ClientFailure(Kind.SETUP, "the link names no machine of %s.".formatted(operator.name()));
        for (URI address : operator.machines().values()) {
            if (!AddressScope.isSecure(address)) {
                throw new ClientFailure(Kind.SETUP, "the link names %s, which has no https.".formatted(address));
            }
            var text = new StringBuilder();
            try {
                Transport.Head head = connections.send(
                        new Trust.Unproven(),
                        address,
                        Request.of("GET", Routes.AUTHORITY).expecting(MAX_PEM_BYTES),
                        piece -> text.append(UTF_8.decode(piece)));
                if (PinnedCa.digest(text.toString()).equals(digest)) {
                    return text.toString();
                }
                failure = head.status() == 200
                        ? new ClientFailure(
                                Kind.VERIFICATION,
                                "%s has another authority than the link names. Tell the distributor."
                                        .formatted(address))
                        : new ClientFailure(
                                Kind.UNAVAILABLE,
                                "%s does not give out its authority (status %d). Ask the distributor for client.json."
                                        .formatted(address, head.status()));
            } catch (IOException e) {
                failure = new ClientFailure(
                        Kind.UNAVAILABLE,
                        "cannot reach %s at %s: %s.".formatted(operator.name(), address, e.getMessage()),
                        e);
            }
        }
        throw failure;
    }
}
