package popcorn.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.base.BadInputException;
import popcorn.base.io.Json;

/** A plan as the first release stored it, and as people edit one. */
class PlanTest {
    static final Path STORED = Path.of(System.getProperty("popcorn.root"), "lib/plan/src/test/resources/plan.json");

    @TempDir
    Path folder;

    /** The stored plan in today's format, with the value at a JSON pointer replaced. */
    private Path edited(String pointer, String json) throws IOException {
        var mapper = new ObjectMapper();
        JsonNode tree = mapper.readTree(Json.write(Plan.read(STORED)));
        JsonPointer place = JsonPointer.compile(pointer);
        ((ObjectNode) tree.at(place.head())).set(place.last().getMatchingProperty(), mapper.readTree(json));
        return Files.writeString(folder.resolve("plan.json"), tree.toString());
    }

    @Test
    void theFirstFormatOpensAsOneCollectionAndIsWrittenAsTodays() throws IOException {
        Plan plan = Plan.read(STORED);

        assertThat(plan.formatVersion()).isEqualTo(Plan.FORMAT_VERSION);
        assertThat(plan.library().extent()).isEqualTo(new Extent(4000, 240, 1_000_000, 120, 4e6));
        assertThat(plan.library().collections())
                .singleElement()
                .extracting(PlannedCollection::volumes)
                .isEqualTo(List.of(4000));
        assertThat(plan.library().arrivalsPerSecond(0, 600)).isCloseTo(2.5, within(1e-9));
        assertThat(plan.machineCount()).isEqualTo(21);
        assertThat(Plan.read(Files.writeString(folder.resolve("again.json"), Json.write(plan))))
                .isEqualTo(plan);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "/lanes|0|lanes must be from 1",
                "/library/objects|20000|do not match library.collections",
                "/library/titles|4001|library.titles must be",
                "/library/collections/0/objects|2147483647|objects",
                "/workload/concurrent_viewers|0|concurrent_viewers must be positive",
                "/workload/stall_probability|1|between 0 and 1",
                "/segments/0/seconds|600|do not match its slices",
                "/scheme/collusion_tolerance|2|collusion_tolerance must be",
                "/domains/1/name|\"a\"|'a' is used twice",
                "/domains/0/machines/0/id|\"a 1; reboot\"|may hold only",
                "/domains/0/machines/0/type|\"nonesuch\"|not in machine_types",
                "/domains/0/placement|[]|one entry for each slice",
                "/domains/0/machine_types/0/xor/1/batch|1|xor in order of batch",
                "/keyserver/machines/0/host|\"c-1\"|each needs its own"
            })
    void partsThatDisagreeAreNamed(String pointer, String json, String message) throws IOException {
        Path file = edited(pointer, json);
        assertThatThrownBy(() -> Plan.read(file))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(file.toString(), message, "Make the plan again");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "/workload/concurrent_viewers|6000|",
                "/scheme/relay|true|",
                "/workload/playback_buffer_seconds|2|",
                "/library/titles|3999|the plan has fewer",
                "/library/public_content|true|another kind of library",
                "/library/languages|[\"fr\"]|the languages differ"
            })
    void slicesServeAnotherPlanUnlessTheirContentWouldDiffer(String pointer, String json, String obstacle)
            throws IOException {
        List<String> obstacles = PackedContent.of(Plan.read(STORED)).obstaclesTo(Plan.read(edited(pointer, json)));
        assertThat(obstacles).hasSize(obstacle == null ? 0 : 1).allMatch(each -> each.contains(obstacle));
    }
}
