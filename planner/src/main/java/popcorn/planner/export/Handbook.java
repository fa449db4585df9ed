package popcorn.planner.export;

import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import popcorn.core.text.Table;
import popcorn.core.units.Formats;
import popcorn.core.units.Money;
import popcorn.plan.MachineType;
import popcorn.planner.input.Resources;

/** A bundle's README: what it costs, what it needs, and what to run. */
final class Handbook {
    private Handbook() {}

    static String of(Operator operator, Operator.Values values) {
        Map<MachineType, Long> counts = operator.machines().stream()
                .collect(Collectors.groupingBy(operator::typeOf, LinkedHashMap::new, Collectors.counting()));
        Table table = Table.of("machines", "type", "vCPUs", "on demand, an hour", "as planned, an hour");
        counts.forEach((type, count) -> table.add(
                Formats.count(count),
                type.name(),
                Formats.count(count * type.vcpus()),
                money(type.onDemandUsdPerHour(), count),
                money(type.usdPerHour(), count)));
        var page = new HashMap<String, Object>();
        page.put("name", operator.name());
        page.put("id", values.id());
        page.put("machines", table.markdown());
        page.put("hourly", hourly(operator));
        page.put(
                "others",
                operator.plan().cost().lines().stream()
                        .filter(line -> line.payer().equals(operator.name())
                                && line.usdPerMonth() != null
                                && !line.item().machines())
                        .map(line -> line.item().label() + " " + money(line.usdPerMonth(), 1))
                        .collect(Collectors.joining(", ")));
        page.put(
                "commitment",
                operator.site().commitment().equals("on-demand")
                        ? ""
                        : operator.site().commitment());
        page.put(
                "quota",
                counts.entrySet().stream()
                        .map(entry -> "%s vCPUs of %s"
                                .formatted(
                                        Formats.count(entry.getValue()
                                                * entry.getKey().vcpus()),
                                        entry.getKey().name().replaceFirst("[.-].*", "")))
                        .collect(Collectors.joining(" and ")));
        page.put("addresses", operator.machines().size());
        page.put("region", String.valueOf(values.region()));
        page.put("cloud", operator.cloud());
        page.put("aws", values.provider().equals("aws"));
        page.put("gcp", values.provider().equals("gcp"));
        page.put("keyserver", operator.keys());
        page.put("relays", values.relays());
        return Mustache.compiler()
                .escapeHTML(false)
                .emptyStringIsFalse(true)
                .compile(Resources.text(Handbook.class, "README.md"))
                .execute(page);
    }

    /** What the machines cost from the moment of apply; a dash if one has no price. */
    static String hourly(Operator operator) {
        List<MachineType> types =
                operator.machines().stream().map(operator::typeOf).toList();
        return types.stream().anyMatch(type -> type.onDemandUsdPerHour() == null)
                ? "-"
                : money(
                        types.stream()
                                .mapToDouble(type -> requireNonNull(type.onDemandUsdPerHour()))
                                .sum(),
                        1);
    }

    private static String money(@Nullable Double usd, long count) {
        return usd == null ? "-" : new Money(usd * count).toString();
    }
}
