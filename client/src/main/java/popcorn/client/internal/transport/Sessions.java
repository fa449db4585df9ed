package popcorn.client.internal.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import popcorn.client.internal.ClientFailure;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.Session;
import popcorn.core.protocol.Routes;

/** A device's requests for its tokens. When they are made follows from the clock alone. */
public record Sessions(SessionFile file, ServerPool servers) {
    private byte[] post(String path, String secret) throws ClientFailure, InterruptedException {
        return servers.keyServers()
                .insist(
                        Request.of("POST", path)
                                .withBody(secret.getBytes(UTF_8))
                                .expecting(Session.MAX_BYTES),
                        new Retry(servers.clock(), Duration.ZERO));
    }

    /** Stores the session that a key server gives for this secret, and returns the subscriber's name. */
    public String begin(String path, String secret) throws ClientFailure, InterruptedException {
        Instant asked = servers.clock().instant();
        Session session = Session.parse(post(path, secret), "the key server");
        file.write(session, asked);
        return session.tokens().subscriber();
    }

    /** Throws only if the device is left with no good tokens. */
    public void renewIfDue() throws IOException, InterruptedException {
        try {
            if (file.read().isDue(servers.clock().instant())) {
                file.whileLocked(() -> {
                    SessionFile.Stored stored = file.read();
                    if (stored.isDue(servers.clock().instant())) {
                        String unused =
                                begin(Routes.SESSION_RENEWAL, stored.session().credential());
                    }
                });
            }
        } catch (ClientFailure e) {
            if (e.kind() == ClientFailure.Kind.DENIED
                    || file.read().hasExpired(servers.clock().instant())) {
                throw e;
            }
        }
    }

    /** Forgets it here whatever happens, and throws if the key server could not be told. */
    public void end() throws IOException, InterruptedException {
        file.whileLocked(() -> {
            try {
                byte[] unused = post(Routes.SESSION_END, file.read().session().credential());
            } catch (ClientFailure e) {
                if (e.kind() != ClientFailure.Kind.DENIED) {
                    throw e;
                }
            } finally {
                file.delete();
            }
        });
    }

    /** Where a browser begins to sign in: at the first key server that answers. Nothing if the service has no provider. */
    public Optional<URI> signInAddress(ClientConfig.Endpoints keyServers) throws IOException, InterruptedException {
        var ids = new HashMap<ServerConnection, String>();
        keyServers.forBrowsers().keySet().stream()
                .filter(keyServers.machines()::containsKey)
                .forEach(id -> ids.put(new ServerConnection(servers, keyServers, id), id));
        return AnyMachine.ask(
                servers.clock(),
                List.copyOf(ids.keySet()),
                server -> server.expect(200, Request.of("GET", Routes.SIGN_IN_PROVIDER)).length == 0
                        ? Optional.empty()
                        : Optional.of(requireNonNull(keyServers.forBrowsers().get(ids.get(server)))
                                .resolve(Routes.SIGN_IN)));
    }
}
