package popcorn.planner.choice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.base.BadInputException;
import popcorn.plan.Cost;
import popcorn.plan.Domain;
import popcorn.plan.Evidence;
import popcorn.plan.Machine;
import popcorn.plan.Plan;
import popcorn.plan.Site;
import popcorn.planner.Fixtures;
import popcorn.planner.Planner;
import popcorn.planner.market.Market;
import popcorn.planner.provision.InfeasibleException;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.SpecReader;
import popcorn.planner.spec.UpdateRequest;

class MarketChoiceTest {
    private static final String THIRD = "domains.+={name: c, provider: any}";

    @TempDir
    Path folder;

    private static List<Site> sites(Spec spec) {
        return Fixtures.service(spec).in(spec).spec().domains().stream()
                .map(Market::site)
                .toList();
    }

    private static List<String> providers(String... overrides) {
        return sites(Fixtures.small(overrides)).stream().map(Site::provider).toList();
    }

    @Property(seed = "16", tries = 5, shrinking = ShrinkingMode.OFF)
    void noNamedPairIsCheaperThanTheChoice(@ForAll long seed) {
        var random = new Random(seed);
        var all = new ArrayList<>(List.of("aws", "gcp", "oci", "azure", "hetzner", "ovh", "scaleway"));
        Collections.shuffle(all, random);
        List<String> allowed = all.subList(0, 3);
        List<String> keys = List.of(
                "providers=" + allowed,
                "regions=[{name: europe}]",
                "library.duration=10 min",
                "library.titles=" + (10 + random.nextInt(3000)),
                "workload.concurrent_viewers=" + (1 + random.nextInt(3000)));
        Planner planner = Fixtures.planner();
        ToDoubleFunction<List<String>> firstYear =
                more -> planner.draft(Fixtures.small(Fixtures.with(keys, more)).regions())
                        .cost()
                        .firstYearUsd();
        double chosen = firstYear.applyAsDouble(List.of());

        for (String first : allowed) {
            for (String second :
                    allowed.stream().filter(other -> !other.equals(first)).toList()) {
                assertThat(chosen)
                        .as("%s and %s", first, second)
                        .isLessThanOrEqualTo(1.000001
                                * firstYear.applyAsDouble(List.of(
                                        "domains.a.provider=" + first,
                                        "domains.b.provider=" + second,
                                        "domains.*.network=any")));
            }
        }
    }

    @Test
    void eachDomainGetsAProviderOfItsOwnAndNotOneThatIsNamed() {
        assertThat(providers(THIRD)).doesNotHaveDuplicates().hasSize(3);
        String favourite = providers().getFirst();
        assertThat(providers("domains.b.provider=" + favourite))
                .doesNotHaveDuplicates()
                .endsWith(favourite);
        assertThatThrownBy(() -> providers(THIRD, "providers=[aws, gcp]"))
                .isInstanceOf(InfeasibleException.class)
                .hasMessageContaining("too few providers");
    }

    @Test
    void theChoiceIsLimitedByNameRegionAndMetering() {
        assertThat(providers("providers=[aws, oci, azure]", "domains.b.providers=gcp"))
                .containsExactly("oci", "gcp");
        assertThat(sites(Fixtures.small("domains.*.region=europe")))
                .allMatch(site -> site.area().equals("europe"));
        Plan metered = Fixtures.draft(Fixtures.small("metered=true"));
        assertThat(metered.domains())
                .extracting(domain -> domain.site().place())
                .containsExactly("hetzner fsn1", "oci eu-frankfurt-1");
        assertThat(metered.warnings())
                .noneMatch(warning -> warning.contains("unlimited") || warning.contains("are all on"));
    }

    @Test
    void anUpdateStaysWithItsProviders() {
        String[] library = {
            "library.titles=[{title: a, duration: 9 min}, {title: b, duration: 8 min}]", "library.duration="
        };
        Spec open = Fixtures.small(library);
        Plan before = Fixtures.draft(Fixtures.small(Fixtures.with(List.of(library), List.of("providers=[oci, gcp]"))));

        Plan after = Fixtures.draft(open.following(new UpdateRequest(before, Set.of(), false, false)));

        assertThat(after.domains())
                .extracting(Domain::site)
                .isEqualTo(before.domains().stream().map(Domain::site).toList());
        assertThat(after.keyserver()).isEqualTo(before.keyserver());
    }

    @Test
    void aProviderIsAFileOfPrices() throws IOException {
        Path list = Files.writeString(folder.resolve("corner.yaml"), """
                provider: corner
                sources: [{name: quote, date: 2026-12-01, strength: vendor, cite: their offer}]
                machines:
                  - {name: box, vcpus: 8, vector_bits: 256, memory: 32 GB, storage: 1 TB, disks: 1, line_rate: 2 Gbps,
                     traffic: unlimited, price: 40 GBP/month, evidence: {price: quote}}
                regions: [{name: leeds, area: europe}]
                """);

        Plan plan = Fixtures.draft(Fixtures.small("price_lists=" + list, "exchange_rates={GBP: 1.25}"));

        assertThat(plan.domains().getFirst().site().place()).isEqualTo("corner leeds");
        assertThat(plan.cost().lines().getFirst().usdPerMonth()).isCloseTo(50, within(1e-9));
        assertThat(plan.cost().evidence())
                .contains(new Evidence(
                        "corner",
                        Evidence.Figure.MACHINE_PRICES,
                        "their offer",
                        "2026-12-01",
                        Evidence.Strength.VENDOR));
        assertThatThrownBy(() -> Fixtures.small("price_lists=" + list))
                .hasMessageContaining("corner.yaml:5", "GBP, which has no rate");
    }

    @Test
    void theKeyServerSharesAMachineOnlyWhenAskedAndAble() {
        Plan own = Fixtures.draft(Fixtures.small());
        Plan shared = Fixtures.draft(Fixtures.small("keyserver.share_with=b"));
        Plan spare = Fixtures.draft(Fixtures.small("keyserver.share_with=b", "keyserver.spare_machines=1"));

        assertThat(List.of(own.machineCount(), shared.machineCount(), spare.machineCount()))
                .containsExactly(3, 2, 4);
        assertThat(shared.keyserver().machines()).extracting(Machine::host).containsExactly("b-1");
        double keyServer = own.cost().lines().stream()
                .filter(line -> line.payer().equals("keyserver") && line.item().followsMachines())
                .mapToDouble(Cost.Line::usdPerMonth)
                .sum();
        assertThat(keyServer).isPositive();
        assertThat(shared.cost().usdPerMonth()).isCloseTo(own.cost().usdPerMonth() - keyServer, within(0.01));
        assertThat(spare.warnings())
                .anyMatch(
                        warning -> warning.contains("despite share_with: it needs 2 machines, and that domain has 1."));
    }

    @ParameterizedTest
    @CsvSource({"8 GB, 1, a machine needs 10 GB of memory", "20 GB, 20, keys a second"})
    void aKeyServerThatCannotShareSaysWhy(String memory, int viewers, String reason) {
        Plan plan = Fixtures.draft(Fixtures.small(
                "library.duration=5 s",
                "library.chunk=",
                "workload.concurrent_viewers=" + viewers,
                "domains=[{name: a, provider: hosts, hosts: [a.example.org], machines: [{name: own, vcpus: 2, vector_bits: 512, memory: %s, storage: 50 GB, disks: 1}]}]"
                        .formatted(memory),
                "keyserver.share_with=a"));

        assertThat(plan.warnings()).anyMatch(warning -> warning.contains(reason));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            domains.a.provider=hetzer                          | hetzner
            providers=[aws, oracle]                            | 'oracle' is not known
            domains.a.region=mars                              | no provider has prices for 'mars'
            domains.a={name: a, provider: aws, region: eu}     | Use one of north-america, europe, us-east-1
            domains.a={name: a, provider: aws, providers: gcp} | goes with 'provider: any'
            domains.a={name: a, provider: aws, network: best}  | 'best' is not known
            domains.a={name: a, provider: ovh, metered: true}  | traffic is not metered
            domains.a.machines=[{name: mine, vcpus: 2}]        | 'mine' is not known
            domains.a.share_with=b                             | goes under 'keyserver'
            keyserver={provider: aws, share_with: a}           | Remove its 'provider'
            exchange_rates=1.1                                 | write it like {EUR: 1.17}
            exchange_rates={EUR: 0}                            | out of range
            regions=[{name: europe, share: 60%}]               | come to 60%
            regions=[{name: europe}, {name: north-america}]    | needs 'share'
            workload.years=11                                  | from 1 to 10
            workload.availability=99.9                         | Write it like 99.9%
            workload.availability=100%                         | just under 100%
            workload.watched_share=0%                          | out of range
            domains.a.failure_rate=5                           | with a % sign
            domains.a.repair_time=4                            | not a
            domains.a.price_change=20                          | with a % sign
            domains.a.price_change=-100%                       | out of range
            price_change=20%                                   | write it like {hetzner: 20%}
            price_change={hetzer: 20%}                         | hetzner
            """)
    void aMistakeIsNamed(String override, String message) {
        assertThatThrownBy(() -> Fixtures.small(override))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void theRealCatalogMeetsItsPrice() {
        Spec catalog = SpecReader.read(Fixtures.shared("specs/netflix-anywhere.yaml"), List.of());
        Plan plan = Fixtures.draft(catalog);

        assertThat(plan.cost().usdPerRequest()).isLessThan(0.012);
        assertThat(plan.domains())
                .extracting(domain -> domain.site().provider())
                .doesNotHaveDuplicates();
    }

    @Test
    void theArchiveMeetsItsPrice() {
        assertThat(Fixtures.draft(SpecReader.read(Fixtures.example("archive.yaml"), List.of()))
                        .cost()
                        .usdPerMonth())
                .isLessThan(900);
    }
}
