package popcorn.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import popcorn.base.units.Money;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.cli.PlannerCommand;
import popcorn.cli.terminal.Commands;
import popcorn.plan.Plan;

/** One run of {@code planner plan} on a service in two regions: its stages, its estimate, and its files. */
class PlanningRunTest {
    private static final List<String> REGIONS = List.of("europe", "north-america");

    @TempDir
    Path folder;

    private Path spec;

    @BeforeEach
    void writeSpec() throws IOException {
        writeCatalog(200);
        spec = Files.writeString(folder.resolve("spec.yaml"), """
                library: {catalog: films.csv, bitrate: 4 Mbps}
                workload: {concurrent_viewers: 600, startup_delay: 10 s}
                domains: [{name: a, provider: aws}, {name: b, provider: gcp}]
                providers: [aws, gcp]
                regions: [{name: europe, share: 70%}, {name: north-america, share: 30%}]
                """);
    }

    private void writeCatalog(int titles) throws IOException {
        Files.writeString(
                folder.resolve("films.csv"),
                IntStream.range(0, titles)
                        .mapToObj("Film %d,20 min\n"::formatted)
                        .collect(Collectors.joining("", "title,duration\n", "")));
    }

    private CommandResult plan(Object... more) {
        return Cli.planner(
                Stream.concat(Stream.of("plan", spec), Stream.of(more)).toArray());
    }

    @Test
    void anEstimateSaysThatItIsOneAndIsNearThePlan() throws IOException {
        CommandResult quick = plan("--quick", "--format", "json").succeeded();
        CommandResult full = plan("--format", "json").succeeded();

        assertThat(quick.err()).contains("This is an estimate").doesNotContain("Simulating", "levers");
        assertThat(quick.json().get("simulation").isNull()).isTrue();
        assertThat(full.err())
                .containsSubsequence("Shaping the library", "Sizing fleets", "Simulating", "Trying levers")
                .doesNotContain("This is an estimate");
        assertThat(quick.json().at("/cost/usd_per_month").asDouble())
                .isCloseTo(full.json().at("/cost/usd_per_month").asDouble(), withinPercentage(10));
    }

    @Test
    void oneRunWritesEachRegionsPlanAndTheNextUpdatesThemAll() throws IOException {
        plan("-o", folder.resolve("1-{region}.json")).succeeded();
        writeCatalog(210);
        plan("--from", folder.resolve("1-{region}.json"), "-o", folder.resolve("2-{region}.json"))
                .succeeded();

        for (String region : REGIONS) {
            Plan first = Plan.read(folder.resolve("1-" + region + ".json"));
            Plan second = Plan.read(folder.resolve("2-" + region + ".json"));
            assertThat(first.workload().concurrentViewers())
                    .isCloseTo(region.equals("europe") ? 420 : 180, within(1e-6));
            assertThat(second.library().titles()).isEqualTo(210);
            assertThat(second.domains().getFirst().site())
                    .isEqualTo(first.domains().getFirst().site());
        }
    }

    @Test
    void thePlanIsWrittenAndPrintedBeforeAnyLeverIsTried() {
        Path file = folder.resolve("plan.json");
        var printed = new StringWriter();
        var byThen = new ArrayList<String>();
        var err = new PrintWriter(new StringWriter()) {
            @Override
            public void println(String line) {
                if (line.equals("Trying levers")) {
                    byThen.add(
                            printed + "Stored: " + Plan.read(file).simulation().smooth());
                }
            }
        };

        Commands.run(
                new PlannerCommand(), new PrintWriter(printed), err, "plan", spec.toString(), "-o", file.toString());

        assertThat(byThen).singleElement().asString().contains("Simulation: smooth", "Stored: true");
    }

    @Test
    void everyFormatCoversEveryRegion() {
        plan("--quick", "-o", folder.resolve("{region}.json")).succeeded();
        double total = REGIONS.stream()
                .mapToDouble(region ->
                        Plan.read(folder.resolve(region + ".json")).cost().usdPerMonth())
                .sum();

        String csv = plan("--quick", "--format", "csv").out();
        assertThat(csv).contains("region", ",europe", ",north-america");
        assertThat(csv.lines().filter(line -> line.matches("cost,,,usd_per_month,.*,all")))
                .singleElement()
                .satisfies(line ->
                        assertThat(Double.parseDouble(line.split(",", -1)[4])).isCloseTo(total, within(1e-3)));
        for (String format : List.of("table", "markdown")) {
            assertThat(plan("--quick", "--format", format).out())
                    .contains(REGIONS)
                    .contains(new Money(total).toString());
        }
    }

    @Test
    void exportingAnEstimateIsWarnedOf() {
        plan("--quick", "-o", folder.resolve("plan.json")).succeeded();

        assertThat(Cli.planner("export", folder.resolve("plan.json"), "-o", folder.resolve("deploy"))
                        .succeeded()
                        .err())
                .contains("has not been simulated");
    }

    @Test
    void simulatedYearsBearOutTheStatedAvailability() throws IOException {
        Path file = folder.resolve("plan.json");
        plan("--quick", "-o", file).succeeded();

        JsonNode years = Cli.planner("simulate", file, "--years", "20,000", "--format", "json")
                .succeeded()
                .json();
        assertThat(years.get("unavailability").asDouble())
                .isCloseTo(1 - Plan.read(file).availability().expected(), withinPercentage(20));
        assertThat(Cli.planner("simulate", file, "--years", 10, "--find-capacity")
                        .err())
                .contains("Leave out");
    }
}
