package popcorn.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import popcorn.core.crypto.SigningKeys;
import popcorn.core.crypto.VerifyingKey;

class ServiceStateTest {
    private final VerifyingKey distributor = SigningKeys.fresh().main().verifyingKey();
    private final List<String> warnings = new ArrayList<>();

    @TempDir
    Path folder;

    private ServiceState state(String name) throws IOException {
        return new ServiceState(folder.resolve(name), distributor, warnings::add);
    }

    private static List<Integer> ports(ServiceState state) {
        return IntStream.range(0, 300).mapToObj(i -> state.port("a-" + i)).toList();
    }

    @Test
    void servicesThatStartTogetherShareNoPortThoughNoServerListensYet() throws IOException {
        try (var first = state("first");
                var second = state("second")) {
            assertThat(ports(first)).doesNotHaveDuplicates().doesNotContainAnyElementsOf(ports(second));
        }
    }

    @Test
    void aPortIsKeptFromRunToRunUntilAnotherProgramTakesIt() throws IOException {
        int port;
        try (var state = state("service")) {
            port = state.port("a-1");
        }
        try (var state = state("service");
                var server = new ServerSocket(state.port("a-1"), 1, InetAddress.getLoopbackAddress())) {
            assertThat(server.getLocalPort()).isEqualTo(port).isEqualTo(state.port("a-1"));
            assertThat(warnings).isEmpty();
        }
        try (var other = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
                var state = state("service")) {
            assertThat(state.port("a-1")).isNotEqualTo(other.getLocalPort());
            assertThat(warnings).singleElement().asString().contains("another program has port " + port);
        }
    }

    @Test
    void aCopyOfAServiceMovesOffThePortOfAServerThatIsDown() throws IOException {
        try (var original = state("original")) {
            int port = original.port("a-1");
            Files.copy(
                    folder.resolve("original/state.json"),
                    Files.createDirectory(folder.resolve("copy")).resolve("state.json"));
            try (var copy = state("copy")) {
                assertThat(copy.port("a-1")).isNotEqualTo(port);
            }
        }
    }
}
