package popcorn.system.serving;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.core.protocol.Query;
import popcorn.pir.voprf.Voprf;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** What servers see of downloads over HTTP, with SEAL. Order and timing are tested in the simulated cluster. Title 0 is empty, and title 2 fills its object. */
@Timeout(300)
class PrivacyTest {
    @TempDir
    static Path folder;

    private static Workbench bench;
    private static LibraryFolder library;
    private static Manifest manifest;
    private static Wiretap tap;
    private static List<String> usual;

    @BeforeAll
    static void serve() throws IOException {
        bench = new Workbench(
                folder,
                IntStream.range(0, 300).map(i -> i == 2 ? 250_000 : 100 * i).toArray());
        library = bench.pack("workload.concurrent_viewers=5");
        manifest = library.readManifest().manifest();
        tap = new Wiretap(library);
        get(2).succeeded();
        usual = Wiretap.shapes(tap.drain());
    }

    @AfterAll
    static void stop() throws IOException {
        tap.close();
    }

    @BeforeEach
    void beHonest() throws IOException {
        tap.tamper = exchange -> exchange;
        tap.drain();
        Files.deleteIfExists(folder.resolve("copy"));
    }

    private static CommandResult get(int film, Object... options) {
        Object[] command = {"get", "film-" + film, "--config", tap.config, "-o", folder.resolve("copy")};
        return Cli.popcorn(ArrayUtils.addAll(command, options));
    }

    private static List<Query> queries(List<Wiretap.Exchange> exchanges, String server) {
        return exchanges.stream()
                .filter(exchange -> exchange.server().equals(server) && exchange.is("PUT", "/query"))
                .map(exchange ->
                        Query.fromWire(manifest.collections().getFirst().layout(), exchange.request()))
                .toList();
    }

    @Test
    void theShortestAndTheLongestTitleLookAlikeToEveryServer() {
        assertThat(get(0).succeeded().err()).doesNotContain("film-0");
        assertThat(Wiretap.shapes(tap.drain())).isEqualTo(usual);
    }

    @Test
    void atThePlansPaceEvenAnEmptyTitleIsAskedForNoSoonerThanItWouldPlay() {
        long start = System.nanoTime();
        get(0, "--pace", 1).succeeded();
        List<Wiretap.Exchange> seen = tap.drain();
        for (int slice = 0; slice < manifest.collections().getFirst().layout().slices(); slice++) {
            int wanted = slice;
            double due = manifest.collections().getFirst().timetable().requestedAt(slice);
            assertThat(seen.stream().filter(exchange -> exchange.asksFor(wanted) && exchange.status() == 200))
                    .hasSize(2)
                    .allMatch(exchange -> (exchange.nanos() - start) / 1e9 >= due);
        }
    }

    @Test
    void eachDomainGetsItsOwnSecretAndAFreshShare() {
        get(7).succeeded();
        get(7).succeeded();
        List<Wiretap.Exchange> seen = tap.drain();
        List<BitSet> shares = Stream.of("a-1", "b-1")
                .flatMap(server -> queries(seen, server).stream())
                .map(query -> BitSet.valueOf(query.share().bytes()))
                .toList();
        assertThat(shares)
                .hasSize(4)
                .doesNotHaveDuplicates()
                .allMatch(share -> share.cardinality() > 80 && share.cardinality() < 220);
        shares.get(0).xor(shares.get(2));
        assertThat(shares.get(0).stream()
                        .mapToObj(row -> manifest.titles().get(row).name()))
                .containsExactly("film-7");
        assertThat(seen.stream()
                        .filter(exchange -> exchange.is("PUT", "/lease"))
                        .map(Wiretap.Exchange::secret))
                .hasSize(4)
                .doesNotHaveDuplicates();
        assertThat(seen.stream()
                        .filter(exchange -> exchange.is("POST", "/keys"))
                        .map(exchange -> Arrays.hashCode(exchange.request())))
                .hasSize(2)
                .doesNotHaveDuplicates();
    }

    /** The simulated cluster spoils everything else, but has no SEAL. */
    @Test
    void aSpoiledKeyReplyIsCaughtAndChangesNothingOnTheWire() {
        tap.tamper = exchange -> {
            if (exchange.is("POST", "/keys")) {
                // A key is 16 coefficients of 18 bits, and this is the second.
                exchange.response()[Voprf.ANSWER_BYTES + 36 + 1] ^= 1;
            }
            return exchange;
        };
        CommandResult outcome = get(1);
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains("failed verification");
        assertThat(Wiretap.shapes(tap.drain())).isEqualTo(usual);
        assertThat(folder.toFile().list()).noneMatch(name -> name.equals("copy") || name.endsWith(".part"));
    }

    @Test
    void aTitleInAClassOfItsOwnIsShownAsSuchAndCanBeRefusedBeforeAnythingIsSent(@TempDir Path own) throws IOException {
        var marking = new Workbench(own, 10, 20, 30);
        var plan = (ObjectNode) new ObjectMapper().readTree(marking.plan().toFile());
        plan.withObject("/library/entries/1").put("parts", 2);
        Cli.popcorn("pack", Files.writeString(own.resolve("plan.json"), plan.toString()), "-o", own.resolve("library"))
                .succeeded();
        try (var servers = new Wiretap(new LibraryFolder(own.resolve("library")))) {
            Object[] get = {"get", "film-1", "--config", servers.config, "-o", own.resolve("copy"), "--min-anonymity=2"
            };
            assertThat(Cli.popcorn("list", "--config", servers.config, "--format", "json")
                            .json()
                            .findValuesAsText("anonymity"))
                    .containsExactly("2", "1", "2");
            CommandResult refused = Cli.popcorn(get);
            assertThat(refused.status()).isEqualTo(1);
            assertThat(refused.err()).contains("hides among 1 title, and the minimum is 2");
            assertThat(servers.drain()).allMatch(Wiretap.Exchange::lists);
            assertThat(Cli.popcorn(Arrays.copyOf(get, 6)).err()).contains("the minimum is 10", "add --min-anonymity 1");
            assertThat(servers.drain()).allMatch(Wiretap.Exchange::lists);
            get[6] = "--min-anonymity=1";
            assertThat(Cli.popcorn(get).succeeded().err()).contains("warning: This title is alone in its class");
        }
    }

    @Test
    void aMistypedTitleSendsNoQuery() {
        CommandResult outcome = Cli.popcorn("get", "flim-299", "--config", tap.config, "-o", folder.resolve("copy"));
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains("Did you mean 'film-299'?");
        assertThat(tap.drain()).allMatch(Wiretap.Exchange::lists);
    }

    @Test
    void thePublicFolderHoldsNoKeysAndPaddingIsSealed() throws IOException {
        byte[] last = Files.readAllBytes(Workbench.slice(
                library, manifest.collections().getFirst().layout().slices() - 1));
        int data = manifest.volumes().getFirst().format().dataBytes(0) / 2;
        assertThat(IntStream.range(0, data).filter(i -> last[i] == 0).count())
                .isCloseTo(data / 256, withinPercentage(10));
        assertThat(library.root().resolve("public").toFile().list())
                .containsExactlyInAnyOrder("manifest.json", "manifest.sig", "manifest.pub", "volumes");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(library.contentKeys())))
                .isEqualTo("rw-------");
    }
}
