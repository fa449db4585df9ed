package popcorn.bench;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.SimpleFileServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import popcorn.base.io.Json;
import popcorn.base.text.Table;
import popcorn.base.units.BitRate;
import popcorn.base.units.Bytes;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.client.PopcornClient;
import popcorn.client.Title;
import popcorn.core.library.LibraryFolder;
import popcorn.packager.Packager;
import popcorn.packager.job.Originals;
import popcorn.packager.job.PackingListener;
import popcorn.plan.Plan;

/** A release of real Debian packages in blocks: every one is fetched and compared, and one of 1.5 MB is timed beside plain HTTP. */
final class UpdatesSuite {
    private static final long TIMED_BYTES = 1_500_000;
    private static final int ROUNDS = 7;

    private UpdatesSuite() {}

    static void run(Path scratch, Path packages) throws Exception {
        Plan plan = Libraries.plan(
                scratch,
                Files.readString(Path.of("examples/updates.yaml"))
                        .replace(
                                "files: packages",
                                "files: "
                                        + Json.writeCompact(
                                                packages.toAbsolutePath().toString())));
        var library = new LibraryFolder(scratch.resolve("library"));
        new Packager(plan, library.root(), null).pack(new Originals.OfFiles(packages), PackingListener.SILENT);
        Path copy = scratch.resolve("copy");
        HttpServer plain = SimpleFileServer.createFileServer(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                packages.toAbsolutePath(),
                SimpleFileServer.OutputLevel.NONE);
        plain.start();
        try (var servers = new Servers(library, command -> Programs.builder("", command.toArray()));
                PopcornClient client = servers.connect()) {
            long received = 0;
            for (Title title : client.titles()) {
                received += client.download(title, copy).bytesReceived();
                if (Files.mismatch(copy, packages.resolve(title.name())) >= 0) {
                    throw new IllegalStateException("a package came back changed");
                }
            }
            long total = client.titles().stream().mapToLong(Title::bytes).sum();
            Title timed = Collections.min(
                    client.titles(), Comparator.comparingLong(title -> Math.abs(title.bytes() - TIMED_BYTES)));
            Table table = Table.of("link", "plain HTTP", "private", "ratio");
            for (double bitsPerSecond : List.of(5e6, 20e6, 100e6, Double.POSITIVE_INFINITY)) {
                try (var link = new SlowLink(bitsPerSecond);
                        HttpClient http = HttpClient.newBuilder()
                                .version(HttpClient.Version.HTTP_1_1)
                                .build();
                        PopcornClient slowed =
                                PopcornClient.connect(link.inFrontOf(servers.config, scratch.resolve("slowed.json")))) {
                    URI file = link.inFrontOf(URI.create(
                                    "http://127.0.0.1:" + plain.getAddress().getPort()))
                            .resolve(new URI(null, null, "/" + timed.name(), null));
                    var direct = new ArrayList<Double>();
                    var hidden = new ArrayList<Double>();
                    for (int round = 0; round < ROUNDS; round++) {
                        direct.add(seconds(() -> http.send(
                                HttpRequest.newBuilder(file).build(),
                                HttpResponse.BodyHandlers.ofFile(scratch.resolve("plain")))));
                        hidden.add(seconds(() -> slowed.download(timed, copy)));
                    }
                    if (Files.mismatch(copy, scratch.resolve("plain")) >= 0) {
                        throw new IllegalStateException("the two ways gave different files");
                    }
                    table.add(
                            Double.isFinite(bitsPerSecond) ? new BitRate(bitsPerSecond).toString() : "loopback",
                            Durations.format(Suites.median(direct)),
                            Durations.format(Suites.median(hidden)),
                            Suites.ratio(Suites.median(hidden), Suites.median(direct)));
                }
            }
            Suites.print(
                    "%s (%s) came back whole, for %s received; blocks of %s, smallest class %d. Timed: %s in %s"
                            .formatted(
                                    Formats.count(client.titles().size(), "package"),
                                    new Bytes(total),
                                    new Bytes(received),
                                    new Bytes(plan.library().extent().chunkBytes()),
                                    plan.library().fit().smallestAnonymitySet(),
                                    new Bytes(timed.bytes()),
                                    Formats.count(timed.parts(), "block")),
                    table);
        } finally {
            plain.stop(0);
        }
    }

    private static double seconds(Callable<?> fetch) throws Exception {
        long start = System.nanoTime();
        fetch.call();
        return (System.nanoTime() - start) / 1e9;
    }
}
