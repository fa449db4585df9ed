package popcorn.system.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.client.PopcornClient;
import popcorn.client.Title;
import popcorn.core.crypto.Sha256;
import popcorn.core.crypto.SigningKey;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.layout.Layout;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.core.protocol.Receipt;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** Further domains, the relay and blocks, through real servers. */
@Timeout(300)
class SchemesTest {
    private static final int OBJECT_BYTES = 4_000_000;
    private static final String ROOMY =
            "domains.*.machines=[{name: roomy, vcpus: 8, memory: 64 GB, storage: 1 TB, sequential_read: 40 Gbps, sequential_write: 40 Gbps, xor: {1: 9000 Gbps}}]";

    @TempDir
    Path folder;

    private static String domains(int count) {
        return "domains="
                + IntStream.range(0, count)
                        .mapToObj(i -> "{name: d" + i + ", provider: local}")
                        .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "3,collusion_tolerance=1,1.5",
        "4,collusion_tolerance=1,1.333",
        "3,collusion_tolerance=2,3",
        "2,delivery=relay,1"
    })
    void theDownloadIsAsManyCopiesAsPromised(int domains, String setting, double copies) throws Exception {
        var bench = new Workbench(folder, 1, OBJECT_BYTES);
        try (var tap = new Wiretap(bench.pack(
                        domains(domains),
                        ROOMY,
                        setting,
                        "library.bitrate=32 Mbps",
                        "library.chunk=500 kB",
                        "workload.concurrent_viewers=1"));
                PopcornClient client = PopcornClient.connect(tap.config)) {
            client.download(client.find("film-1").orElseThrow(), folder.resolve("copy"));

            assertThat(folder.resolve("copy")).hasSameBinaryContentAs(bench.film(1));
            assertThat(tap.drain().stream()
                                    .filter(exchange -> !exchange.path().endsWith("/masked"))
                                    .mapToDouble(exchange -> exchange.response().length)
                                    .sum()
                            / OBJECT_BYTES)
                    .isCloseTo(copies, withinPercentage(3));
            assertThat(tap.server("d0-1").stats().viewers()
                            + tap.server("d1-1").stats().viewers())
                    .isZero();
        }
    }

    @Test
    void aRelayLearnsNothingAndRidesOutTheOtherDomainsRestart() throws Exception {
        var bench = new Workbench(folder, 250_000);
        LibraryFolder library = bench.pack("delivery=relay");
        Layout layout =
                library.readManifest().manifest().collections().getFirst().layout();
        try (var tap = new Wiretap(library)) {
            var restarted = new AtomicBoolean();
            tap.tamper = exchange -> {
                if (exchange.pulls(layout.slices() - 1) && !restarted.getAndSet(true)) {
                    tap.restart("b-1");
                    return exchange.answered(500, new byte[0]);
                }
                return exchange;
            };
            Cli.popcorn("get", "film-0", "--config", tap.config, "-o", folder.resolve("copy"))
                    .succeeded();
            List<Wiretap.Exchange> seen = tap.drain();
            Wiretap.Exchange query = seen.stream()
                    .filter(exchange -> exchange.server().equals("b-1") && exchange.is("PUT", "/query"))
                    .findFirst()
                    .orElseThrow();

            assertThat(folder.resolve("copy")).hasSameBinaryContentAs(bench.film(0));
            assertThat(seen.stream()
                            .filter(exchange -> exchange.server().equals("a-1"))
                            .map(exchange -> exchange.headers().toString()))
                    .noneMatch(headers -> headers.contains(query.secret())
                            || headers.contains(
                                    query.headers().get("Popcorn-mask").getFirst()));
            // With one object a bare reply is all zeros or the chunk itself, and so is what a relay would make of it.
            byte[] stored = Arrays.copyOf(Files.readAllBytes(Workbench.slice(library, 0)), layout.replyBytes());
            assertThat(seen.stream()
                            .filter(exchange -> exchange.status() == 200 && (exchange.pulls(0) || exchange.asksFor(0)))
                            .map(exchange -> Arrays.copyOf(exchange.response(), stored.length)))
                    .hasSize(2)
                    .noneMatch(bytes -> Arrays.equals(bytes, stored) || Arrays.equals(bytes, new byte[stored.length]));
        }
    }

    private LibraryFolder release(Workbench bench, String... overrides) {
        return bench.pack(Stream.concat(
                        Stream.of(
                                "library.layout=blocks",
                                "library.public=true",
                                "library.bitrate=",
                                "workload={request_rate: 1/s}"),
                        Stream.of(overrides))
                .toArray(String[]::new));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyFileComesBackInOneRoundThatShowsOnlyItsClass(boolean open) throws Exception {
        var bench = new Workbench(
                folder,
                IntStream.range(0, 24)
                        .map(i -> i < 12 ? 1400 * i : (open ? 9000 : 1400) * i)
                        .toArray());
        try (var tap = new Wiretap(release(bench, "library.public=" + open, "library.chunk=16 kB"));
                PopcornClient client = PopcornClient.connect(tap.config)) {
            tap.drain();
            var shapesByClass = new HashMap<Integer, Set<List<String>>>();
            for (Title title : client.titles()) {
                client.download(title, folder.resolve("copy"));
                List<Wiretap.Exchange> seen = tap.drain();

                assertThat(folder.resolve("copy"))
                        .hasSameBinaryContentAs(folder.resolve("films").resolve(title.name()));
                assertThat(seen.stream().filter(exchange -> exchange.is("POST", "/batch")))
                        .hasSize(2);
                assertThat(seen.stream().filter(exchange -> exchange.is("POST", "/keys")))
                        .hasSize(open ? 0 : 1);
                shapesByClass
                        .computeIfAbsent(title.parts(), parts -> new HashSet<>())
                        .add(Wiretap.shapes(seen));
            }
            assertThat(shapesByClass.values()).hasSizeGreaterThan(1).allMatch(shapes -> shapes.size() == 1);
        }
    }

    @Test
    void aMirrorThatLiesIsNamedAndOneThatIsDeadIsReplaced() throws Exception {
        var bench = new Workbench(folder, 50_000, 9, 700);
        LibraryFolder library = release(bench, domains(3), "domains.d2.spare=true");
        Manifest manifest = library.readManifest().manifest();
        Object[] get = {
            "get",
            "film-0",
            "--min-anonymity=1",
            "-o",
            folder.resolve("copy"),
            "--report",
            folder.resolve("report.json"),
            "--config",
            folder.resolve("client.json")
        };
        try (var tap = new Wiretap(library)) {
            tap.tamper = exchange -> exchange.server().equals("d1-1") && exchange.is("POST", "/batch")
                    ? lie(exchange, manifest, tap.receiptKey("d1"))
                    : exchange;
            assertThat(Cli.popcorn(get).status()).isEqualTo(1);
            CommandResult audit =
                    Cli.popcorn("audit", folder.resolve("report.json"), library.root(), "--config", tap.config);
            assertThat(audit.status()).isEqualTo(1);
            assertThat(audit.out()).containsPattern("d0-1 +honest").containsPattern("d1-1 +AT FAULT");

            Files.writeString(
                    folder.resolve("report.json"),
                    Files.readString(folder.resolve("report.json")).replaceFirst("[0-9a-f]{64}", "0".repeat(64)));
            assertThat(Cli.popcorn("audit", folder.resolve("report.json"), library.root(), "--config", tap.config)
                            .out())
                    .as("a user cannot frame a mirror")
                    .containsPattern("d0-1 +not its signature");

            tap.tamper = exchange -> exchange.server().equals("d1-1") && exchange.is("POST", "/batch")
                    ? lie(exchange, manifest, SigningKey.fresh())
                    : exchange;
            assertThat(Cli.popcorn(get).err()).contains("d1-1 of domain d1 did not sign");
            assertThat(folder.resolve("copy")).doesNotExist();

            tap.drain();
            tap.tamper = exchange -> exchange.server().equals("d1-1") && exchange.is("POST", "/batch")
                    ? exchange.answered(502, new byte[0])
                    : exchange;
            Cli.popcorn(get).succeeded();
            assertThat(folder.resolve("copy")).hasSameBinaryContentAs(bench.film(0));
            assertThat(tap.drain().stream()
                            .filter(exchange -> exchange.is("POST", "/batch"))
                            .map(Wiretap.Exchange::server))
                    .containsExactlyInAnyOrder("d0-1", "d1-1", "d0-1", "d2-1");

            tap.tamper = exchange -> exchange.server().equals("d0-1") ? exchange : exchange.answered(502, new byte[0]);
            assertThat(Cli.popcorn(get).err()).contains("domain d1 has not confirmed", "status 502");
        }
    }

    private static Wiretap.Exchange lie(Wiretap.Exchange exchange, Manifest manifest, SigningKey key) {
        byte[] body = exchange.response();
        int length = manifest.collections().getFirst().layout().replyBytes();
        int end = body.length - VerifyingKey.SIGNATURE_BYTES;
        body[5] ^= 1;
        List<String> digests = IntStream.range(0, end / length)
                .mapToObj(i -> Sha256.hex(Arrays.copyOfRange(body, i * length, (i + 1) * length)))
                .toList();
        ByteBuffer.wrap(body).put(end, key.sign(Receipt.statement(manifest.generation(), exchange.request(), digests)));
        return exchange;
    }
}
