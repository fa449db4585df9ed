package popcorn.planner.report;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import popcorn.base.text.Table;
import popcorn.base.units.BitRate;
import popcorn.base.units.Formats;
import popcorn.plan.Domain;
import popcorn.plan.Machine;
import popcorn.plan.MachineType;
import popcorn.plan.Plan;
import popcorn.plan.Site;
import popcorn.planner.report.Document.Part;

/** A plan's machines, and the fleets that lost to them. */
record MachinesReport(Plan plan, boolean full) {
    private static final int BRIEF_RUNNERS_UP = 3;

    Part machines() {
        Table table = Table.of(
                "domain",
                "where",
                "role",
                "count",
                "type",
                "busy",
                "cpu",
                "disk",
                "storage",
                "egress",
                "SSD writes/day");
        for (Domain domain : plan.domains()) {
            addMachines(table, domain.name(), domain.site(), "objects", domain.machines());
            addMachines(table, domain.name(), domain.site(), "files", domain.fileServers());
        }
        addMachines(
                table,
                "keyserver",
                plan.keyserver().site(),
                "keys",
                plan.keyserver().machines());
        var part = new Part("Machines")
                .show(table)
                .say("Busy is the time spent in passes over the library. The other shares are of what a machine has:")
                .show(types());
        plan.keyserver().machines().stream()
                .filter(keys -> keys.host() != null)
                .forEach(keys -> part.say("%s runs on one core of %s.".formatted(keys.id(), keys.host())));

        PlanCharts.utilisation(plan).forEach(part::add);
        List<String> estimated = plan.domains().stream()
                .flatMap(domain -> domain.machineTypes().stream())
                .filter(type -> type.kernelEstimated(plan.scheme().pirKind()))
                .map(MachineType::name)
                .distinct()
                .toList();
        return estimated.isEmpty()
                ? part
                : part.say(
                        "The %s rates of %s are estimates, and so are the counts and costs that rest on them. 'popcorn calibrate' measures a machine."
                                .formatted(plan.scheme().pirKind().label(), String.join(", ", estimated)));
    }

    private Table types() {
        Table table = Table.of("type", "cores", "memory", "disk", "storage", "egress");
        Stream.concat(
                        plan.domains().stream().flatMap(domain -> domain.machineTypes().stream()),
                        plan.keyserver().machines().stream()
                                .filter(keys -> keys.host() == null)
                                .map(keys -> MachineType.named(
                                        keys.type(), plan.keyserver().machineTypes())))
                .map(type -> List.of(
                        type.name(),
                        Formats.count(type.cores()),
                        ReportText.bytes((double) type.memoryBytes()),
                        new BitRate(type.readBps()).toString(),
                        ReportText.bytes((double) type.storageBytes()),
                        type.egressBps() == null ? "-" : new BitRate(type.egressBps()).toString()))
                .distinct()
                .forEach(row -> table.add(row.toArray(String[]::new)));
        return table;
    }

    private static void addMachines(Table table, String name, Site site, String role, List<Machine> machines) {
        machines.stream()
                .collect(Collectors.groupingBy(Machine::type, LinkedHashMap::new, Collectors.toList()))
                .forEach((type, group) -> {
                    List<Machine.Load> loads = group.stream()
                            .flatMap(machine -> Stream.ofNullable(machine.load()))
                            .toList();
                    Function<ToDoubleFunction<Machine.Load>, Double> mean = figure ->
                            loads.stream().mapToDouble(figure).average().orElse(0);
                    Function<ToDoubleFunction<Machine.Load>, String> share =
                            figure -> loads.isEmpty() ? "-" : ReportText.share(mean.apply(figure));
                    table.add(
                            name,
                            ReportText.site(site),
                            role,
                            Formats.count(group.size()),
                            type,
                            share.apply(Machine.Load::busy),
                            share.apply(Machine.Load::cpu),
                            share.apply(Machine.Load::disk),
                            share.apply(Machine.Load::storage),
                            loads.stream().anyMatch(load -> load.egress() == null)
                                    ? "-"
                                    : share.apply(load -> requireNonNull(load.egress())),
                            loads.isEmpty() ? "-" : ReportText.bytes(mean.apply(Machine.Load::ssdWriteBytesPerDay)));
                });
    }

    Optional<Part> runnersUp() {
        Table table = Table.of("domain", "instead", "rent a month", "extra in a first year", "bottleneck or obstacle");
        for (Domain domain : plan.domains()) {
            double chosen = plan.cost().lines().stream()
                    .filter(line ->
                            line.payer().equals(domain.name()) && line.item().followsMachines())
                    .mapToDouble(line -> 12 * Objects.requireNonNullElse(line.usdPerMonth(), 0.0)
                            + Objects.requireNonNullElse(line.setupUsd(), 0.0))
                    .sum();
            int shown = 0;
            for (Domain.Alternative other : domain.alternatives()) {
                Double usd = other.usdPerMonth();
                if (full || shown++ < BRIEF_RUNNERS_UP) {
                    table.add(
                            domain.name(),
                            Objects.requireNonNullElse(other.machines(), other.type()),
                            ReportText.money(usd),
                            usd == null || chosen == 0
                                    ? "-"
                                    : String.format(
                                            Locale.ROOT, "%+.0f%%", 100 * (other.firstYearUsd() / chosen - 1) + 1e-6),
                            other.limit());
                }
            }
        }
        return table.rows().isEmpty() ? Optional.empty() : Optional.of(new Part("Why these machines").show(table));
    }
}
