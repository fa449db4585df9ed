package popcorn.system.serving;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.client.Delivery;
import popcorn.client.PopcornClient;
import popcorn.client.TitleStream;
import popcorn.core.Generation;
import popcorn.core.config.ClientConfig;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.core.protocol.Query;
import popcorn.core.protocol.Routes;
import popcorn.core.protocol.ViewerSecret;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** Servers in this process, at the edges of what they are asked to do. */
@Timeout(300)
class ServiceTest {
    @TempDir
    Path folder;

    @Test
    void moreWaitingVirtualThreadsThanCarriersStarveNothing() throws Exception {
        try (var tap = new Wiretap(new Workbench(folder, 500_000).pack());
                PopcornClient client = PopcornClient.connect(tap.config);
                TitleStream stream = client.open(client.titles().getFirst());
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Callable<Delivery> waiter = () -> stream.await((chunks, of) -> {});

            assertThat(threads.invokeAll(Collections.nCopies(300, waiter)))
                    .allMatch(ended -> ended.state() == Future.State.SUCCESS);
        }
    }

    @Test
    void aCheckFetchesATitleOrItsStartAndFailsOnWrongBytes() throws Exception {
        try (var tap = new Wiretap(new Workbench(folder, 500_000, 1000).pack())) {
            assertThat(Cli.popcorn("check", "--config", tap.config).succeeded().out())
                    .contains("2 titles", "all 500 kB of film-0");
            tap.drain();
            assertThat(Cli.popcorn("check", "--config", tap.config, "--for", "1ms")
                            .succeeded()
                            .out())
                    .contains("the first ")
                    .doesNotContain("500 kB");
            assertThat(tap.server("a-1").stats().viewers())
                    .as("it has stopped, and said so")
                    .isZero();
            // A request that was under way may end after this one.
            assertThat(tap.drain()).anyMatch(exchange -> exchange.is("DELETE", "/lease"));

            tap.tamper = exchange -> {
                if (exchange.asksFor(0) && exchange.server().equals("a-1")) {
                    exchange.response()[0] ^= 1;
                }
                return exchange;
            };
            for (String time : List.of("1ms", "1min")) {
                CommandResult spoiled = Cli.popcorn("check", "--config", tap.config, "--for", time);
                assertThat(spoiled.status()).as(spoiled.out()).isEqualTo(1);
            }
        }
    }

    @Test
    void lanesEachServeAWholeViewer() throws Exception {
        var bench = new Workbench(folder, 60_000, 5);
        String narrow =
                "[{name: narrow, vcpus: 2, memory: 1 GB, storage: 1 GB, sequential_read: 1 Gbps, sequential_write: 1 Gbps, egress: 40 Mbps, xor: {1: 50 Gbps}}]";
        LibraryFolder library = bench.pack("domains.*.machines=" + narrow, "library.chunk=60 kB");
        assertThat(library.readManifest().manifest().lanes()).isGreaterThan(1);
        try (var tap = new Wiretap(library)) {
            JsonNode run = new ObjectMapper()
                    .readTree(Cli.popcorn("bench", "load", "--config", tap.config, "--viewers", 6, "--format", "json")
                            .out());
            assertThat(run.get("completed_viewers").asInt()).as("%s", run).isEqualTo(6);
            assertThat(tap.drain().stream().filter(exchange -> exchange.is("PUT", "/query")))
                    .hasSize(12);
        }
    }

    @Test
    void malformedAndUnentitledRequestsAreTurnedAway() throws Exception {
        LibraryFolder library = new Workbench(folder, 1000, 2000).pack();
        Manifest manifest = library.readManifest().manifest();
        Generation generation = manifest.generation();
        String secret = "ab".repeat(16);
        try (var tap = new Wiretap(library)) {
            URI server = tap.server("a-1").address();
            URI keys = ClientConfig.read(tap.config).keyservers().get("keyserver-1");
            assertThat(Stream.of(
                                    tap.send(server, "PUT", Routes.under(generation, Routes.LEASE), null, new byte[0]),
                                    tap.send(
                                            server, "PUT", Routes.under(generation, Routes.QUERY), secret, new byte[1]),
                                    tap.send(
                                            server,
                                            "PUT",
                                            Routes.under(generation, Routes.QUERY),
                                            secret,
                                            new byte[1000]),
                                    tap.send(
                                            server, "POST", Routes.under(generation, Routes.REPLY), secret, new byte[] {
                                                -1, -1, -1, -1
                                            }),
                                    tap.send(
                                            server,
                                            "POST",
                                            Routes.under(generation, Routes.REPLY),
                                            secret,
                                            new byte[Integer.BYTES]),
                                    tap.send(
                                            server,
                                            "PUT",
                                            Routes.under(new Generation("0".repeat(32)), Routes.LEASE),
                                            secret,
                                            new byte[0]),
                                    tap.send(keys, "POST", Routes.under(generation, Routes.KEYS), null, new byte[100]))
                            .map(HttpResponse::statusCode))
                    .containsExactly(400, 400, 413, 400, 410, 404, 400);
            assertThat(tap.server("a-1").stats().bytesRead())
                    .as("an idle server reads nothing")
                    .isZero();
        }
    }

    @Test
    void aCorruptStripeFailsItsPassAndYieldsNoBytes() throws Exception {
        LibraryFolder library = new Workbench(folder, 1000, 2000).pack();
        Manifest manifest = library.readManifest().manifest();
        byte[] slice = Files.readAllBytes(Workbench.slice(library, 0));
        slice[5] ^= 1;
        Files.write(Workbench.slice(library, 0), slice);
        var random = new SecureRandom();
        String secret = ViewerSecret.fresh(random).toHeader();
        byte[] query = new Query(
                        0,
                        BitSet.valueOf(new byte[] {1}),
                        manifest.collections()
                                .getFirst()
                                .layout()
                                .pir()
                                .retrieve(0, random)
                                .queries()
                                .getFirst())
                .toWire(manifest.collections().getFirst().layout());
        try (var tap = new Wiretap(library)) {
            URI server = tap.server("a-1").address();
            tap.send(server, "PUT", Routes.under(manifest.generation(), Routes.QUERY), secret, query);
            assertThat(tap.send(
                                    server,
                                    "POST",
                                    Routes.under(manifest.generation(), Routes.REPLY),
                                    secret,
                                    new byte[Integer.BYTES])
                            .statusCode())
                    .isEqualTo(500);
            assertThat(tap.server("a-1").stats().replyMemoryBytes()).isZero();
            assertThat(tap.server("a-1").health().problems())
                    .singleElement()
                    .asString()
                    .contains("fails its checksum");
        }
    }

    @Test
    void theExampleSpecServesAFolderAsItStands() throws Exception {
        Files.copy(Cli.example("local.yaml"), folder.resolve("spec.yaml"));
        var bench = new Workbench(folder, 1_000_000);
        try (var tap = new Wiretap(bench.pack())) {
            Cli.popcorn("get", "film-0", "--config", tap.config, "-o", folder.resolve("copy"))
                    .succeeded();
            assertThat(folder.resolve("copy")).hasSameBinaryContentAs(bench.film(0));
        }
    }
}
