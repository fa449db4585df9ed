package popcorn.planner.market;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import popcorn.base.units.Money;
import popcorn.plan.Evidence;
import popcorn.plan.Site;
import popcorn.planner.input.Values;
import popcorn.planner.input.yaml.Node;
import popcorn.planner.input.yaml.Section;
import popcorn.planner.input.yaml.YamlFile;

/** One provider's file; docs/reference/prices.md describes each key. */
final class PriceList {
    private static final List<String> KEYS = List.of(
            "format_version",
            "provider",
            "ordering",
            "confirm",
            "sources",
            "address",
            "boot_disk",
            "object_store",
            "networks",
            "every_machine",
            "machines",
            "regions");

    private static final Map<String, Node> SHIPPED = new ConcurrentHashMap<>();

    final String provider;
    private final Section file;
    private final Citations sources;

    private PriceList(Node root) {
        file = new Section(root, "", KEYS);
        file.requireVersion(1);
        provider = file.require("provider", PriceList::name, "my-host");
        if (provider.equals(Requirements.ANY) || Site.UNLISTED.contains(provider)) {
            throw file.error(
                    "provider", "'%s' has a meaning of its own in a spec. Choose another name.".formatted(provider));
        }
        sources = Citations.of(provider, file);
    }

    static PriceList shipped(String provider) {
        return new PriceList(
                SHIPPED.computeIfAbsent(provider, name -> Defaults.resource("providers/" + name + ".yaml")));
    }

    static PriceList read(Path path, Consumer<String> warn) {
        return new PriceList(YamlFile.read(path, warn));
    }

    static String name(String text) {
        String name = text.toLowerCase(Locale.ROOT);
        if (!Site.NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "'%s' is not such a name. Use letters, digits and dashes, like us-east-1.".formatted(text));
        }
        return name;
    }

    /** By region and then network. The first is the default. */
    List<RegionalOffer> listings(ExchangeRates rates) {
        Section common = file.section("every_machine", Offer.LISTED_KEYS);
        List<Section> machines = MachineFile.entries(file, Offer.LISTED_KEYS);
        List<Offer> shapes = machines.stream()
                .map(machine -> Offer.listed(sources, machine, common))
                .toList();
        Tariff store = file.has("object_store")
                ? Tariff.read(file.section("object_store", Tariff.KEYS), Evidence.Figure.OBJECT_STORE, sources, rates)
                : null;
        var listings = new ArrayList<RegionalOffer>();
        for (Section region :
                file.sections("regions", List.of("name", "area", "networks", "evidence", "machines", "store"))) {
            List<Offer> offers = offersIn(region, machines, common);
            List<Section> networks = (region.has("networks") ? region : file).sections("networks", Tariff.KEYS);
            for (int i = 0; i < Math.max(1, networks.size()); i++) {
                listings.add(new RegionalOffer(
                        provider,
                        region.require("name", PriceList::name, "us-east-1"),
                        region.require("area", PriceList::name, "europe"),
                        networks.size() < 2 ? null : networks.get(i).require("name", PriceList::name, "standard"),
                        file.get("ordering", text -> text).orElse(null),
                        OrderNotesReader.read(file, region),
                        offers,
                        shapes,
                        networks.isEmpty()
                                ? null
                                : Tariff.read(networks.get(i), Evidence.Figure.TRAFFIC, sources, rates),
                        store,
                        extra("address", Evidence.Figure.ADDRESSES, rates),
                        extra("boot_disk", Evidence.Figure.BOOT_DISKS, rates)));
            }
        }
        if (listings.isEmpty()) {
            throw file.missing("regions", "[{name: paris, area: europe}]");
        }
        return listings;
    }

    /** A region that lists no machines has them all. */
    private List<Offer> offersIn(Section region, List<Section> machines, Section common) {
        if (!region.has("machines")) {
            return machines.stream()
                    .map(machine -> Offer.listed(sources, machine, region, common))
                    .toList();
        }
        List<String> names = machines.stream().map(Offer::nameOf).toList();
        return MachineFile.entries(region, Offer.LISTED_KEYS).stream()
                .map(there -> Offer.listed(
                        sources,
                        there,
                        machines.get(names.indexOf(there.require("name", Values.oneOf(names), "big-box"))),
                        region,
                        common))
                .toList();
    }

    private RegionalOffer.Extra extra(String key, Evidence.Figure figure, ExchangeRates rates) {
        Section section = file.section(key, List.of("price", "source"));
        return !file.has(key)
                ? RegionalOffer.Extra.NONE
                : new RegionalOffer.Extra(
                        section.require("price", rates::perHour, "2 USD/month").usd() * Money.HOURS_PER_MONTH,
                        sources.cited(section, "source", figure).stream().toList());
    }
}
