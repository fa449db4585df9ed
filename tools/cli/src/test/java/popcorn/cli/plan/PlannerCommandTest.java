package popcorn.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.base.io.Json;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.plan.Plan;
import popcorn.planner.market.RequirementsReader;
import popcorn.planner.spec.SpecReader;

class PlannerCommandTest {
    private static final String SPEC = """
            library:
              titles: 500
              duration: 20 min
              bitrate: 4 Mbps
            workload:
              concurrent_viewers: 1,000
              startup_delay: 15 s
            domains:
              - {name: east, provider: aws, region: us-east-1}
              - {name: central, provider: gcp}
            providers: [aws, gcp]
            """;

    @TempDir
    Path folder;

    private Path spec(String text) throws IOException {
        return Files.writeString(folder.resolve("spec.yaml"), text);
    }

    @Test
    void aCatalogOfFilmsAndSeriesPlansOnBothClouds() throws IOException {
        Files.writeString(
                folder.resolve("films.csv"),
                IntStream.range(0, 1500)
                        .mapToObj(row -> row % 3 == 0
                                ? "Series %d,2 Seasons\n".formatted(row)
                                : "Film %d,%d min\n".formatted(row, 80 + row % 30))
                        .collect(Collectors.joining("", "title,duration\n", "")));
        Path spec = spec("""
                library: {catalog: films.csv, bitrate: 4 Mbps}
                workload: {concurrent_viewers: 1000, startup_delay: 15 s}
                domains: [{name: east, provider: aws, region: us-east-1}, {name: central, provider: gcp, region: us-central1}]
                """);
        assertThat(Cli.planner("plan", spec).succeeded().out())
                .contains(
                        "1,000 titles, 95,000 minutes",
                        "Skipped 500 rows",
                        "500  a series",
                        "aws us-east-1",
                        "gcp us-central1",
                        "are estimates",
                        "Simulation: smooth");
    }

    @Test
    void thePapersMethodWritesItsPlanWhateverTheVerdict() throws IOException {
        CommandResult outcome = Cli.planner(
                "plan",
                Cli.example("paper.yaml"),
                "--method",
                "paper",
                "--format",
                "json",
                "-o",
                folder.resolve("plan.json"));
        assertThat(outcome.status()).isZero();
        assertThat(outcome.json().at("/simulation/smooth").isBoolean()).isTrue();
        assertThat(Json.write(Plan.read(folder.resolve("plan.json")))).isEqualTo(outcome.out());
        for (String key : List.of(
                "/format_version",
                "/library/titles",
                "/library/titles_skipped",
                "/library/title_seconds_total",
                "/library/objects",
                "/library/object_seconds",
                "/library/chunk_bytes",
                "/segments/0/seconds",
                "/segments/0/cycle_seconds",
                "/segments/0/batch_mean",
                "/cost/usd_per_request",
                "/cost/machine_usd_per_request",
                "/cost/network_usd_per_request",
                "/cost/usd_per_month",
                "/cost/ratio_to_non_private")) {
            assertThat(outcome.json().at(key).isNumber()).as(key).isTrue();
        }
        assertThat(Stream.of(
                                "/domains/0/name",
                                "/domains/0/machines/0/id",
                                "/domains/0/machines/0/type",
                                "/keyserver/machines/0/id")
                        .map(outcome.json()::at))
                .allMatch(JsonNode::isTextual);
    }

    @Test
    void whatInitWritesPlansAndIsNeverOverwritten() {
        Path file = folder.resolve("catalog.yaml");
        assertThat(Cli.planner("init", file).status()).isZero();
        assertThat(Cli.planner("plan", file, "--quick").succeeded().err()).doesNotContain("The domains are in");
        assertThat(Cli.planner("init", file).status()).isEqualTo(2);
        assertThat(Cli.planner("plan", file, "-o", file).err()).contains("is the spec itself");
    }

    @Test
    void unpricedMachinesCostNullAndNotZero() throws IOException {
        JsonNode cost = Cli.planner(
                        "plan",
                        spec(SPEC),
                        "--format",
                        "json",
                        "--set",
                        "library.titles=5",
                        "--set",
                        "domains.east={name: east, provider: local}")
                .json()
                .get("cost");
        assertThat(Stream.of("usd_per_request", "usd_per_month", "ratio_to_non_private")
                        .map(cost::get))
                .allMatch(JsonNode::isNull);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "titles: 500/  duration: 20 min|catalog: nowhere.csv|2|spec.yaml:2: library.catalog:|does not exist",
                "4 Mbps|4 MB|2|spec.yaml:4: library.bitrate: '4 MB' is not a rate|Mbps",
                "15 s|15|2|spec.yaml:7: workload.startup_delay:|15 s",
                "startup_delay|statup_delay|2|spec.yaml:7: unknown key 'statup_delay'|Did you mean 'startup_delay'?",
                "15 s|0.01 s|1|spec.yaml:7: no machine on offer can start|Raise workload.startup_delay to",
                "15 s|0 s|1|spec.yaml:7: no machine on offer can start|Raise workload.startup_delay to",
                "  bitrate|  titles: 5/  bitrate|2|spec.yaml:4: 'titles' was already given on line 2|Remove",
                "us-east-1|ap-south-1|2|spec.yaml:9: domains[0].region: there are no aws prices|us-east-1, eu-west-1",
                "gcp}|linode}|2|spec.yaml:10: domains[1].provider:|Use one of: aws, gcp",
                "central|east|2|spec.yaml:10:|Rename",
                "central|'$(id)'|2|spec.yaml:10:|letters",
                "1,000|-5|2|spec.yaml:6:|positive",
                "`  duration`|`\tduration`|2|spec.yaml:3:|Indent with spaces",
                "  bitrate|  object_duration: 1 min/  bitrate|2|spec.yaml:4: library.object_duration|at least 924 s"
            })
    void aMistakeGetsOneLineWithItsPlaceAndRemedy(
            String right, String wrong, int status, String location, String remedy) throws IOException {
        Path file = spec(SPEC.replace(right.replace('/', '\n'), wrong.replace('/', '\n')));
        CommandResult outcome =
                Cli.planner("plan", file, "-o", folder.resolve("plan.json"), "--report", folder.resolve("report.html"));
        assertThat(outcome.err().lines().dropWhile(line -> status == 1 && !line.startsWith("error: ")))
                .as("after the stages that an infeasible spec has passed through")
                .singleElement()
                .asString()
                .contains(location, remedy);
        assertThat(outcome.status()).isEqualTo(status);
        assertThat(outcome.out()).isEmpty();
        assertThat(folder.toFile().list()).containsExactly("spec.yaml");
    }

    @Test
    void anEmptyValueRemovesAListsItem() throws IOException {
        JsonNode plan = Cli.planner(
                        "plan",
                        spec(SPEC),
                        "--format",
                        "json",
                        "--set",
                        "library.titles=5",
                        "--set",
                        "domains.+={name: third, provider: aws}",
                        "--set",
                        "domains.east=")
                .json();
        assertThat(plan.get("domains")
                        .valueStream()
                        .map(domain -> domain.get("name").asText()))
                .hasSize(2)
                .doesNotContain("east")
                .endsWith("third");
    }

    @Test
    void theSuggestedStartupDelayPlans() throws IOException {
        Path file = spec(SPEC.replace("15 s", "0.01 s"));
        String delay = Cli.planner("plan", file).err().replaceFirst("(?s).*startup_delay to (\\S+ s).*", "$1");
        assertThat(Cli.planner("plan", file, "--set", "workload.startup_delay=" + delay)
                        .status())
                .isZero();
    }

    @Test
    void inputPastTheLimitsIsRefused() throws IOException {
        String aliases = IntStream.range(1, 12)
                .mapToObj(i -> "k%d: &a%d [*a%d, *a%d, *a%d, *a%d]\n".formatted(i, i, i - 1, i - 1, i - 1, i - 1))
                .collect(Collectors.joining("", "k0: &a0 x\n", ""));
        assertThat(Cli.planner("plan", spec(aliases)).err()).contains("passes the limit");
        assertThat(Cli.planner("plan", spec("a: " + "[".repeat(5000))).err()).contains("levels deep");
        assertThat(Cli.planner("plan", spec("#".repeat(5 << 20))).err()).contains("limit of 4 MiB");
        assertThat(Cli.planner("plan", folder.resolve("absent.yaml")).err()).contains("absent.yaml: no such file");
    }

    @Test
    void titlesStayTextInEveryReport() throws IOException {
        Path file = spec(SPEC.replace("titles: 500\n  duration: 20 min", """
                catalog: [{title: Yes, duration: 20}, {title: 23:59, duration: 19}, {title: '=1+1', duration: 18}, {title: '</script><img src=x>|', duration: 17}]"""));
        assertThat(Cli.planner("plan", file, "--format", "csv").out())
                .contains("title,Yes,", "title,23:59,", "'=1+1")
                .doesNotContain(",=1+1");
        assertThat(Cli.planner("plan", file, "--format", "markdown", "--report", folder.resolve("r.html"))
                        .out())
                .contains("\\<img src=x\\>\\|");
        assertThat(Files.readString(folder.resolve("r.html")))
                .contains("&lt;/script&gt;&lt;img", "Cost against viewers", "Running times")
                .doesNotContain("<img", " src=\"", "href=");
    }

    @Test
    void aSweepVariesAnyKey() throws IOException {
        JsonNode results = Cli.planner(
                        "sweep", spec(SPEC), "--vary", "domains.*.commitment=on-demand,3y", "--format", "json")
                .json()
                .get("results");
        assertThat(results.at("/1/cost/usd_per_month").asDouble())
                .isPositive()
                .isLessThan(results.at("/0/cost/usd_per_month").asDouble());
        assertThat(Cli.planner("sweep", spec(SPEC), "--vary", "workload.concurrent_viewers=10,000")
                        .status())
                .isEqualTo(2);
    }

    @Test
    void aBudgetBuysWhatItSaysAndNoMore() throws IOException {
        Path file = spec(SPEC);
        long viewers = Cli.planner("sweep", file, "--budget", "$50,000", "--format", "json")
                .json()
                .get("most_viewers")
                .asLong();
        assertThat(Cli.planner("plan", file, "--budget", "50000", "--set", "workload.concurrent_viewers=" + viewers)
                        .status())
                .isZero();
        assertThat(Cli.planner(
                                "plan",
                                file,
                                "--quick",
                                "--budget",
                                "50000",
                                "--set",
                                "workload.concurrent_viewers=" + 1.02 * viewers)
                        .status())
                .isEqualTo(1);
    }

    @Test
    void aDiffSaysWhetherToPackAgain() throws IOException {
        Path file = spec(SPEC.replace("  bitrate", "  chunk: 500 kB\n  bitrate"));
        Cli.planner("plan", file, "--quick", "-o", folder.resolve("old.json"));
        Cli.planner(
                "plan",
                file,
                "--quick",
                "-o",
                folder.resolve("busier.json"),
                "--set",
                "workload.concurrent_viewers=8000");
        Cli.planner("plan", file, "--quick", "-o", folder.resolve("larger.json"), "--set", "library.titles=600");
        JsonNode busier = Cli.planner(
                        "diff", folder.resolve("old.json"), folder.resolve("busier.json"), "--format", "json")
                .json();
        assertThat(List.of(
                        busier.get("repack").asBoolean(),
                        busier.get("new_manifest").asBoolean()))
                .containsExactly(false, true);
        assertThat(busier.at("/cost/0/after").asDouble())
                .isGreaterThan(busier.at("/cost/0/before").asDouble());
        assertThat(Cli.planner("diff", folder.resolve("old.json"), folder.resolve("larger.json"))
                        .out())
                .contains("must be packed again: the objects go from 500 to 600");
    }

    @Test
    void theSchemaListsExactlyTheKeysThatAreRead() throws IOException {
        JsonNode schema = Cli.planner("schema").json();
        Map.of(
                        "",
                        SpecReader.TOP_KEYS,
                        "/properties/library",
                        SpecReader.LIBRARY_KEYS,
                        "/properties/workload",
                        SpecReader.WORKLOAD_KEYS,
                        "/definitions/site",
                        RequirementsReader.KEYS,
                        "/definitions/machine",
                        RequirementsReader.MACHINE_KEYS)
                .forEach((pointer, keys) -> assertThat(
                                schema.at(pointer + "/properties").fieldNames())
                        .toIterable()
                        .containsExactlyInAnyOrderElementsOf(keys));
    }
}
