package popcorn.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import popcorn.base.concurrent.Clock;
import popcorn.base.io.Json;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.MachineList;
import popcorn.core.protocol.Routes;
import popcorn.core.protocol.ShareKey;
import popcorn.server.auth.Authenticator;
import popcorn.server.auth.Revocations;
import popcorn.server.health.Health;
import popcorn.server.http.Refusal;
import popcorn.server.http.RouteTable;
import popcorn.server.vertx.ListenerConfig;

/**
 * What a service needs of the server that it runs in.
 *
 * @param machines where its operator's machines are now, if it has been told
 */
public record ServerContext(
        Clock clock,
        Health health,
        Authenticator authenticator,
        Optional<Supplier<ClientConfig.Endpoints>> machines,
        Optional<ShareKey> shareKey) {
    public ServerContext(
            Clock clock,
            boolean requiresTokens,
            Revocations revocations,
            Optional<Supplier<ClientConfig.Endpoints>> machines) {
        this(clock, new Health(), new Authenticator(requiresTokens, revocations, clock), machines, Optional.empty());
    }

    public ServerContext(ListenerConfig listener, Revocations revocations) {
        this(
                Clock.system(),
                new Health(),
                new Authenticator(listener.requiresTokens(), revocations, Clock.system()),
                Optional.ofNullable(listener.endpoints()).map(ClientConfig.EndpointFile::watchAddresses),
                listener.pages().shareKey());
    }

    /** Tells viewers where its operator's machines are, so that a fleet can grow under an unchanged client.json, and what its authority is. */
    public void mount(RouteTable routes) {
        routes.add(
                "GET",
                Routes.MACHINES,
                exchange -> exchange.answer(
                        Json.writeCompact(MachineList.of(operator())).getBytes(UTF_8)));
        routes.add(
                "GET",
                Routes.AUTHORITY,
                exchange -> exchange.answer(
                        Objects.requireNonNullElse(operator().ca(), "").getBytes(UTF_8)));
    }

    private ClientConfig.Endpoints operator() {
        return machines.orElseThrow(() -> new Refusal(404, "machines", "this server has no list of machines"))
                .get();
    }
}
