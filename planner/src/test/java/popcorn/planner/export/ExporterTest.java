package popcorn.planner.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import popcorn.base.BadInputException;
import popcorn.base.io.Installation;
import popcorn.base.io.Json;
import popcorn.base.io.TitleFolder;
import popcorn.base.units.Bytes;
import popcorn.base.units.Money;
import popcorn.plan.Domain;
import popcorn.plan.Machine;
import popcorn.plan.PageHost;
import popcorn.plan.Plan;
import popcorn.planner.Fixtures;
import popcorn.planner.spec.SpecReader;

class ExporterTest {
    private static Plan plan;

    @TempDir
    Path folder;

    @BeforeAll
    static void plan() {
        plan = planWith();
    }

    private static Plan planWith(String... settings) {
        var all = new ArrayList<>(List.of("workload.concurrent_viewers=500", "library.titles=500"));
        all.addAll(List.of(settings));
        return Fixtures.draft(SpecReader.read(Fixtures.example("clouds.yaml"), all));
    }

    private JsonNode valuesOf(String bundle) throws IOException {
        return new ObjectMapper()
                .readTree(folder.resolve("deploy/" + bundle + "/terraform.tfvars.json")
                        .toFile())
                .path("plan");
    }

    /** Returns the warnings. */
    private String export(Consumer<ObjectNode> edit) throws IOException {
        var warnings = new StringBuilder();
        new Exporter(Plan.read(Fixtures.edited(plan, folder.resolve("plan.json"), edit)), Installation.root())
                .export(folder.resolve("deploy"), Optional.empty(), warnings::append);
        return warnings.toString();
    }

    private String everythingIn(String bundle) throws IOException {
        var all = new StringBuilder();
        for (Path file : TitleFolder.list(folder.resolve("deploy").resolve(bundle))
                .files()
                .values()) {
            all.append(Files.readString(file));
        }
        return all.toString();
    }

    @Test
    void eachBundleHoldsItsOwnMachinesAndBillAndNothingOfAnother() throws IOException {
        export(tree -> {});
        Domain east = plan.domains().getFirst();
        double hourly = east.machines().stream()
                .mapToDouble(machine -> east.typeOf(machine).onDemandUsdPerHour())
                .sum();

        assertThat(folder.resolve("deploy").toFile().list()).containsExactlyInAnyOrder("east", "central", "keyserver");
        assertThat(valuesOf("east").path("machines").fieldNames())
                .toIterable()
                .containsExactlyElementsOf(
                        east.machines().stream().map(Machine::id).toList());
        assertThat(Files.readString(folder.resolve("deploy/east/README.md")))
                .contains(
                        new Money(hourly + east.machines().size() * (3.65 + 2.40) / 730) + " an hour",
                        "needs a 3y commitment",
                        "vCPUs of");
        assertThat(folder.resolve("deploy/east/deploy")).isExecutable();
        assertThat(everythingIn("east")).doesNotContain("central-1", "keyserver-1", "PRIVATE KEY", "google_");
    }

    @Test
    void exportingAgainKeepsWhatIsTheOperatorsAndSpreadsNoneOfIt() throws IOException {
        export(tree -> {});
        Path east = folder.resolve("deploy/east");
        Files.createDirectory(east.resolve("secrets"));
        List<String> theirs = List.of(
                "secrets/ca.key",
                "settings.yml",
                "settings.auto.tfvars",
                "terraform.tfstate",
                "backend.tf",
                "inventory.json");
        for (String name : theirs) {
            Files.writeString(east.resolve(name), "east's own");
        }
        String before = Files.readString(east.resolve("terraform.tfvars.json"));

        export(tree -> tree.withObject("workload").put("concurrent_viewers", 501));

        assertThat(theirs).allSatisfy(name -> assertThat(east.resolve(name)).hasContent("east's own"));
        assertThat(Files.readString(east.resolve("terraform.tfvars.json"))).isNotEqualTo(before);
        assertThat(everythingIn("central") + everythingIn("keyserver")).doesNotContain("east's own");
        assertThatThrownBy(
                        () -> export(tree -> tree.withObject("/domains/1/site").put("provider", "aws")))
                .hasMessageContaining("another provider or region");
    }

    @Test
    void everyBundleStatesTheLeastAnonymityAndTheKeyServersHaveTheirSpare() throws IOException {
        new Exporter(planWith("library.min_anonymity=100", "keyserver.spare_machines=1"), Installation.root())
                .export(folder.resolve("deploy"), Optional.empty(), warning -> {});

        for (String bundle : List.of("east", "central", "keyserver")) {
            assertThat(valuesOf(bundle).path("min_anonymity").intValue()).isEqualTo(100);
        }
        assertThat(valuesOf("keyserver").path("machines").fieldNames())
                .toIterable()
                .containsExactly("keyserver-1", "keyserver-2");
        assertThat(folder.resolve("deploy/keyserver/README.md")).content().contains("ansible/ledger.yml");
    }

    /** The plan is at a flat price, for three years. AWS charges 657 TB and their headers by its tiers, and machines on demand. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBundleQuotesWhatItsProviderWillCharge(boolean earlierRelease) throws IOException {
        export(tree -> tree.withArray("/cost/lines")
                .forEach(line -> ((ObjectNode) line)
                        .remove(earlierRelease ? List.of("list_usd_per_month", "bytes") : List.of())));
        Domain east = plan.domains().getFirst();
        double gib = 500 * 500e3 * 2_628_000 * 1.0373 / Bytes.GIB;
        double expected = 10_240 * 0.09
                + 40_960 * 0.085
                + 102_400 * 0.07
                + (gib - 153_600) * 0.05
                + plan.storedBytes() * 0.023 / Bytes.GIB
                + east.machines().stream()
                        .mapToDouble(machine -> 730 * east.typeOf(machine).onDemandUsdPerHour() + 3.65 + 2.40)
                        .sum();

        for (String file : List.of("README.md", "bill.txt")) {
            String text = Files.readString(folder.resolve("deploy/east").resolve(file));
            assertThat(Double.parseDouble(text.replaceFirst("(?s).*runs up \\$([\\d,]+) a month.*", "$1")
                            .replace(",", "")))
                    .isCloseTo(expected, within(5.0));
            assertThat(text).contains("assumes a flat price");
        }
    }

    @Test
    void aProviderWithoutTerraformGetsAListToOrderAndTheKeyServerItsHosts() throws IOException {
        Plan cheap = Fixtures.draft(
                Fixtures.small("domains.a.provider=hetzner", "domains.b.provider=oci", "keyserver.share_with=b"));
        new Exporter(cheap, Installation.root()).export(folder.resolve("deploy"), Optional.empty(), warning -> {});

        assertThat(folder.resolve("deploy/a/main.tf")).doesNotExist();
        assertThat(folder.resolve("deploy/a/README.md"))
                .content()
                .contains(
                        "Order these at hetzner fsn1",
                        "| 1 | AX42-1 |",
                        "runs up $128.06 a month",
                        "costs $58.80, once");
        assertThat(folder.resolve("deploy/a/addresses.yml")).content().contains("\"a-1\": \"\"");
        assertThat(folder.resolve("deploy/b/compartment.tf")).exists();
        assertThat(valuesOf("b").path("guest_ports").toString()).isEqualTo("[8444]");
        assertThat(valuesOf("keyserver").path("service_port").intValue()).isEqualTo(8444);
        assertThat(valuesOf("keyserver").at("/machines/keyserver-1/host").textValue())
                .isEqualTo("b-1");
        assertThat(folder.resolve("deploy/keyserver/main.tf")).doesNotExist();
        Plan apart = Fixtures.draft(Fixtures.small(
                "domains.a.provider=hetzner", "domains.b.provider=oci", "keyserver={provider: oci, region: europe}"));
        assertThatThrownBy(() -> new Exporter(apart, Installation.root())
                        .export(folder.resolve("deploy"), Optional.empty(), warning -> {}))
                .hasMessageContaining("another share_with");
    }

    /** Exports a plan whose first domain has these keys, and returns that domain's bundle. */
    private Path ordered(String domain, String... further) throws IOException {
        var settings = new ArrayList<>(List.of("domains.a={name: a, %s}".formatted(domain), "domains.b.provider=oci"));
        settings.addAll(List.of(further));
        new Exporter(Fixtures.draft(Fixtures.small(settings.toArray(String[]::new))), Installation.root())
                .export(folder.resolve("deploy"), Optional.empty(), warning -> {});
        return folder.resolve("deploy/a");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReadmeNamesTheScriptForBothBundlesOnlyWhereItIsWritten(boolean oneDomain) throws IOException {
        Plan exported =
                oneDomain ? Fixtures.draft(Fixtures.small("domains.b=", "workload.concurrent_viewers=2")) : plan;
        new Exporter(exported, Installation.root()).export(folder.resolve("deploy"), Optional.empty(), warning -> {});

        assertThat(Files.exists(folder.resolve("deploy/deploy"))).isEqualTo(oneDomain);
        assertThat(Files.readString(folder.resolve("deploy/keyserver/README.md"))
                        .contains("in the folder above"))
                .isEqualTo(oneDomain);
    }

    private static JsonNode json(Path file) throws IOException {
        return new ObjectMapper().readTree(file.toFile());
    }

    @Test
    void hetznersBundleHasAMirroredSystemAndAReaderFromAnotherProject() throws IOException {
        Path bundle = ordered("provider: hetzner, region: hel1, machine_types: AX162-1+1G");

        assertThat(Files.readAllLines(bundle.resolve("disk-layouts/AX162-1.conf")))
                .containsSubsequence(
                        "DRIVE1 /dev/nvme0n1",
                        "DRIVE2 /dev/nvme1n1",
                        "SWRAID 1",
                        "SWRAIDLEVEL 1",
                        "FORCE_GPT 1",
                        "PART / ext4 16384M")
                .noneMatch(line -> line.endsWith(" all"));
        assertThat(valuesOf("a").at("/machines/a-1/disks").intValue()).isEqualTo(2);
        assertThat(valuesOf("a").at("/machines/a-1/stripes_free_space").booleanValue())
                .isTrue();
        assertThat(Files.readAllLines(bundle.resolve("settings.yml")))
                .contains(
                        "popcorn_store_endpoint: \"https://hel1.your-objectstorage.com\"",
                        "popcorn_store_region: \"hel1\"");
        assertThat(json(bundle.resolve("bucket-policy.json")).path("Statement"))
                .singleElement()
                .satisfies(statement -> assertThat(statement.path("Action").toString())
                        .isEqualTo("[\"s3:GetObject\",\"s3:ListBucket\"]"));
        // 100 viewers are sent 131.4 TB, and headers add 3.73%.
        assertThat(bundle.resolve("README.md"))
                .content()
                .contains(
                        "Nobody orders until all have",
                        "quota allows 1 of AX162-1.",
                        "video at 136 TB a month",
                        "250 TB for AX162-1+1G",
                        "`disk-layouts/AX162-1.conf`",
                        "/autosetup",
                        "second project",
                        "| by the month |")
                .doesNotContain("{{", "popcorn_disks", "Advanced JSON");
    }

    @Test
    void scalewaysBundleNamesItsQuotaAndMirrorsOverEveryDisk() throws IOException {
        Path bundle = ordered("provider: scaleway, machine_types: EM-L520E-NVME+1G", "workload.concurrent_viewers=300");
        JsonNode schema =
                json(bundle.resolve("disk-layouts/EM-L520E-NVME.json")).path("partitioning_schema");

        assertThat(schema.path("disks")).hasSize(4);
        assertThat(schema.at("/raids/1/devices"))
                .extracting(JsonNode::textValue)
                .containsExactly("/dev/nvme0n1p3", "/dev/nvme1n1p2", "/dev/nvme2n1p2", "/dev/nvme3n1p2");
        assertThat(schema.at("/filesystems/2").toString())
                .isEqualTo("{\"device\":\"/dev/md1\",\"format\":\"ext4\",\"mountpoint\":\"/\"}");
        assertThat(json(bundle.resolve("bucket-policy.json")).findValuesAsText("SCW"))
                .as("a policy shuts out whoever it does not name")
                .containsExactly("application_id:READER_APPLICATION_ID", "user_id:OPERATOR_USER_ID");
        assertThat(bundle.resolve("README.md"))
                .content()
                .contains(
                        "2 of EM-L520E-NVME (a new account may have only 1)",
                        "until its identity is verified",
                        "--endpoint-url https://s3.fr-par.scw.cloud --region fr-par");
    }

    @Test
    void ovhsServersHaveALayoutAndItsPolicyBelongsToAUser() throws IOException {
        Path bundle = ordered("provider: ovh, region: us, machine_types: Advance-2");

        assertThat(json(bundle.resolve("disk-layouts/Advance-2.json")).findValuesAsText("mountPoint"))
                .containsExactly("/boot", "/");
        assertThat(json(bundle.resolve("bucket-policy.json")).findValues("Principal"))
                .isEmpty();
        assertThat(bundle.resolve("README.md"))
                .content()
                .contains("put-bucket-lifecycle")
                .doesNotContain("put-bucket-policy");
    }

    @Test
    void anInstanceOrAKeyServerHasNoLayout() throws IOException {
        Path bundle = ordered("provider: ovh, machine_types: i1-90", "keyserver={provider: hetzner}");

        assertThat(bundle.resolve("disk-layouts")).doesNotExist();
        assertThat(bundle.resolve("README.md")).content().contains("For i1-90, list the local disks");
        assertThat(folder.resolve("deploy/keyserver").toFile().list())
                .noneMatch(name -> name.matches("disk-.*|bucket-.*"));
        assertThat(folder.resolve("deploy/keyserver/README.md"))
                .content()
                .contains("Nobody orders")
                .doesNotContain("Traffic, in writing");
        assertThat(folder.resolve("deploy/b/README.md"))
                .content()
                .contains("Nobody orders", "Allow service objectstorage-");
    }

    @Test
    void aPlanFromBeforeOrderNotesStillExports() throws IOException {
        Plan earlier = Fixtures.draft(Fixtures.small("domains.a.provider=hetzner", "domains.b.provider=oci"));
        Path file = Fixtures.edited(earlier, folder.resolve("plan.json"), tree -> {
            tree.findValues("site").forEach(site -> ((ObjectNode) site).remove("order"));
            tree.findValues("rental")
                    .forEach(rental -> ((ObjectNode) rental)
                            .remove(List.of("by_month", "fair_use_bytes", "order_limit", "disks")));
        });
        new Exporter(Plan.read(file), Installation.root())
                .export(folder.resolve("deploy"), Optional.empty(), warning -> {});

        assertThat(folder.resolve("deploy/a/README.md"))
                .content()
                .contains("| by the month |", "an S3-compatible store");
        assertThat(folder.resolve("deploy/a/settings.yml")).content().contains("# popcorn_store_endpoint");
        assertThat(valuesOf("a").at("/machines/a-1/stripes_free_space").booleanValue())
                .isFalse();
    }

    @Test
    void aPriceListsWordsStayTextAndItsStoreMustBeAnAddress() throws IOException {
        export(tree ->
                tree.withObject("/domains/0/site/order").putArray("confirm").add("<b>[x](y)\n# {{id}}"));

        assertThat(folder.resolve("deploy/east/README.md")).content().contains("- \\<b\\>\\[x\\](y)?# {{id}}");
        assertThatThrownBy(() -> export(tree -> {
                    ObjectNode order = tree.withObject("/domains/0/site/order");
                    order.putArray("confirm");
                    order.putObject("store")
                            .put("endpoint", "https://{{ 7 * 7 }}")
                            .put("region", "here")
                            .put("policy", "s3");
                }))
                .hasMessageContaining("not as the planner writes");
    }

    @Test
    void hostsWithNoPriceAreQuotedNone() throws IOException {
        Plan own = Fixtures.draft(Fixtures.small(
                "domains.b={name: b, hosts: [192.0.2.1]}",
                "library.duration=1 min",
                "library.chunk=",
                "workload.concurrent_viewers=5"));
        new Exporter(own, Installation.root()).export(folder.resolve("deploy"), Optional.empty(), warning -> {});

        assertThat(folder.resolve("deploy/b/bill.txt"))
                .content()
                .contains("your own hosts")
                .doesNotContain("$");
    }

    @Test
    void aSharedProviderIsWarnedOf() throws IOException {
        assertThat(export(tree -> tree.withObject("/domains/1/site").put("provider", "aws")))
                .contains("east and central share the provider aws");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "region|${file(\"x\")}|not as the planner writes",
                "commitment|{{ 7 * 7 }}|not as the planner writes",
                "provider|local|popcorn up",
                "provider|../infra/aws|not as the planner writes",
                "network|$(id)|not as the planner writes",
                "provider|hosts|lists 0"
            })
    void whatCannotBeDeployedWritesNothing(String key, String value, String message) throws IOException {
        assertThatThrownBy(
                        () -> export(tree -> tree.withObject("/domains/1/site").put(key, value)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
        assertThat(folder.toFile().list()).containsExactly("plan.json");
    }

    @Test
    void withThePageEveryBundleOpensItsPortsAndItsHostGetsTheFilesAndTheirPolicies() throws IOException {
        Plan plan = Plan.read(Files.writeString(
                folder.resolve("plan.json"), Json.write(planWith("web=https://watch.example/films"))));
        var page = new PageBundle(
                ((PageHost.Elsewhere) plan.web()).address(),
                Map.of("index.html", new byte[] {1}),
                Map.of("index.html", "default-src 'none'"));
        for (int time = 0; time < 2; time++) {
            new Exporter(plan, Installation.root()).export(folder.resolve("deploy"), Optional.of(page), warning -> {});
        }

        assertThat(folder.resolve("deploy/page/site/index.html")).hasBinaryContent(new byte[] {1});
        assertThat(folder.resolve("deploy/page/site/_headers"))
                .content()
                .contains("/films/\n  Content-Security-Policy: default-src 'none'");
        JsonNode values = new ObjectMapper()
                .readTree(
                        folder.resolve("deploy/keyserver/terraform.tfvars.json").toFile())
                .get("plan");
        assertThat(values.get("web").asText()).isEqualTo("https://watch.example/films/");
        assertThat(values.get("web_ports")).hasToString("[80,443]");
        assertThat(planWith("web=keyserver").warnings())
                .anyMatch(warning -> warning.contains("must trust the distributor"));
        assertThatThrownBy(() -> planWith("web=http://watch.example/{{x}}"))
                .hasMessageContaining("not where a page can be");
    }
}
