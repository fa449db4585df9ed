package popcorn.system.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.base.concurrent.Tasks;
import popcorn.base.io.Json;
import popcorn.cli.Cli;
import popcorn.client.Delivery;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.Tokens;
import popcorn.core.crypto.ContentKey;
import popcorn.core.crypto.KeyRing;
import popcorn.core.crypto.SigningKey;
import popcorn.core.crypto.SigningKeys;
import popcorn.core.library.LibraryFolder;
import popcorn.core.protocol.Batches;
import popcorn.core.protocol.Query;
import popcorn.core.protocol.Routes;
import popcorn.core.protocol.ViewerSecret;
import popcorn.pir.Retrieval;
import popcorn.pir.batch.ModuloCode;
import popcorn.pir.seal.SealPir;
import popcorn.pir.voprf.Voprf;
import popcorn.server.auth.Grant;
import popcorn.server.vertx.ListenerConfig;
import popcorn.system.rig.Fleet;
import popcorn.system.rig.Workbench;

/** Who is let in and what they can take, on real processes under TLS. */
@Timeout(400)
class AccessTest {
    private static final String KEYS = "keyserver-1";
    private static final byte[] NOTHING = new byte[0];

    /** The requests of the flood, which stalls a fifth as many connections besides. */
    private static final int FLOOD = Integer.getInteger("popcorn.flood", 1500);

    @TempDir
    static Path folder;

    private static Workbench bench;
    private static LibraryFolder library;
    private static Fleet fleet;
    private static SealPir scheme;
    private final SecureRandom random = new SecureRandom();

    @BeforeAll
    static void serve() throws Exception {
        bench = new Workbench(folder, IntStream.range(0, 40).map(i -> 3000 * i).toArray());
        library = bench.pack("workload.concurrent_viewers=4");
        fleet = new Fleet(bench, library, id -> List.of(library.root()));
        fleet.environment.put(
                "POPCORN_JAVA_OPTS",
                Workbench.QUICK_JVM + " -Xmx192m -XX:MaxDirectMemorySize=96m -XX:+ExitOnOutOfMemoryError");
        fleet.start();
        scheme = Batches.ofKeys(new ModuloCode(40, 1));
    }

    @AfterAll
    static void stop() {
        fleet.close();
    }

    private static String bearer(String tokenFile, String operator) {
        return "Bearer " + Tokens.parse(tokenFile).tokens().get(operator);
    }

    private static String path(String leaf) {
        return Routes.under(fleet.manifest.generation(), leaf);
    }

    private static HttpResponse<byte[]> askKey(String bearer, byte[] blinded, byte[] query) throws Exception {
        return fleet.send(
                KEYS,
                "POST",
                path(Routes.KEYS),
                ByteBuffer.allocate(blinded.length + query.length)
                        .put(blinded)
                        .put(query)
                        .array(),
                "Authorization",
                bearer,
                Routes.BATCH_HEADER,
                "1");
    }

    private int lease(String bearer) throws Exception {
        return fleet.send(
                        "a-1",
                        "PUT",
                        path(Routes.LEASE),
                        NOTHING,
                        "Authorization",
                        bearer,
                        Routes.SECRET_HEADER,
                        ViewerSecret.fresh(random).toHeader())
                .statusCode();
    }

    @Test
    void badTokensAreRefusedBeforeAnyCostlyWork() throws Exception {
        var holder = new Grant("eve", 3, 5);
        SigningKey real = SigningKeys.read(library.signingKey()).tokens();
        Instant later = Instant.now().plusSeconds(3600);
        double answered = fleet.metric(KEYS, "popcorn_key_answer_seconds_count");
        double read = fleet.metric("a-1", "popcorn_disk_read_bytes");
        byte[] blinded = new Voprf.Request(NOTHING, random).blinded();
        for (Function<String, String> token : List.<Function<String, String>>of(
                operator -> "",
                operator -> "a.b.c",
                operator -> holder.token(
                        real, operator, Instant.EPOCH, Instant.now().minusSeconds(60)),
                operator -> holder.token(real, "b", Instant.EPOCH, later),
                operator -> holder.token(SigningKey.fresh(), operator, Instant.EPOCH, later))) {
            assertThat(lease("Bearer " + token.apply("a"))).isEqualTo(401);
            assertThat(askKey("Bearer " + token.apply(Routes.KEY_OPERATOR), blinded, new byte[scheme.queryBytes()])
                            .statusCode())
                    .isEqualTo(401);
        }
        String spent = fleet.tokenFile("spent", "--quota", 0);
        assertThat(fleet.send(
                                KEYS,
                                "GET",
                                Routes.ALLOWANCE,
                                NOTHING,
                                "Authorization",
                                bearer(spent, Routes.KEY_OPERATOR))
                        .statusCode())
                .isEqualTo(403);
        assertThat(Cli.popcorn("get", "film-1", "-o", folder.resolve("no"), "--config", fleet.config)
                        .err())
                .contains("wants a token");
        assertThat(Cli.popcorn(
                                "get",
                                "film-1",
                                "-o",
                                folder.resolve("no"),
                                "--config",
                                fleet.config,
                                "--token-file",
                                Files.writeString(folder.resolve("spent"), spent))
                        .err())
                .contains("quota is used up");

        assertThat(fleet.metric(KEYS, "popcorn_key_answer_seconds_count")).isEqualTo(answered);
        assertThat(fleet.metric("a-1", "popcorn_disk_read_bytes")).isEqualTo(read);
        assertThat(fleet.metric("a-1", "popcorn_refusals_total{reason=\"token\""))
                .isGreaterThanOrEqualTo(5);
        assertThat(fleet.send("a-1", "GET", "/metrics", NOTHING).statusCode()).isEqualTo(404);
    }

    @Test
    void streamsAndRatesAreLimitedForEachSubscriber() throws Exception {
        String two = bearer(fleet.tokenFile("two", "--streams", 2), "a");
        assertThat(List.of(lease(two), lease(two), lease(two), lease(bearer(fleet.tokenFile("other"), "a"))))
                .containsExactly(200, 200, 429, 200);

        Workbench.until(() -> {
            for (int i = 0; i < 100; i++) {
                lease(two);
            }
            return fleet.admin("a-1", "/metrics").contains("popcorn_refusals_total{reason=\"rate\"");
        });
    }

    @Test
    void aWholePageOfKeysOpensExactlyOneObjectAndOnlyAnIdenticalRetryIsFree() throws Exception {
        String bearer = bearer(fleet.tokenFile("greedy", "--quota", 1, "--streams", 10), Routes.KEY_OPERATOR);
        List<ContentKey> truth = library.readKeys(fleet.manifest).contentKeys(0);
        var evaluation = new Voprf.Request(KeyRing.input(fleet.manifest.generation(), 0, 7), random);
        var opened = new ArrayList<Integer>();
        // The same evaluation with a query for each record in turn: all that one reply holds, and each a free retry.
        for (int record = 0; record < truth.size(); record++) {
            try (Retrieval fetch = scheme.retrieve(record, random)) {
                byte[] reply = askKey(
                                bearer,
                                evaluation.blinded(),
                                fetch.queries().getFirst().bytes())
                        .body();
                byte[] wrapped = fetch.decode(List.of(Arrays.copyOfRange(reply, Voprf.ANSWER_BYTES, reply.length)))
                        .orElseThrow();
                byte[] pad = evaluation
                        .finish(fleet.manifest.evaluationKey().orElseThrow(), Arrays.copyOf(reply, Voprf.ANSWER_BYTES))
                        .orElseThrow();
                IntStream.range(0, truth.size())
                        .filter(object -> Stream.of(
                                        wrapped, KeyRing.unwrap(wrapped, pad).reveal())
                                .anyMatch(key ->
                                        Arrays.equals(key, truth.get(object).reveal())))
                        .forEach(opened::add);
            }
        }

        assertThat(opened).containsExactly(7);
        assertThat(fleet.send(
                                KEYS,
                                "POST",
                                path(Routes.KEYS),
                                NOTHING,
                                "Authorization",
                                bearer,
                                Routes.BATCH_HEADER,
                                "2")
                        .body())
                .as("a stream's keys come one by one")
                .asString()
                .contains("a size from 1 to 1");
        assertThat(fleet.admin(KEYS, "/counts")).contains("\"greedy\":1");
        assertThat(askKey(
                                bearer,
                                new Voprf.Request(KeyRing.input(fleet.manifest.generation(), 0, 7), random).blinded(),
                                new byte[scheme.queryBytes()])
                        .statusCode())
                .isEqualTo(403);
    }

    @Test
    void aTokenAloneReadsNoReply() throws Exception {
        String bearer = bearer(fleet.tokenFile("owner"), "a");
        String secret = ViewerSecret.fresh(random).toHeader();
        byte[] query = new Query(
                        Integer.MIN_VALUE,
                        BitSet.valueOf(new byte[] {1}),
                        fleet.manifest
                                .collections()
                                .getFirst()
                                .layout()
                                .pir()
                                .retrieve(0, random)
                                .queries()
                                .getFirst())
                .toWire(fleet.manifest.collections().getFirst().layout());
        fleet.send("a-1", "PUT", path(Routes.QUERY), query, "Authorization", bearer, Routes.SECRET_HEADER, secret);

        assertThat(fleet.send(
                                "a-1",
                                "POST",
                                path(Routes.REPLY),
                                new byte[Integer.BYTES],
                                "Authorization",
                                bearer,
                                Routes.SECRET_HEADER,
                                "0".repeat(32))
                        .statusCode())
                .isEqualTo(410);
        assertThat(fleet.send(
                                "a-1",
                                "GET",
                                path(Routes.MASKED),
                                NOTHING,
                                Routes.CAPABILITY_HEADER,
                                ViewerSecret.fromHeader(secret).fingerprint())
                        .statusCode())
                .isEqualTo(404);
        Workbench.until(() ->
                fleet.send("a-1", "POST", path(Routes.REPLY), new byte[Integer.BYTES], Routes.SECRET_HEADER, secret)
                                .statusCode()
                        == 200);
    }

    @Test
    void onlyADomainsOwnAuthorityIsTrustedAndNothingLeavesLoopbackInTheClear() throws Exception {
        String config = Files.readString(fleet.config);
        String a = Json.writeCompact(Files.readString(folder.resolve("a.pem")));
        String b = Json.writeCompact(Files.readString(folder.resolve("b.pem")));
        Path swapped = Files.writeString(
                folder.resolve("swapped.json"),
                config.replace(a, "SWAP").replace(b, a).replace("SWAP", b));
        Path tokens = Files.writeString(folder.resolve("tokens"), fleet.tokenFile("careful"));

        assertThat(Cli.popcorn("get", "film-1", "-o", folder.resolve("no"), "--config", swapped, "--token-file", tokens)
                        .err())
                .contains("pinned authority");
        assertThatThrownBy(() -> ClientConfig.parse(
                        config.replace("https://127.0.0.1", "http://films.invalid")
                                .getBytes(UTF_8),
                        "x"))
                .hasMessageContaining("needs https");
        assertThatThrownBy(() -> new ListenerConfig("films.invalid", 0, null, "127.0.0.1", null, false))
                .hasMessageContaining("--tls-cert");
    }

    @Test
    void honestViewersAreServedThroughAFloodOfBadRequests() throws Exception {
        SigningKey key = SigningKeys.read(library.signingKey()).tokens();
        List<String> bearers = IntStream.range(0, FLOOD / 30)
                .mapToObj(i -> "Bearer "
                        + new Grant("flood-" + i, 3, Long.MAX_VALUE)
                                .token(
                                        key,
                                        Routes.KEY_OPERATOR,
                                        Instant.EPOCH,
                                        Instant.now().plusSeconds(3600)))
                .toList();
        byte[] blinded = new Voprf.Request(NOTHING, random).blinded();
        var slow = new ConcurrentLinkedQueue<Socket>();
        Callable<Double> openFiles =
                () -> fleet.metric(KEYS, "process_files_open") + fleet.metric("a-1", "process_files_open");
        double before = openFiles.call();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            Tasks.limited(IntStream.range(0, FLOOD / 5).boxed().toList(), 4, done -> {}, i -> {
                // A stalled handshake, a stalled head, or a stalled body.
                String server = i % 10 == 0 || i % 2 == 1 ? KEYS : "a-1";
                Socket socket = i % 5 == 0
                        ? fleet.socket(server)
                        : new Socket(
                                InetAddress.getLoopbackAddress(),
                                fleet.address(server).getPort());
                slow.add(socket);
                String head = "POST %s HTTP/1.1\r\nHost: x\r\nAuthorization: %s\r\n%s: %s\r\nContent-Length: %d\r\n"
                        .formatted(
                                path(Routes.KEYS),
                                bearers.get(i % bearers.size()),
                                Routes.BATCH_HEADER,
                                "1",
                                blinded.length + scheme.queryBytes());
                socket.getOutputStream()
                        .write(
                                i % 5 != 0
                                        ? new byte[] {22, 3, 3}
                                        : (i % 10 == 0 ? head + "\r\n" + "x".repeat(scheme.queryBytes() - 1) : head)
                                                .getBytes(UTF_8));
            });
            Future<Delivery> during = fleet.watch(threads, 1, 39);
            var statuses = new ConcurrentHashMap<Integer, Integer>();
            Tasks.limited(IntStream.range(0, FLOOD).boxed().toList(), 4, done -> {}, i -> {
                var seeded = new Random(i);
                byte[] body = new byte
                        [i % 500 == 0
                                ? scheme.queryBytes() + 1
                                : i % 10 == 0 ? scheme.queryBytes() : seeded.nextInt(2000)];
                seeded.nextBytes(body);
                try {
                    statuses.merge(
                            askKey(bearers.get(i % bearers.size()), blinded, body)
                                    .statusCode(),
                            1,
                            Integer::sum);
                } catch (Exception e) {
                    throw new IOException(e);
                }
            });

            assertThat(statuses).isEqualTo(Map.of(400, FLOOD - FLOOD / 500, 413, FLOOD / 500));
            during.get();
            fleet.watch(threads, 2, 38).get();
            assertThat(fleet.admin(KEYS, "/counts")).doesNotContain("flood");
            // Only those that stalled within a body may stay for long, and they are a tenth.
            Workbench.until(() -> openFiles.call() < before + slow.size() / 4.0);
        } finally {
            for (Socket socket : slow) {
                socket.close();
            }
        }
    }
}
