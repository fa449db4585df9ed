package popcorn.system.serving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.base.units.Bytes;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.client.Delivery;
import popcorn.core.config.Tokens;
import popcorn.core.layout.StripeFormat;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.Volume;
import popcorn.core.peers.PeerList;
import popcorn.core.protocol.Routes;
import popcorn.system.rig.Fleet;
import popcorn.system.rig.Workbench;

/** An origin and eight peers as real processes, under TLS and tokens, at a replication of 2. */
@Timeout(500)
@Tag("viewer")
class PeerTest {
    private static final String[] SPEC = {
        "domains=[{name: only, provider: local, peers: 8, replication: 2}]",
        "library.chunk=20 kB",
        "library.bitrate=320 kbps",
        "workload.concurrent_viewers=2",
        "workload.startup_delay=12 s"
    };
    private static final String ORIGIN = "only-1";
    private static final int PEERS = 8;
    private static final int SLICES = 4;

    @TempDir
    Path folder;

    private Workbench bench;
    private Fleet fleet;
    private final List<Process> peers = new ArrayList<>();
    private final List<List<String>> introductions = new ArrayList<>();
    private int viewers;

    @AfterEach
    void stop() {
        peers.forEach(Process::destroyForcibly);
        fleet.close();
    }

    private Path folderOf(int peer) {
        return folder.resolve("peer-" + peer);
    }

    private void startPeers(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            peers.add(bench.program(
                            Workbench.POPCORN,
                            "peer",
                            "--origin",
                            fleet.address(ORIGIN),
                            "--config",
                            fleet.config,
                            "--folder",
                            folderOf(peers.size()),
                            "--stop-with-stdin")
                    .redirectError(folder.resolve("peer-%d.log".formatted(peers.size()))
                            .toFile())
                    .start());
        }
        while (introductions.size() < peers.size()) {
            introductions.add(peers.get(introductions.size())
                    .inputReader(UTF_8)
                    .lines()
                    .limit(2)
                    .toList());
            assertThat(introductions.getLast())
                    .as(log(introductions.size() - 1))
                    .hasSize(2);
        }
    }

    private String log(int peer) throws IOException {
        return Files.readString(folder.resolve("peer-%d.log".formatted(peer)));
    }

    private long count(String standing, int slices) throws Exception {
        return new ObjectMapper()
                .readTree(fleet.admin(ORIGIN, "/peers"))
                .get("peers")
                .valueStream()
                .filter(peer -> peer.get("standing").asText().equals(standing)
                        && peer.get("slices").asInt() == slices)
                .count();
    }

    /** How many peers a viewer is told of, for each slice. */
    private List<Long> holders(Tokens tokens) throws Exception {
        byte[] answer = fleet.send(
                        ORIGIN,
                        "GET",
                        Routes.under(fleet.manifest.generation(), Routes.PEERS),
                        new byte[0],
                        "Authorization",
                        "Bearer " + tokens.tokens().get("only"))
                .body();
        List<PeerList.Peer> listed = PeerList.parse(answer, ORIGIN).peers();
        return IntStream.range(0, SLICES)
                .mapToObj(slice -> listed.stream()
                        .filter(peer -> peer.slices().bits().get(slice))
                        .count())
                .toList();
    }

    private double readByOrigin() throws InterruptedException {
        return fleet.metric(ORIGIN, "popcorn_disk_read_bytes_total");
    }

    private Delivery watch(int film) throws Exception {
        return fleet.admit(viewers++, film).finish();
    }

    /** Changes every row of all that a peer holds, and mends the checksums. */
    private void spoil(int peer, Manifest manifest) throws IOException {
        var library = new LibraryFolder(
                folderOf(peer).resolve("generations/" + manifest.generation().id()));
        for (Volume.File file : manifest.files()) {
            Path path = library.path(file);
            if (Files.exists(path)) {
                StripeFormat format = file.format();
                ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.LITTLE_ENDIAN);
                IntStream.range(0, format.layout().rows())
                        .forEach(row -> bytes.putLong((int) format.offset(0, row), 0));
                format.stamp(bytes, file.number(), 0);
                Files.write(path, bytes.array());
            }
        }
    }

    private void publish(LibraryFolder library) throws IOException {
        Path generations = Files.createDirectories(folder.resolve("generations"));
        Files.createSymbolicLink(generations.resolve(library.root().getFileName()), library.root());
    }

    @Test
    void fetchesStayRightWhilePeersJoinLieLagAndDie() throws Exception {
        bench = new Workbench(folder, 80_000, 79_000, 60_000, 5, 41_000, 80_000);
        LibraryFolder first = bench.pack(SPEC);
        publish(first);
        Path approved = Files.writeString(folder.resolve("approved.txt"), "# Nobody yet\r\n");
        fleet = new Fleet(
                        bench,
                        first,
                        id -> id.equals(ORIGIN)
                                ? List.of(
                                        folder.resolve("generations"), "--approved-peers", approved, "--peer-check=1 h")
                                : List.of(folder.resolve("generations")))
                .start();
        assertThat(fleet.manifest.collections().getFirst().layout().slices()).isEqualTo(SLICES);

        // Nobody is given anything without approval, and a fetch is right while they join.
        startPeers(PEERS);
        assertThat(count("unchecked", 0) + count("listed", 0)).isZero();
        assertThat(log(0)).contains("must approve the fingerprint");
        Files.write(
                approved,
                introductions.stream()
                        .map(lines -> lines.getLast().replace("fingerprint ", ""))
                        .toList());
        Workbench.until(() -> count("listed", 1) > 0);
        watch(0);
        // A peer is listed with the slice that it was tried on, and only then moves to one that is lacking.
        Tokens onlooker = Tokens.parse(fleet.tokenFile("onlooker"));
        Workbench.until(() -> holders(onlooker).equals(Collections.nCopies(SLICES, 2L)));
        assertThat(count("listed", 1)).isEqualTo(PEERS);

        // With every slice on two peers the origin reads nothing, and a liar is named.
        spoil(0, fleet.manifest);
        double read = readByOrigin();
        Path tokens = Files.writeString(folder.resolve("tokens.json"), fleet.tokenFile("watcher"));
        CommandResult got = Cli.popcorn(
                "get", "film-1", "--config", fleet.config, "--token-file", tokens, "-o", folder.resolve("copy"));
        assertThat(got.succeeded().err())
                .containsOnlyOnce("the peer at")
                .contains(URI.create(introductions.getFirst().getFirst()).getAuthority());
        assertThat(folder.resolve("copy")).hasSameBinaryContentAs(bench.film(1));
        assertThat(readByOrigin()).isEqualTo(read);

        // An origin that restarts has its peers back without sending them anything, and its check finds the liar.
        fleet.kill(ORIGIN);
        fleet.start(ORIGIN);
        Workbench.until(() -> count("listed", 1) == PEERS - 1 && count("barred", 0) == 1);

        // One cannot take the next generation. The others fetch only its new volume.
        bench.write(6, 70_000, 6);
        LibraryFolder second = bench.update(
                first,
                "second",
                Stream.of(SPEC).map(setting -> "--set=" + setting).toArray());
        Manifest next = second.readManifest().manifest();
        Files.writeString(folderOf(1).resolve("generations/" + next.generation().id()), "in the way");
        publish(second);
        Workbench.until(() -> fleet.admin("keyserver-1", "/ready")
                        .contains(next.generation().id())
                && fleet.admin(ORIGIN, "/ready").contains(next.generation().id())
                && count("listed", 1) == PEERS - 2);
        List<Bytes> fetched = Pattern.compile("; (.+) fetched since")
                .matcher(log(2))
                .results()
                .map(total -> Bytes.parse(total.group(1)))
                .toList();
        assertThat(log(2)).contains("of generation " + next.generation().id());
        assertThat(fetched.getLast().count() - fetched.get(fetched.size() - 2).count())
                .isPositive()
                .isLessThan(next.volumes().getFirst().chunkFiles().getFirst().bytes() / 2);
        assertThat(watch(6).lyingPeers()).isEmpty();

        // Half are killed in mid-film, and then the rest.
        Fleet.Viewer viewer = fleet.admit(viewers++, 5);
        peers.subList(0, PEERS / 2).forEach(Process::destroyForcibly);
        viewer.finish();
        for (Process peer : peers) {
            peer.destroyForcibly().waitFor();
        }
        read = readByOrigin();
        assertThat(watch(2).bytesReceived())
                .isEqualTo(next.collections().getFirst().shape().objectReplyBytes());
        assertThat(readByOrigin()).isGreaterThan(read);
        assertThat(IntStream.range(0, PEERS))
                .allSatisfy(peer -> assertThat(log(peer)).doesNotContain("viewer-", "watcher"));
    }
}
