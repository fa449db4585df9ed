package popcorn.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import popcorn.core.library.ContentKey;
import popcorn.core.library.Manifest;
import popcorn.core.schedule.Timetable;
import popcorn.core.units.Durations;
import popcorn.core.wire.Routes;
import popcorn.core.wire.Share;
import popcorn.core.wire.ViewerSecret;
import popcorn.cpir.KeyFetch;
import popcorn.cpir.KeyScheme;

/**
 * The network side of one download. After the shares and the key query are made, nothing here knows the title or whether
 * any check has passed: requests follow the clock and the servers' answers alone.
 */
final class Viewing {
    /** Chunks that may be under way beyond those of the startup delay. */
    private static final int SPARE_WINDOW = 4;

    private final Transport transport;
    private final Directory directory;
    private final Manifest manifest;
    private final Timetable timetable;
    private final KeyScheme scheme;
    private final int object;
    private final Assembly assembly;
    private final SecureRandom random = new SecureRandom();
    private final long startNanos = System.nanoTime();
    private final List<MachineSession> sessions = new ArrayList<>();

    /** For each domain, the session that serves each slice. */
    private final List<List<MachineSession>> holders = new ArrayList<>();

    private record Arrival(int slice, double seconds, long bytes) {}

    Viewing(Transport transport, Directory directory, KeyScheme scheme, int object, Assembly assembly) {
        this.transport = transport;
        this.directory = directory;
        this.scheme = scheme;
        this.object = object;
        this.assembly = assembly;
        manifest = directory.manifest();
        timetable = manifest.timetable();
        int lane = random.nextInt(manifest.lanes());
        Iterator<Share> shares = Share.split(manifest.layout(), object, random).iterator();
        for (Manifest.Holdings domain : manifest.domains()) {
            Share share = shares.next();
            ViewerSecret secret = ViewerSecret.fresh(random);
            var byMachine = new TreeMap<String, MachineSession>();
            domain.machinesIn(lane)
                    .forEach((machine, slices) -> byMachine.put(
                            machine,
                            new MachineSession(
                                    transport, directory, machine, slices, secret, share, this::positionMillis)));
            sessions.addAll(byMachine.values());
            holders.add(domain.placement().stream()
                    .map(machines -> requireNonNull(byMachine.get(machines.get(lane))))
                    .toList());
        }
    }

    private double elapsedSeconds() {
        return (System.nanoTime() - startNanos) / 1e9;
    }

    private int positionMillis() {
        return (int) Math.round(1000 * (elapsedSeconds() - timetable.startupDelaySeconds()));
    }

    Delivery run(PopcornClient.Progress progress) throws IOException, InterruptedException {
        try (var tasks = new Tasks()) {
            Tasks.forEach(sessions, MachineSession::reserve);
            Tasks.forEach(sessions, MachineSession::commit);
            Future<ContentKey> key = tasks.start(this::fetchKey);
            var chunks = new LinkedBlockingQueue<Future<Arrival>>();
            Future<?> unused = tasks.start(() -> pace(tasks, key, chunks));
            return collect(chunks, progress);
        } catch (IOException | InterruptedException e) {
            Tasks.forEach(sessions, MachineSession::cancel);
            throw e;
        }
    }

    private ContentKey fetchKey() throws PopcornException, InterruptedException {
        Transport.Server server = directory.keyServer(random);
        try (var fetch = new KeyFetch(scheme, object)) {
            HttpRequest request = server.request(Routes.key(manifest.generation()))
                    .POST(HttpRequest.BodyPublishers.ofByteArray(fetch.query()))
                    .build();
            HttpResponse<byte[]> response =
                    transport.send(server, request, scheme.replyBytes(), Transport.PATIENCE, status -> status >= 500);
            if (response.statusCode() != 200) {
                throw server.unexpected(response);
            }
            // Whether a reply decodes can depend on the title, so a bad one goes the way of any wrong key.
            return fetch.decode(response.body()).map(ContentKey::new).orElseGet(() -> ContentKey.fresh(random));
        }
    }

    /** Asks for each chunk a startup delay before it plays, which makes one request a chunk's time. */
    private int pace(Tasks tasks, Future<ContentKey> key, BlockingQueue<Future<Arrival>> chunks)
            throws InterruptedException {
        var window = new Semaphore(
                (int) Math.ceil(timetable.startupDelaySeconds() / timetable.chunkSeconds()) + SPARE_WINDOW);
        for (int next = 0; next < manifest.layout().slices(); next++) {
            int slice = next;
            Thread.sleep(Durations.ofSeconds(timetable.playsAt(slice) - elapsedSeconds()));
            window.acquire();
            chunks.add(tasks.start(() -> fetchChunk(slice, key, window)));
        }
        return manifest.layout().slices();
    }

    private Arrival fetchChunk(int slice, Future<ContentKey> pendingKey, Semaphore window)
            throws IOException, InterruptedException {
        var replies = new ArrayList<byte[]>();
        try (var tasks = new Tasks()) {
            for (Future<byte[]> reply : holders.stream()
                    .map(domain -> tasks.start(() -> domain.get(slice).fetch(slice)))
                    .toList()) {
                replies.add(Tasks.result(reply));
            }
        }
        ContentKey key = Tasks.result(pendingKey);
        var arrival = new Arrival(
                slice,
                elapsedSeconds(),
                replies.stream().mapToLong(reply -> reply.length).sum());
        // Before the chunk is opened or written, since the time that those take depends on the title.
        window.release();
        assembly.accept(slice, replies, key);
        return arrival;
    }

    private Delivery collect(BlockingQueue<Future<Arrival>> chunks, PopcornClient.Progress progress)
            throws IOException, InterruptedException {
        int slices = manifest.layout().slices();
        double startup = 0;
        double latest = 0;
        long bytes = 0;
        for (int slice = 0; slice < slices; slice++) {
            Arrival arrival = Tasks.result(chunks.take());
            startup = slice == 0 ? arrival.seconds() : startup;
            latest = Math.max(latest, arrival.seconds() - timetable.playsAt(arrival.slice()));
            bytes += arrival.bytes();
            progress.update(slice + 1, slices);
        }
        double stalled = Math.max(0, latest - Math.max(startup, timetable.startupDelaySeconds()));
        return new Delivery(Durations.ofSeconds(startup), Durations.ofSeconds(stalled), bytes);
    }
}
