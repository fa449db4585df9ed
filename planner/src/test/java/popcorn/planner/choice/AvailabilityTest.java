package popcorn.planner.choice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import popcorn.plan.Availability;
import popcorn.plan.Domain;
import popcorn.plan.Plan;
import popcorn.planner.Fixtures;
import popcorn.planner.model.Service;
import popcorn.planner.provision.InfeasibleException;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.SpecReader;
import popcorn.planner.spec.UpdateRequest;
import popcorn.sim.Breakdowns;

/** The stated availability, against simulated years; and the spares that a required one takes. */
class AvailabilityTest {
    private static final List<String> KEYS = List.of(
            "regions=[{name: europe}]",
            "providers=[hetzner, scaleway]",
            "library.titles=3000",
            "library.duration=20 min",
            "workload.concurrent_viewers=4000");

    @TempDir
    Path folder;

    private static Spec spec(String... more) {
        return Fixtures.small(Fixtures.with(KEYS, List.of(more)));
    }

    /** For as many years as it takes to see about 2,000 outages, judged by a first, shorter run. */
    private static void assertAsSimulated(Plan plan) {
        Breakdowns years = Breakdowns.over(plan, 100, 1, done -> {});
        while (years.outages() < 1000) {
            years = Breakdowns.over(plan, years.years() * Math.min(10, 2000.0 / (1 + years.outages())), 1, done -> {});
        }

        assertThat(1 - plan.availability().expected()).isCloseTo(years.unavailability(), withinPercentage(20));
        assertThat(plan.availability().failuresPerYear()).isCloseTo(years.failuresPerYear(), withinPercentage(10));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            library.titles=3000
            domains.a.spare_machines=1
            domains.*.spare_machines=1; keyserver.spare_machines=1; domains.*.repair_time=3 d
            domains.*.spare_machines=1; keyserver.spare_machines=1; domains.*.repair_time=0; domains.*.failure_rate=100%
            domains.*.spare_machines=1; keyserver.spare_machines=1; domains.*.repair_time=14 d; domains.*.failure_rate=200%
            keyserver.share_with=a; library.titles=10; workload.concurrent_viewers=10
            keyserver={share_with: a, spare_machines: 1}; domains.*.spare_machines=1; library.titles=10; workload.concurrent_viewers=10; domains.*.repair_time=30 d
            library.duration=1 min; workload.concurrent_viewers=200000; library.titles=100
            """)
    void theStatedUnavailabilityIsWithinAFifthOfThatOfSimulatedYears(String keys) {
        assertAsSimulated(Fixtures.draft(spec(keys.split("; "))));
    }

    @Test
    void aSpareMirrorStandsInForAnother() throws IOException {
        Files.write(Files.createDirectory(folder.resolve("packages")).resolve("one"), new byte[100_000]);
        Path file = Files.copy(Fixtures.example("updates.yaml"), folder.resolve("spec.yaml"));
        List<String> mirrors =
                List.of("domains=[{name: a, provider: aws}, {name: b, provider: gcp}]", "domains.*.repair_time=30 d");
        List<String> spared =
                List.of(mirrors.getFirst(), "domains.+={name: c, provider: oci, spare: true}", mirrors.getLast());
        Plan two = Fixtures.draft(SpecReader.read(file, mirrors));
        Plan three = Fixtures.draft(SpecReader.read(file, spared));

        assertAsSimulated(two);
        assertAsSimulated(three);
        assertThat(1 - three.availability().expected())
                .isLessThan((1 - two.availability().expected()) / 50);
        assertThatThrownBy(() -> Fixtures.draft(
                        SpecReader.read(file, List.of(Fixtures.with(mirrors, List.of("workload.availability=99.9%"))))))
                .hasMessageContaining("Add a domain with 'spare: true'");
    }

    @Test
    void threeMachinesWorkedOutByHand() {
        Plan plan = Fixtures.draft(Fixtures.small(
                "domains.*.provider=ovh",
                "domains.*.region=us",
                "domains.*.failure_rate=10%",
                "domains.*.repair_time=24 h"));
        // 10 titles of an hour at 4 Mbps are 18 GB, which a port of 3 Gbps, at 94% of its line rate, pulls in 51 s.
        double objectServer = 0.1 * (24 + 51 / 3600.0) / 8760;
        double keyServer = 0.1 * 24 / 8760;

        assertThat(plan.availability().parts().getFirst().pullSeconds()).isCloseTo(51, within(0.5));
        assertThat(1 - plan.availability().expected()).isCloseTo(2 * objectServer + keyServer, withinPercentage(0.1));
        assertThat(plan.availability().failuresPerYear()).isCloseTo(0.3, withinPercentage(0.1));
    }

    static Stream<Arguments> targetsAndEveryChoiceOfSpares() {
        List<Service> choices = IntStream.range(0, 8)
                .mapToObj(spares -> Fixtures.service(spec(
                        "domains.a.spare_machines=" + (spares & 1),
                        "domains.b.spare_machines=" + (spares >> 1 & 1),
                        "keyserver.spare_machines=" + (spares >> 2))))
                .toList();
        return Stream.of("99%", "99.96%", "99.99%", "99.999%").map(target -> Arguments.of(target, choices));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("targetsAndEveryChoiceOfSpares")
    void thePlannerAddsTheCheapestSparesThatReachTheTarget(String target, List<Service> choices) {
        Service chosen = Fixtures.service(spec("workload.availability=" + target));
        Availability availability = chosen.regions().getFirst().availability();
        double cheapest = choices.stream()
                .filter(stated -> stated.regions().getFirst().availability().expected() >= availability.required())
                .mapToDouble(stated -> stated.cost().firstYearUsd())
                .min()
                .orElseThrow();

        assertThat(availability.expected()).isGreaterThanOrEqualTo(availability.required());
        assertThat(chosen.cost().firstYearUsd()).isLessThanOrEqualTo(1.005 * cheapest);
        assertThat(availability.parts()).noneMatch(part -> part.spare() == Availability.Spare.STATED);
    }

    @Test
    void aTargetThatNoSpareReachesIsRefusedWithWhatCanBeReached() {
        assertThatThrownBy(() -> Fixtures.service(spec("workload.availability=99.9999%", "domains.*.repair_time=30 d")))
                .isInstanceOf(InfeasibleException.class)
                .hasMessageContainingAll("with every spare", "the service is up 99.", "repair_time");
    }

    @Test
    void anUpdateKeepsTheSparesThatWereAddedAndMovesNoSlice() {
        List<String> keys = List.of(
                "library.titles=[{title: a, duration: 9 min}, {title: b, duration: 8 min}]",
                "library.duration=",
                "workload.availability=99.9999%");
        Plan before = Fixtures.draft(Fixtures.small(Fixtures.with(keys, List.of())));
        Plan after = Fixtures.draft(Fixtures.small(Fixtures.with(keys, List.of("workload.availability=99%")))
                .following(new UpdateRequest(before, Set.of(), false, false)));

        assertThat(before.domains()).allMatch(domain -> domain.standby() != null);
        assertThat(after.domains())
                .extracting(Domain::placement, Domain::standby)
                .isEqualTo(before.domains().stream()
                        .map(domain -> tuple(domain.placement(), domain.standby()))
                        .toList());
    }
}
