package popcorn.planner.market;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.core.units.Bytes;
import popcorn.plan.Cost;
import popcorn.plan.Domain;
import popcorn.plan.MachineType;
import popcorn.plan.ServingCost;
import popcorn.plan.Site;
import popcorn.planner.Fixtures;
import popcorn.planner.Planner;
import popcorn.planner.model.PlanningMethod;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.SpecReader;

class MarketTest {
    @TempDir
    Path folder;

    private static Spec spec(String... overrides) {
        return SpecReader.read(Fixtures.example("clouds.yaml"), List.of(overrides));
    }

    private static MachineType type(Spec spec, int domain, String name) {
        return MachineType.named(name, spec.domains().get(domain).types());
    }

    @Test
    void bitsBytesAndBinaryPrefixesAreKeptApart() {
        assertThat(type(spec(), 0, "i4i.4xlarge"))
                .extracting(MachineType::storageBytes, MachineType::readBps)
                .containsExactly(3750 * Bytes.GB, 2855e6 * 8);
        assertThat(type(spec(), 1, "z3-highmem-8-highlssd"))
                .extracting(MachineType::storageBytes, MachineType::readBps)
                .containsExactly(3000 * Bytes.GIB, 3000.0 * 8 * (1 << 20));
    }

    @Test
    void egressIsTieredAndDiscounted() {
        Tariff tariff = spec("egress_price=", "domains.east.discount=10%")
                .domains()
                .getFirst()
                .egress();
        assertThat(tariff.usdFor(200_000.0 * Bytes.GIB))
                .isCloseTo(0.9 * (10_240 * 0.09 + 40_960 * 0.085 + 102_400 * 0.07 + 46_400 * 0.05), within(1e-6));
    }

    @Test
    void aMissingPriceOrThroughputExcludesAMachineWithItsReason() {
        Market market = spec("domains.east.commitment=1y").domains().getFirst();
        assertThat(market.excluded())
                .contains(
                        new Domain.Alternative("i7i.4xlarge", null, null, "no 1y price is known"),
                        new Domain.Alternative("c6id.8xlarge", null, null, "no disk throughput is known"));
        assertThat(market.types())
                .allMatch(type -> type.usdPerHour() > 0
                        && type.xorEstimated()
                        && type.source().contains("2026"));
    }

    @Test
    void aCalibrationReplacesTheEstimateAndKeepsThePrice() throws IOException {
        Path file = Files.writeString(
                folder.resolve("measured.yaml"), "machines: [{name: i4i.4xlarge, xor: {64: 900 Gbps, 1: 80 Gbps}}]");
        MachineType type = type(spec("domains.east.machines=" + file), 0, "i4i.4xlarge");
        assertThat(type.xorEstimated()).isFalse();
        assertThat(type.xor()).containsExactly(new MachineType.XorRate(1, 80), new MachineType.XorRate(64, 900));
        assertThat(type.usdPerHour()).isEqualTo(0.5527);
    }

    @Test
    void aMeasuredCostOfServingIsChargedAsItStands() throws IOException {
        Path file = Files.writeString(
                folder.resolve("measured.yaml"),
                "machines: [{name: i4i.4xlarge, serving: {viewer: 2 ms, reply: 0.1 ms, throughput: 5 Gbps}}]");
        ServingCost cost =
                type(spec("domains.east.machines=" + file), 0, "i4i.4xlarge").servingCost();
        assertThat(cost.viewerSeconds()).isEqualTo(0.002);
        assertThat(cost.secondsFor(1, 62_500)).isCloseTo(200e-6, withinPercentage(1e-6));
    }

    @Test
    void theKeyServerFollowsTheFirstDomainUnlessToldOtherwise() {
        assertThat(spec().keyserver().site()).isEqualTo(new Site("aws", "us-east-1", "3y", 0, List.of()));
        assertThat(spec("keyserver.commitment=1y").keyserver().site())
                .isEqualTo(new Site("aws", "us-east-1", "1y", 0, List.of()));
        assertThat(spec("keyserver.provider=gcp").keyserver().site())
                .isEqualTo(new Site("gcp", "us-central1", "on-demand", 0, List.of()));
    }

    @Test
    void aQuietMonthHalvesTrafficAndNotMachines() {
        Cost peak = Planner.draft(spec("library.titles=100"), PlanningMethod.OPTIMAL)
                .orElseThrow()
                .cost();
        Cost half = Planner.draft(spec("library.titles=100", "workload.average_to_peak=50%"), PlanningMethod.OPTIMAL)
                .orElseThrow()
                .cost();
        assertThat(peak.requestsPerMonth()).isCloseTo(10_000 * 730 / 1.5, within(1e-3));
        assertThat(half.networkUsdPerRequest()).isCloseTo(peak.networkUsdPerRequest(), withinPercentage(1e-9));
        assertThat(half.machineUsdPerRequest()).isCloseTo(2 * peak.machineUsdPerRequest(), withinPercentage(1e-9));
    }

    @ParameterizedTest
    @CsvSource({"0,aws", "1,gcp"})
    void theShippedListsMatchTheirSource(int domain, String cloud) throws IOException {
        Market market = spec().domains().get(domain);
        try (CSVParser rows = CSVParser.parse(
                Fixtures.shared("prices/machines-" + cloud + ".csv"),
                UTF_8,
                CSVFormat.DEFAULT.builder().setHeader().get())) {
            List<CSVRecord> records = rows.getRecords();
            assertThat(records)
                    .hasSize(market.types().size() + market.excluded().size());
            for (MachineType type : market.types()) {
                CSVRecord row = records.stream()
                        .filter(record -> record.get("name").equals(type.name()))
                        .findFirst()
                        .orElseThrow();
                assertThat(List.of(type.usdPerHour(), type.onDemandUsdPerHour(), (double) type.vcpus()))
                        .isEqualTo(Stream.of("usd_hr_3y", "usd_hr_on_demand", "vcpus")
                                .map(row::get)
                                .map(Double::valueOf)
                                .toList());
            }
        }
    }
}
