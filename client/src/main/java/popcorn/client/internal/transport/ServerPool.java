package popcorn.client.internal.transport;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import popcorn.base.concurrent.Clock;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.ClientFailure.Kind;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.Tokens;
import popcorn.core.peers.PeerList;

/** The servers of a service, over connections that belong to one download and are closed with it. */
public final class ServerPool implements AutoCloseable {
    final Transport.Connections connections;
    final Credentials credentials;

    private final Directory directory;
    private final Clock clock;

    /** Kept, so that a download does not wait for a lost one twice. */
    private final Map<List<String>, Replicas> keyServers = new ConcurrentHashMap<>();

    public ServerPool(Directory directory, Credentials credentials, Transport transport, Clock clock) {
        this.directory = directory;
        this.credentials = credentials;
        this.clock = clock;
        connections = transport.open();
    }

    public Clock clock() {
        return clock;
    }

    /** Looked up within its own domain, so a manifest cannot steer two shares to one operator. */
    public ServerConnection machine(String domain, String id) {
        return new ServerConnection(this, directory.current().domain(domain).orElseThrow(), id);
    }

    /** Learns whether a domain's machine that has stopped answering is now elsewhere. */
    public void relocate(String domain) throws InterruptedException {
        directory.renewAfterFailure(this, domain);
    }

    public ServerConnection peer(PeerList.Peer peer) {
        return new ServerConnection(
                this, peer.uri().getAuthority(), peer.uri(), new Trust.Exactly(peer.certificate()), null);
    }

    /** A viewing may pass through hundreds of peers, so each one's connections are closed when it is done with. */
    public void leave(PeerList.Peer peer) {
        connections.close(new Trust.Exactly(peer.certificate()));
    }

    /** All that are known, likewise. */
    public Replicas keyServers() throws ClientFailure {
        return keyServers(List.copyOf(directory.current().keyservers().keySet()));
    }

    /** These key servers, with the one that counts for our subscriber first. */
    public Replicas keyServers(List<String> ids) throws ClientFailure {
        ClientConfig config = directory.current();
        List<String> ordered = Tokens.inOrder(credentials.subscriber(), ids);
        if (!config.keyservers().containsKey(ordered.getFirst())) {
            throw new ClientFailure(
                    Kind.SETUP,
                    "neither the configuration nor the key servers have an address for %s. Get a current client.json."
                            .formatted(ordered.getFirst()));
        }
        var replicas = new Replicas(ordered.stream()
                .filter(config.keyservers()::containsKey)
                .map(id -> new ServerConnection(this, config.keyEndpoints(), id))
                .toList());
        return Objects.requireNonNullElse(keyServers.putIfAbsent(ordered, replicas), replicas);
    }

    @Override
    public void close() {
        connections.close();
    }
}
