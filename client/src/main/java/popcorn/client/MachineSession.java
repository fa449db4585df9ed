package popcorn.client;

import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.BitSet;
import java.util.function.IntSupplier;
import popcorn.client.PopcornException.Reason;
import popcorn.client.Transport.Server;
import popcorn.core.library.Manifest;
import popcorn.core.wire.Query;
import popcorn.core.wire.Routes;
import popcorn.core.wire.Share;
import popcorn.core.wire.ViewerSecret;

/** One viewing's dealings with one machine. It is given a single share, so no retry can send another. */
final class MachineSession {
    private static final int MOST_RESENDS = 5;

    private final Transport transport;
    private final Directory directory;
    private final Manifest manifest;
    private final Server server;
    private final ViewerSecret secret;
    private final Share share;
    private final IntSupplier positionMillis;
    private final BitSet needed;

    MachineSession(
            Transport transport,
            Directory directory,
            String machine,
            BitSet slices,
            ViewerSecret secret,
            Share share,
            IntSupplier positionMillis) {
        this.transport = transport;
        this.directory = directory;
        this.secret = secret;
        this.share = share;
        this.positionMillis = positionMillis;
        manifest = directory.manifest();
        server = directory.machine(machine);
        needed = slices;
    }

    void reserve() throws PopcornException, InterruptedException {
        HttpResponse<byte[]> response = transport.ask(
                server,
                request(Routes.lease(manifest.generation()))
                        .PUT(HttpRequest.BodyPublishers.noBody())
                        .build());
        if (response.statusCode() == 503) {
            String wait = response.headers()
                    .firstValue("Retry-After")
                    .filter(text -> text.matches("\\d{1,6}"))
                    .map(text -> "in " + text + " s")
                    .orElse("later");
            throw new PopcornException(Reason.REFUSED, "the service is full. Try again %s.".formatted(wait));
        }
        directory.confirm(server, response);
    }

    void commit() throws PopcornException, InterruptedException {
        byte[] query;
        synchronized (needed) {
            query = new Query(positionMillis.getAsInt(), needed, share).toWire(manifest.layout());
        }
        HttpResponse<byte[]> response = send(
                request(Routes.query(manifest.generation())).PUT(HttpRequest.BodyPublishers.ofByteArray(query)), 0);
        if (response.statusCode() != 204) {
            throw server.unexpected(response);
        }
    }

    /** Waits for a reply, and acknowledges it before anyone has looked at what it holds. */
    byte[] fetch(int slice) throws PopcornException, InterruptedException {
        String path = Routes.replies(manifest.generation()) + slice;
        int resends = 0;
        while (true) {
            HttpResponse<byte[]> response =
                    send(request(path), manifest.layout().replyBytes());
            if (response.statusCode() == 200) {
                synchronized (needed) {
                    needed.clear(slice);
                }
                send(request(path).DELETE(), 0);
                return response.body();
            } else if (response.statusCode() == 410 && resends++ < MOST_RESENDS) {
                // The machine has restarted, or gave us up for gone.
                commit();
            } else if (response.statusCode() != 202) {
                throw server.unexpected(response);
            }
        }
    }

    /** Frees the machine's place and work, if it can be reached; otherwise they expire. */
    void cancel() throws InterruptedException {
        try {
            transport.ask(
                    server,
                    request(Routes.lease(manifest.generation()))
                            .timeout(Duration.ofSeconds(2))
                            .DELETE()
                            .build());
        } catch (PopcornException unreachable) {
            // The failure that led here is the one to report.
        }
    }

    private HttpResponse<byte[]> send(HttpRequest.Builder request, int maxBytes)
            throws PopcornException, InterruptedException {
        return transport.send(server, request.build(), maxBytes, Transport.PATIENCE, status -> status >= 500);
    }

    private HttpRequest.Builder request(String path) {
        return server.request(path).header(Routes.SECRET_HEADER, secret.toHeader());
    }
}
