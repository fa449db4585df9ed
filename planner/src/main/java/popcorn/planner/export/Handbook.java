package popcorn.planner.export;

import com.samskivert.mustache.Mustache;
import java.io.StringReader;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import popcorn.core.text.Table;
import popcorn.core.units.Bytes;
import popcorn.core.units.Formats;
import popcorn.core.units.Money;
import popcorn.plan.MachineType;
import popcorn.plan.Site;
import popcorn.planner.input.Resources;

/** What a bundle says to its operator: what it costs, what it needs, and what to run. */
record Handbook(Operator operator, Operator.Values values) {
    String readme() {
        return render("README.md", Table::markdown, Table::markdownText);
    }

    /** What ./deploy shows before it asks. */
    String bill() {
        return render("bill.txt", Table::text, Table::printable);
    }

    private String render(String template, Function<Table, String> table, UnaryOperator<String> text) {
        Map<MachineType, Long> counts = operator.machines().stream()
                .collect(Collectors.groupingBy(operator::typeOf, LinkedHashMap::new, Collectors.counting()));
        var bill = new BundleBill(operator);
        Site site = operator.site();
        var page = new HashMap<String, Object>();
        page.put("name", operator.name());
        page.put("id", values.id());
        page.put("place", site.place());
        page.put("listed", site.listed());
        page.put("bill", table.apply(bill.table()));
        page.put("monthly", BundleBill.money(bill.usdPerMonth()));
        page.put("hourly", BundleBill.money(bill.machinesUsdPerHour()));
        page.put("setup", bill.setupUsd() == 0 ? "" : BundleBill.money(bill.setupUsd()));
        page.put("flat", bill.assumesFlatPrice());
        page.put("discount", site.discount() == 0 ? "" : Formats.percent(site.discount()));
        page.put("commitment", site.commitment().matches("[13]y") ? site.commitment() : "");
        page.put("byMonth", site.commitment().equals("monthly"));
        page.put("machines", table.apply(orderList(counts)));
        page.put("ordering", text.apply(Objects.requireNonNullElse(site.ordering(), "")));
        page.put(
                "quota",
                counts.entrySet().stream()
                        .map(entry -> "%s vCPUs of %s"
                                .formatted(
                                        Formats.count(entry.getValue()
                                                * entry.getKey().vcpus()),
                                        entry.getKey().name()))
                        .collect(Collectors.joining(" and ")));
        page.put(
                "addresses",
                operator.machines().size()
                        + (operator.machines().size() == 1 ? " static address" : " static addresses"));
        page.put("region", String.valueOf(values.region()));
        page.put(
                "ports",
                Stream.concat(Stream.of(values.servicePort()), values.guestPorts().stream())
                        .map(String::valueOf)
                        .collect(Collectors.joining(" and ")));
        Stream.of(Operator.Supply.values()).forEach(supply -> page.put(supply.key(), supply == operator.supply()));
        Stream.of("aws", "gcp", "oci").forEach(cloud -> page.put(cloud, cloud.equals(site.provider())));
        page.put("hostDomain", Objects.requireNonNullElse(values.hostDomain(), ""));
        page.put("keyserver", operator.keys());
        page.put("relays", values.relays());
        return Mustache.compiler()
                .escapeHTML(false)
                .emptyStringIsFalse(true)
                .withLoader(name -> new StringReader(Resources.text(Handbook.class, name)))
                .compile(Resources.text(Handbook.class, template))
                .execute(page);
    }

    private static Table orderList(Map<MachineType, Long> counts) {
        Table table = Table.of("count", "type", "vCPUs", "memory", "storage", "each, a month", "each, to set up");
        counts.forEach((type, count) -> table.add(
                Formats.count(count),
                type.name(),
                Formats.count(type.vcpus()),
                new Bytes(type.memoryBytes()).toString(),
                new Bytes(type.storageBytes()).toString(),
                BundleBill.money(
                        type.onDemandUsdPerHour() == null ? null : type.onDemandUsdPerHour() * Money.HOURS_PER_MONTH),
                BundleBill.money(type.terms().setupUsd())));
        return table;
    }
}
