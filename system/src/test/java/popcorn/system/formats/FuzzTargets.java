package popcorn.system.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import popcorn.base.BadInputException;
import popcorn.base.VerificationException;
import popcorn.base.concurrent.Clock;
import popcorn.base.io.Json;
import popcorn.base.io.Staged;
import popcorn.base.units.BitRate;
import popcorn.base.units.Bytes;
import popcorn.base.units.Durations;
import popcorn.base.units.Money;
import popcorn.base.units.Quantity;
import popcorn.cli.Cli;
import popcorn.client.internal.film.Film;
import popcorn.client.internal.film.Hls;
import popcorn.client.internal.film.TrackSelection;
import popcorn.core.Generation;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.MachineList;
import popcorn.core.config.RevocationList;
import popcorn.core.config.Tokens;
import popcorn.core.crypto.ContentKey;
import popcorn.core.crypto.SigningKey;
import popcorn.core.crypto.SigningKeys;
import popcorn.core.details.Details;
import popcorn.core.details.TitleName;
import popcorn.core.layout.Layout;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.SignedManifest;
import popcorn.core.peers.Announcement;
import popcorn.core.peers.PeerAssignment;
import popcorn.core.peers.PeerList;
import popcorn.core.peers.SliceSet;
import popcorn.core.protocol.Batches;
import popcorn.core.protocol.MaskKey;
import popcorn.core.protocol.Query;
import popcorn.core.protocol.Receipt;
import popcorn.mp4.Box;
import popcorn.mp4.Fragment;
import popcorn.mp4.Movie;
import popcorn.packager.subtitles.Subtitles;
import popcorn.peers.lender.PeerDuty;
import popcorn.peers.origin.ApprovedPeers;
import popcorn.pir.Retrieval;
import popcorn.pir.batch.ModuloCode;
import popcorn.pir.seal.SealPir;
import popcorn.pir.seal.SealTable;
import popcorn.pir.voprf.Voprf;
import popcorn.plan.Plan;
import popcorn.planner.catalog.CatalogReader;
import popcorn.planner.catalog.Hints;
import popcorn.planner.input.yaml.YamlFile;
import popcorn.planner.scenario.ScenarioReader;
import popcorn.server.auth.Grant;
import popcorn.server.auth.Tickets;
import popcorn.server.http.Refusal;
import popcorn.server.store.Index;
import popcorn.server.store.Recipe;
import popcorn.server.tls.SelfSignedCertificate;

/** Each parser of bytes from a network or a disk. It may refuse its input in its own way, and may do nothing else. */
public final class FuzzTargets {
    private static final Layout LAYOUT = Layout.of(13, 3, 100, 10);
    private static final SigningKey KEY = SigningKey.fresh();
    private static final Path STORED = Cli.ROOT.resolve("system/src/test/resources/format-1");
    private static final Path SCRATCH = Path.of(System.getProperty("popcorn.fuzz.scratch", "."));

    interface Parser {
        void parse(byte[] bytes) throws IOException;
    }

    /** {@code seed} is a sound input, from which the fuzzer finds its way in. */
    record Target(String name, Callable<byte[]> seed, Parser parser) {}

    /** A sound exchange with a key server. */
    private static final class Keys {
        static final SealPir SCHEME = Batches.ofKeys(new ModuloCode(1, 1));
        static final SealTable TABLE = new SealTable(SCHEME, new byte[ContentKey.BYTES]);
        static final Retrieval FETCH = SCHEME.retrieve(0, new SecureRandom());
        static final byte[] REPLY = TABLE.answer(FETCH.queries().getFirst());
    }

    /** Likewise for a slice, of enough rows that its query has a Galois key. */
    private static final class Rows {
        static final Layout SLICE = Layout.of(8, 1, 100, 1);
        static final SealTable TABLE =
                new SealTable(SLICE.homomorphic(new ModuloCode(8, 1)), new byte[8 * SLICE.sealedBytes()]);
        static final Retrieval FETCH = SLICE.pir().retrieve(0, new SecureRandom());
        static final byte[] QUERY =
                new Query(0, BitSet.valueOf(new byte[] {1}), FETCH.queries().getFirst()).toWire(SLICE);
        static final byte[] REPLY = TABLE.answer(FETCH.queries().getFirst());
    }

    private static final String SECRET = "a".repeat(64);
    private static final Announcement.Holding HOLDING = new Announcement.Holding(
            new Generation("a".repeat(32)), List.of(new SliceSet(BitSet.valueOf(new byte[] {5}))));

    private static String certificate() throws IOException {
        try (Staged folder = Staged.scratch(Path.of(System.getProperty("java.io.tmpdir")))) {
            return Files.readString(SelfSignedCertificate.write(folder.path()).certificate());
        }
    }

    private static byte[] json(Object document) {
        return Json.writeCompact(document).getBytes(UTF_8);
    }

    static final List<Target> ALL = List.of(
            new Target(
                    "query",
                    () -> new Query(
                                    0,
                                    BitSet.valueOf(new byte[] {1}),
                                    LAYOUT.pir()
                                            .retrieve(0, new SecureRandom())
                                            .queries()
                                            .getFirst())
                            .toWire(LAYOUT),
                    malformed(bytes -> Query.fromWire(LAYOUT, bytes))),
            new Target(
                    "header",
                    () -> "ab".repeat(32).getBytes(UTF_8),
                    malformed(bytes -> MaskKey.fromHeader(text(bytes)))),
            new Target(
                    "key-query",
                    () -> new byte[8],
                    malformed(bytes -> Keys.TABLE.answer(Keys.SCHEME.readQuery(ByteBuffer.wrap(
                            patched(Keys.FETCH.queries().getFirst().bytes(), bytes)))))),
            new Target("key-reply", () -> new byte[8], bytes -> Keys.FETCH.decode(List.of(patched(Keys.REPLY, bytes)))),
            new Target(
                    "homomorphic-query",
                    () -> new byte[8],
                    malformed(bytes -> Rows.TABLE.answer(Query.fromWire(Rows.SLICE, patched(Rows.QUERY, bytes))
                            .share()))),
            new Target(
                    "homomorphic-reply",
                    () -> new byte[8],
                    bytes -> Rows.FETCH.decode(List.of(patched(Rows.REPLY, bytes)))),
            new Target(
                    "batch-header",
                    () -> ("4;" + "a".repeat(32)).getBytes(UTF_8),
                    malformed(bytes -> Batches.ofKeys(Batches.code(text(bytes), 300, Batches.MAX_KEYS)))),
            new Target(
                    "announcement",
                    () -> json(new Announcement(1, SECRET, certificate(), 8443, 1000, List.of(HOLDING))),
                    malformed(Announcement::parse)),
            new Target(
                    "assignment",
                    () -> json(new PeerAssignment(
                            1,
                            SECRET,
                            1,
                            KEY.verifyingKey().base64(),
                            HOLDING,
                            List.of(HOLDING.generation()),
                            "203.0.113.7",
                            PeerAssignment.Standing.LISTED)),
                    bytes -> new PeerDuty(Clock.system()).accept(PeerAssignment.parse(bytes, "x"))),
            new Target(
                    "peer-list",
                    () -> json(new PeerList(
                            1,
                            List.of(new PeerList.Peer(
                                    "2001:db8::1",
                                    8443,
                                    certificate(),
                                    "ticket",
                                    HOLDING.slices().getFirst())))),
                    bytes ->
                            PeerList.parse(bytes, "x").usableFrom("example.org").forEach(PeerList.Peer::uri)),
            new Target(
                    "ticket",
                    () -> ("Bearer " + Tickets.issue(SECRET, new byte[16], Instant.EPOCH)).getBytes(UTF_8),
                    bytes -> Tickets.admit(SECRET, text(bytes), Instant.EPOCH)),
            new Target(
                    "approved-peers",
                    () -> (SECRET + " # a friend\n").getBytes(UTF_8),
                    bytes -> ApprovedPeers.parse(text(bytes), "x")),
            new Target(
                    "evaluation",
                    () -> Arrays.copyOf(
                            new Voprf.Request(new byte[0], new SecureRandom()).blinded(), Voprf.ANSWER_BYTES),
                    bytes -> new Voprf.Request(bytes, new SecureRandom())
                            .finish(Voprf.Key.fresh(new SecureRandom()).publicHex(), bytes)),
            new Target(
                    "token",
                    () -> "{\"sub\":\"x\",\"aud\":\"a\",\"exp\":9,\"streams\":1,\"quota\":2}".getBytes(UTF_8),
                    FuzzTargets::token),
            new Target(
                    "token-file",
                    () -> Files.readAllBytes(STORED.resolve("tokens.json")),
                    bytes -> Tokens.parse(text(bytes))),
            new Target(
                    "manifest",
                    () -> Files.readAllBytes(STORED.resolve("library/public/manifest.json")),
                    bytes -> SignedManifest.verify(KEY.sign(bytes), bytes, KEY.verifyingKey(), "x")),
            new Target(
                    "manifest-2",
                    () -> Files.readAllBytes(STORED.resolveSibling("format-2/library/public/manifest.json")),
                    bytes -> SignedManifest.verify(KEY.sign(bytes), bytes, KEY.verifyingKey(), "x")),
            new Target(
                    "plan-2",
                    () -> Files.readAllBytes(STORED.resolveSibling("format-2/plan.json")),
                    bytes -> Plan.read(file("plan", bytes))),
            new Target(
                    "revocations",
                    () -> Files.readAllBytes(STORED.resolveSibling("format-2/revocations.json")),
                    bytes -> RevocationList.parse(bytes, "x")),
            new Target(
                    "recipe",
                    () -> Files.readAllBytes(STORED.resolveSibling("format-2/recipe.json")),
                    bytes -> Recipe.parse(bytes, "x")),
            new Target(
                    "client-config",
                    () -> Files.readAllBytes(STORED.resolve("client.json")),
                    bytes -> ClientConfig.parse(bytes, "x")),
            new Target(
                    "manifest-3",
                    () -> Files.readAllBytes(STORED.resolveSibling("format-3/library/public/manifest.json")),
                    bytes -> SignedManifest.verify(KEY.sign(bytes), bytes, KEY.verifyingKey(), "x")),
            new Target(
                    "machine-list",
                    () -> Json.write(MachineList.of(ClientConfig.read(STORED.resolve("client.json"))
                                    .domains()
                                    .getFirst()))
                            .getBytes(UTF_8),
                    bytes -> MachineList.parse(bytes, "x").validity()),
            new Target(
                    "subtitles",
                    () -> "1\n00:00:01,000 --> 00:00:02,000\n<i>a</i> &amp; b\n".getBytes(UTF_8),
                    bytes -> Stream.of("", "WEBVTT\n", "Dialogue: 0,0:00:01.00,0:00:02.00,,,,,,,")
                            .forEach(head -> Subtitles.parse(head + text(bytes)))),
            new Target(
                    "store-index",
                    () -> ("{\"format_version\":1,\"generations\":[\"" + "a".repeat(32) + "\"]}").getBytes(UTF_8),
                    bytes -> Index.parse(bytes, "x")),
            new Target(
                    "report",
                    () -> Json.write(new Receipt.Report(
                                    1,
                                    new Generation("a".repeat(32)),
                                    List.of(new Receipt("a", "b", "AA==", List.of("c"), "AA=="))))
                            .getBytes(UTF_8),
                    bytes -> {
                        Receipt.Report report = Json.read(bytes, "x", Receipt.Report.class, "report", 1);
                        report.receipts().forEach(receipt -> receipt.signedBy(KEY.verifyingKey(), report.generation()));
                    }),
            new Target("mp4", () -> Files.readAllBytes(STORED.resolve("fitted.mp4")), malformed(FuzzTargets::mp4)),
            new Target(
                    "film",
                    () -> Files.readAllBytes(STORED.resolveSibling("format-2/videos/languages.film")),
                    FuzzTargets::film),
            new Target(
                    "details",
                    () -> details("{\"format_version\":1,\"titles\":[],\"posters\":[]}".getBytes(UTF_8)),
                    malformed(Details::read)),
            new Target(
                    "details-index",
                    () -> json(Map.of(
                            "format_version",
                            1,
                            "titles",
                            List.of(new Details.Title("a.mkv", TitleName.read("A (1999)/A S01E02 B.mkv"))),
                            "posters",
                            List.of(Map.of("name", "p", "bytes", 2)))),
                    malformed(bytes -> Details.read(details(bytes)))),
            new Target(
                    "title-name",
                    () -> "Dark (2017)/Season 1/Dark.S01E02.Lies.1080p.mkv".getBytes(UTF_8),
                    bytes -> TitleName.read(text(bytes))),
            new Target(
                    "signing-key",
                    () -> Files.readAllBytes(STORED.resolve("library/secret/signing-key.json")),
                    bytes -> SigningKeys.read(file("key", bytes))),
            new Target(
                    "key-table",
                    () -> Files.readAllBytes(STORED.resolve("library/secret/content-keys.json")),
                    bytes -> {
                        Files.createDirectories(SCRATCH.resolve("secret"));
                        file("secret/content-keys.json", bytes);
                        new LibraryFolder(SCRATCH)
                                .readKeys(new LibraryFolder(STORED.resolve("library"))
                                        .readManifest()
                                        .manifest());
                    }),
            new Target(
                    "plan",
                    () -> Files.readAllBytes(STORED.resolve("plan.json")),
                    bytes -> Plan.read(file("plan", bytes))),
            new Target(
                    "yaml",
                    () -> Files.readAllBytes(Cli.ROOT.resolve("examples/clouds.yaml")),
                    bytes -> YamlFile.read(file("spec", bytes), warning -> {})),
            new Target("quantity", () -> "1,000.5 Mbit/s".getBytes(UTF_8), bytes -> {
                for (Consumer<String> parser : List.<Consumer<String>>of(
                        BitRate::parse, Bytes::parse, Durations::parse, Money::parsePerByte, Quantity::share)) {
                    malformed(text -> parser.accept(text(text))).parse(bytes);
                }
            }),
            new Target(
                    "catalog",
                    () -> "title;length\n\"Heat\";1h 38m\nUp;98,5\n".getBytes(UTF_8),
                    bytes -> CatalogReader.read(file("catalog", bytes), new Hints(null, null, null, null, null, null))),
            new Target(
                    "xml",
                    () -> "<MediaContainer><Video title='Heat' duration='1'><a>b</a></Video></MediaContainer>"
                            .getBytes(UTF_8),
                    bytes -> CatalogReader.read(file("catalog", bytes), Hints.NONE)),
            new Target(
                    "trace", () -> Files.readAllBytes(Cli.ROOT.resolve("examples/scenarios/arrivals.csv")), bytes -> {
                        file("trace.csv", bytes);
                        ScenarioReader.read(
                                file("scenario.yaml", "arrivals: {trace: trace.csv}".getBytes(UTF_8)),
                                Plan.read(STORED.resolve("plan.json")),
                                news -> {},
                                warning -> {});
                    }));

    private FuzzTargets() {}

    /** The first byte picks the target. */
    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        try {
            if (input.length > 0) {
                ALL.get(Math.floorMod(input[0], ALL.size())).parser().parse(Arrays.copyOfRange(input, 1, input.length));
            }
        } catch (BadInputException | VerificationException | Refusal refused) {
            // As it should.
        }
    }

    private static Parser malformed(Parser parser) {
        return bytes -> {
            try {
                parser.parse(bytes);
            } catch (IllegalArgumentException refused) {
                // As it should.
            }
        };
    }

    private static String text(byte[] bytes) {
        return new String(bytes, UTF_8);
    }

    private static Path file(String name, byte[] bytes) throws IOException {
        return Files.write(SCRATCH.resolve(name), bytes);
    }

    /** A sound message with the input laid over it, since its length alone is far beyond what a fuzzer would find. */
    private static byte[] patched(byte[] sound, byte[] input) {
        if (input.length < 3) {
            return input;
        }
        byte[] result = sound.clone();
        int at = (int) (((long) ByteBuffer.wrap(input).getChar() * result.length) >> Character.SIZE);
        System.arraycopy(input, 2, result, at, Math.min(input.length - 2, result.length - at));
        return result;
    }

    /** Signed, so that the claims are reached; and as it is. */
    private static void token(byte[] claims) {
        Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
        String signed =
                base64.encodeToString("{\"alg\":\"EdDSA\"}".getBytes(UTF_8)) + "." + base64.encodeToString(claims);
        Grant.of(
                claims.length % 4 == 0
                        ? text(claims)
                        : signed + "." + base64.encodeToString(KEY.sign(signed.getBytes(UTF_8))),
                List.of(KEY.verifyingKey()),
                "a",
                Instant.EPOCH,
                RevocationList.EMPTY);
    }

    private static void mp4(byte[] bytes) throws IOException {
        var in = new ByteArrayInputStream(bytes);
        var movie = new Movie(Box.readThrough(in, "moov").orElse(bytes));
        movie.clearHead(movie.trackIds());
        new Fragment(movie, Box.readThrough(in, "mdat").orElse(bytes))
                .clear(movie.trackIds(), new byte[Movie.KEY_BYTES]);
    }

    /** A file of details with this index, and a few bytes of posters. */
    private static byte[] details(byte[] index) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(index);
        }
        return ByteBuffer.allocate(packed.size() + 8)
                .putInt(packed.size())
                .put(packed.toByteArray())
                .array();
    }

    /** All that the player makes of a title. It reports a fault, and throws nothing. */
    private static void film(byte[] bytes) {
        var film = new Film(
                bytes.length,
                () -> bytes.length,
                (position, length) -> Arrays.copyOfRange(bytes, (int) position, (int) position + length));
        film.extend().movie().ifPresent(movie -> {
            var hls = new Hls(film, movie);
            hls.multivariantPlaylist(track -> "x", TrackSelection.of(movie, null, null), 1);
            for (Movie.Track track : movie.tracks()) {
                hls.initialization(track);
                hls.mediaPlaylist(track, 0, 3);
                hls.segment(track, 0);
                hls.segment(track, 1);
            }
        });
    }
}
