package popcorn.planner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.base.io.Json;
import popcorn.core.crypto.Sha256;
import popcorn.plan.Plan;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.spec.SpecReader;

/** The examples' plans against stored ones, so that a change that moves a cost shows in review. */
class BaselineTest {
    private static final Path STORED = Path.of(System.getProperty("popcorn.root"), "planner/src/test/baselines");

    /** Lists with an entry for each slice, machine or title, which are stored as digests. */
    private static final Set<String> LONG_LISTS = Set.of("placement", "standby", "machines", "file_servers", "entries");

    /** Processors may differ in the last bit of a logarithm. */
    private static final MathContext PRECISION = new MathContext(9);

    @TempDir
    Path folder;

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            anywhere       | anywhere | OPTIMAL |
            anywhere-three-nines | anywhere | OPTIMAL | workload.availability=99.9%
            anywhere-metered | anywhere | OPTIMAL | metered=true
            one-domain     | one-domain | OPTIMAL |
            one-domain-peers | one-domain | OPTIMAL | domains.only.peers=200; domains.only.replication=2
            archive        | archive | OPTIMAL |
            archive-one-domain | archive | OPTIMAL | domains=[{name: only, provider: any}]
            clouds         | clouds  | OPTIMAL |
            clouds-relay   | clouds  | OPTIMAL | delivery=relay; interconnect_price=0.004 USD/GB; library.duration=20 min
            clouds-spare   | clouds  | OPTIMAL | domains.*.spare_machines=1; library.duration=20 min
            paper          | paper   | OPTIMAL |
            paper-method   | paper   | PAPER   |
            paper-method-1 | paper   | PAPER   | workload.concurrent_viewers=1; workload.stall_probability=1%
            paper-method-k | paper   | PAPER   | workload.concurrent_viewers=1000
            local          | local   | OPTIMAL |
            updates        | updates | OPTIMAL |
            updates-keyed  | updates | OPTIMAL | library.public=false
            videos         | videos  | OPTIMAL | library.media=; library.catalog=[{title: a, duration: 3 s}, {title: b, duration: 4 s}]
            """)
    void aPlanIsAsStored(String name, String example, PlanningMethod method, String overrides) throws IOException {
        for (String files : List.of("films", "packages")) {
            Files.createDirectory(folder.resolve(files));
            for (int i = 0; i < 40; i++) {
                Files.write(folder.resolve(files).resolve("file-" + i), new byte[(int) Math.pow(1.4, i)]);
            }
        }
        Files.copy(Fixtures.example("paper-machines.yaml"), folder.resolve("paper-machines.yaml"));
        Plan plan = Planner.plan(
                SpecReader.read(
                        Files.copy(Fixtures.example(example + ".yaml"), folder.resolve("spec.yaml")),
                        overrides == null ? List.of() : List.of(overrides.split("; "))),
                method);
        String text = Json.write(condensed(new ObjectMapper().readTree(Json.write(plan))))
                .replace(folder.toRealPath().toString(), ".");

        Path stored = STORED.resolve(name + ".json");
        if (Boolean.getBoolean("popcorn.baselines.renew")) {
            Files.writeString(stored, text);
        }
        assertThat(stored).as("if the change is meant, run 'make baselines'").hasContent(text);
    }

    private static JsonNode condensed(JsonNode node) {
        if (node instanceof ArrayNode list) {
            return list.arrayNode()
                    .addAll(list.valueStream().map(BaselineTest::condensed).toList());
        }
        if (node instanceof ObjectNode object) {
            object.properties().forEach(entry -> {
                JsonNode value = condensed(entry.getValue());
                entry.setValue(
                        LONG_LISTS.contains(entry.getKey()) && value.size() > 3
                                ? object.textNode("%d, with SHA-256 %s"
                                        .formatted(
                                                value.size(),
                                                Sha256.hex(value.toString().getBytes(UTF_8))))
                                : value);
            });
        }
        return node.isDouble()
                ? DoubleNode.valueOf(node.decimalValue().round(PRECISION).doubleValue())
                : node;
    }
}
