package popcorn.planner.export;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import popcorn.base.text.Table;
import popcorn.base.units.Bytes;
import popcorn.base.units.Formats;
import popcorn.plan.MachineType;
import popcorn.plan.OrderNotes;
import popcorn.plan.Rental;
import popcorn.plan.Site;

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
        var order = new OrderList(operator);
        Map<MachineType, Long> counts = order.counts();
        var bill = new BundleBill(operator);
        Site site = operator.site().renting(counts.keySet());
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
        page.put("byMonth", site.commitment().equals(Site.MONTHLY));
        page.put("partlyByMonth", site.commitment().equals(Site.MIXED));
        page.put("machines", table.apply(order.table()));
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
        page.put("region", String.valueOf(values.location().region()));
        page.put(
                "ports",
                Stream.of(
                                List.of(values.ports().servicePort()),
                                values.ports().guestPorts(),
                                values.ports().webPorts())
                        .flatMap(List::stream)
                        .map(String::valueOf)
                        .collect(Collectors.joining(", ")));
        Stream.of(Operator.Supply.values()).forEach(supply -> page.put(supply.key(), supply == operator.supply()));
        Stream.of("aws", "gcp", "oci").forEach(cloud -> page.put(cloud, cloud.equals(site.provider())));
        page.put("hostDomain", Objects.requireNonNullElse(values.location().hostDomain(), ""));
        page.put("keyserver", operator.keys());
        page.put("twoBundles", values.duties().homomorphic() && values.duties().keyed());
        page.put("relays", values.duties().relays());
        page.put("direct", operator.takesLibraryDirectly());
        page.put("web", values.web() == null ? "" : text.apply(values.web().sentence()));
        page.putAll(orderFacts(order, bill, text));
        page.putAll(storeFacts());
        return Templates.fill(template, page);
    }

    private Map<String, Object> orderFacts(OrderList order, BundleBill bill, UnaryOperator<String> text) {
        var facts = new HashMap<String, Object>();
        facts.put(
                "confirm",
                operator.site().orderNotes().confirm().stream().map(text).toList());
        facts.put("quotas", text.apply(String.join(", and ", order.quotas())));
        boolean unlimited = order.unlimitedTraffic() && !operator.keys();
        facts.put("unlimited", unlimited);
        facts.put(
                "trafficEach",
                unlimited
                        ? new Bytes((long)
                                        (bill.bytesSent() / operator.machines().size()))
                                .toString()
                        : "");
        facts.put("fairUse", text.apply(String.join(", and ", order.fairUse())));
        List<DiskLayouts.File> layouts = order.layouts();
        facts.put(
                "layouts",
                layouts.stream().map(layout -> "`" + layout.path() + "`").collect(Collectors.joining(", ")));
        for (Rental.DiskLayout format : Rental.DiskLayout.values()) {
            facts.put("layout_" + format.key(), layouts.stream().anyMatch(layout -> layout.format() == format));
        }
        facts.put("withoutLayout", text.apply(String.join(" and ", order.withoutLayout())));
        return facts;
    }

    private Map<String, Object> storeFacts() {
        var files = new StoreFiles(operator);
        var facts = new HashMap<String, Object>();
        facts.put("storeEndpoint", files.store().map(OrderNotes.Store::endpoint).orElse(""));
        facts.put(
                "storeOptions",
                files.store()
                        .map(store -> "--endpoint-url %s --region %s".formatted(store.endpoint(), store.region()))
                        .orElse("--endpoint-url ADDRESS"));
        for (OrderNotes.Policy policy : OrderNotes.Policy.values()) {
            facts.put("policy_" + policy.key(), policy == files.policy());
        }
        return facts;
    }
}
