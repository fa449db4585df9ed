package popcorn.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.plan.Plan;
import popcorn.planner.Planner;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.scenario.ScenarioReader;
import popcorn.planner.spec.SpecReader;
import popcorn.sim.Scenario;

/** Scenarios and plans as people write and edit them, on the simulator's own stored plan. */
class SimulateCommandTest {
    private static final double RATE = 600 / 240.0;

    @TempDir
    Path folder;

    private CommandResult simulate(Consumer<ObjectNode> edit, Object... options) throws IOException {
        var plan = (ObjectNode) new ObjectMapper()
                .readTree(Cli.ROOT
                        .resolve("lib/plan/src/test/resources/plan.json")
                        .toFile());
        edit.accept(plan);
        Path file = Files.writeString(folder.resolve("plan.json"), plan.toString());
        return Cli.planner(
                Stream.concat(Stream.of("simulate", file, "--seeds", 1, "--format", "json"), Stream.of(options))
                        .toArray());
    }

    private CommandResult scenario(String yaml) throws IOException {
        return simulate(plan -> {}, "--scenario", Files.writeString(folder.resolve("scenario.yaml"), yaml));
    }

    private static void set(JsonNode plan, String pointer, String key, double value) {
        ((ObjectNode) plan.at(pointer)).put(key, value);
    }

    @Test
    void capacityLiesALittleAboveThePlannedLoad() throws IOException {
        JsonNode study = simulate(plan -> {}, "--find-capacity").succeeded().json();
        assertThat(study.get("capacity_viewers").asInt()).isBetween(600, 900);
        assertThat(study.fieldNames())
                .toIterable()
                .contains("smooth", "viewers", "stalled_viewers", "refused_viewers", "startup_seconds");
        assertThat(simulate(plan -> {}, "--viewers", "1,800").status()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "faults: [{machine: a-2, disk_speed: 50%}]|disk",
                "faults: [{machine: b-9, at: 1 min, cpu_speed: 20%}]|cpu",
                "faults: [{machine: a-7, at: 5 min, dies: true}]|machine",
                "links: [{share: 10%, rate: 6 Mbps}]|link",
                "scheme: cohort|disk"
            })
    void eachKeyOfAScenarioHasItsEffect(String yaml, String resource) throws IOException {
        CommandResult outcome = scenario("arrivals: {duration: 10 min}\n" + yaml);
        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.json().at("/causes/0/resource").asText()).isEqualTo(resource);
    }

    @Test
    void aReportNamesWhatWasSimulatedAndShowsItsFaults() throws IOException {
        Path scenario = Files.writeString(folder.resolve("bad <day>.yaml"), """
                arrivals: {duration: 10 min}
                faults: [{machine: a-7, at: 5 min, dies: true}, {machine: b-2, at: 1 min, disk_speed: 50%}]
                """);
        Path page = folder.resolve("page.html");
        String table = Cli.planner(
                        "simulate",
                        Cli.ROOT.resolve("lib/plan/src/test/resources/plan.json"),
                        "--seeds",
                        1,
                        "--scenario",
                        scenario,
                        "--report",
                        page)
                .out();

        assertThat(table)
                .contains("The plan is plan.json, under the scenario bad <day>.yaml.")
                .containsPattern("a-7 +dead from 5 min")
                .containsPattern("b-2 +disk at 50% from 60 s");
        assertThat(Files.readString(page).replace("&quot;", "'"))
                .contains("bad &lt;day&gt;.yaml", "{'position':5.0,'label':'a-7 dead'}", "'style':'signed'");
    }

    @Test
    void aCurveAndABurstBringTheViewersThatTheyDescribe() throws IOException {
        assertThat(scenario("arrivals: {curve: [{at: 0, load: 0%}, {at: 2 h, load: 100%}]}")
                        .json()
                        .get("viewers")
                        .asDouble())
                .isCloseTo(RATE * 3600, withinPercentage(3));
        JsonNode premiere =
                scenario("arrivals: {burst: {viewers: 5000, over: 1 min}}").json();
        assertThat(premiere.at("/causes/0/resource").asText()).isEqualTo("admission");
        assertThat(premiere.get("refused_viewers").asDouble()).isBetween(4500.0, 5200.0);
    }

    @Test
    void aTraceIsReplayedAndSaysHowItWasRead() throws IOException {
        Files.writeString(folder.resolve("trace.csv"), "1772395230000\n1772395200000\n1772395212500\n");
        CommandResult outcome = scenario("arrivals: {trace: trace.csv}");
        assertThat(outcome.err()).contains("trace.csv: 3 arrivals over 30 s, read as milliseconds since 1970.");
        assertThat(outcome.json().get("viewers").asDouble()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "faults: [{machine: c-1, dies: true}]|scenario.yaml:2: faults[0].machine: 'c-1' is not known",
                "arrivals: {rate: -2/s}|scenario.yaml:2: arrivals.rate: '-2/s' is not a positive rate",
                "arrivals: {trace: bad.csv}|bad.csv:3: '01/02/2026 20:00' is not a time",
                "links: [{share: 60%}, {share: 60%}]|scenario.yaml:2: links: the shares add up"
            })
    void aBadScenarioIsNamedWithItsLine(String yaml, String message) throws IOException {
        Files.writeString(folder.resolve("bad.csv"), "time\n2026-01-02 20:00\n01/02/2026 20:00\n");
        CommandResult outcome = scenario("# A mistake follows.\n" + yaml);
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains(message).hasLineCount(1);
    }

    @Test
    void aPlanEditedIntoInconsistencyIsNeverCalledSmooth() throws IOException {
        List<Consumer<ObjectNode>> edits = List.of(
                plan -> ((ArrayNode) plan.get("segments")).remove(2),
                plan -> set(plan, "/segments/0", "seconds", 600),
                plan -> set(plan, "/segments/0", "cycle_seconds", 0),
                plan -> set(plan, "/library", "object_seconds", 60),
                plan -> set(plan, "/workload", "concurrent_viewers", 0),
                plan -> ((ObjectNode) plan.get("library")).put("objects", 20_000),
                plan -> ((ObjectNode) plan.at("/domains/0/machines/0")).put("type", "nonesuch"),
                plan -> ((ArrayNode) plan.at("/domains/0/placement")).remove(0),
                plan -> ((ArrayNode) plan.at("/domains/0/placement/9")).removeAll(),
                plan -> ((ArrayNode) plan.at("/domains/0/placement/9")).set(0, "b-1"),
                plan -> ((ArrayNode) plan.at("/keyserver/machines")).removeAll(),
                plan -> ((ArrayNode) plan.get("domains")).remove(1),
                plan -> plan.put("lanes", 2),
                plan -> plan.remove("workload"));
        for (Consumer<ObjectNode> edit : edits) {
            CommandResult outcome = simulate(edit);
            assertThat(outcome.status()).as("edit %d", edits.indexOf(edit)).isIn(1, 2);
            assertThat(outcome.err()).doesNotContain("Exception");
        }
    }

    @Test
    void theShippedScenariosRead() throws IOException {
        Plan plan = Planner.plan(SpecReader.read(Cli.example("clouds.yaml"), List.of()), PlanningMethod.OPTIMAL);
        try (Stream<Path> files = Files.list(Cli.example("scenarios"))) {
            assertThat(files.filter(file -> file.toString().endsWith(".yaml"))
                            .map(file -> ScenarioReader.read(file, plan, news -> {}, warning -> {})
                                    .scenario()))
                    .hasSize(7)
                    .doesNotContain(Scenario.STEADY);
        }
    }
}
