package popcorn.cli.local;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import popcorn.server.http.BoundedClient;

/** Asks a server's admin port, on loopback. */
record AdminClient(URI address) {
    private static final Duration LIMIT = Duration.ofSeconds(10);
    private static final int MAX_BYTES = 64 << 20;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** What /ready says, and where the rest can be asked. */
    record Readiness(boolean ready, List<String> problems, List<String> generations, URI admin) {}

    BoundedClient.Answer get(String path) throws IOException {
        try (var server = new BoundedClient(address, null, LIMIT)) {
            return server.send("GET", path, Map.of(), new byte[0], MAX_BYTES);
        }
    }

    Readiness readiness() {
        return ask().orElseGet(() -> new Readiness(false, List.of("it is not running"), List.of(), address));
    }

    /** Nothing if it does not answer in time. */
    Optional<Readiness> ask() {
        try {
            JsonNode said = JSON.readTree(get("/ready").body());
            return Optional.of(new Readiness(
                    said.path("ready").asBoolean(),
                    texts(said.path("problems")),
                    texts(said.path("generations")),
                    address));
        } catch (IOException silent) {
            return Optional.empty();
        }
    }

    private static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).toList();
    }
}
