package popcorn.engine.role;

import java.util.function.Function;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.manifest.SignedManifest;
import popcorn.engine.session.Dispatcher;
import popcorn.server.ServerContext;
import popcorn.server.auth.Grant;
import popcorn.server.http.Exchange;

/** One collection of one generation on one machine, as a role sees it. */
public record RoleContext(
        ServerContext server,
        SignedManifest signed,
        Manifest.Domain domain,
        int number,
        Dispatcher dispatcher,
        PortScheduler port,
        Function<Exchange, Grant> gate) {
    Manifest manifest() {
        return signed.manifest();
    }

    PackedCollection collection() {
        return manifest().collections().get(number);
    }

    Grant authenticate(Exchange exchange) {
        return gate.apply(exchange);
    }
}
