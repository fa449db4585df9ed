package popcorn.planner.spec;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import popcorn.core.layout.Layout;
import popcorn.planner.input.Values;
import popcorn.planner.input.yaml.Section;
import popcorn.planner.market.MarketReader;
import popcorn.planner.market.Shortlist;

/** Reads a spec's {@code domains} and {@code keyserver}. */
final class SourcingReader {
    private SourcingReader() {}

    /** {@code viewersIn} is the region or area that is being planned, if the spec lists any. */
    static Sourcing read(Section top, MarketReader markets, @Nullable String viewersIn) {
        List<Section> sections = top.sections("domains", MarketReader.KEYS);
        if (sections.isEmpty() || sections.size() > Layout.MAX_DOMAINS) {
            throw top.error(
                    "domains",
                    "list 1 to %d, each like '- {name: east, provider: any}'. Two or more must not collude; one costs more to run."
                            .formatted(Layout.MAX_DOMAINS));
        }
        var byName = new LinkedHashMap<String, Section>();
        var shortlists = new ArrayList<Shortlist>();
        for (Section section : sections) {
            String name = nameOf(section, byName.keySet());
            if (section.has("share_with")) {
                throw section.error("share_with", "domains share nothing. This goes under 'keyserver'.");
            }
            if (section.has("hosts") && top.items("regions").size() > 1) {
                throw section.error("hosts", "these cannot serve several regions. Write a spec for each region.");
            }
            byName.put(name, section);
            shortlists.add(markets.read(name, section, section, viewersIn));
        }
        shortlists.sort(Comparator.comparing(
                shortlist -> shortlist.markets().getFirst().terms().spareDomain()));
        return Sourcing.of(shortlists, keys(top, byName, markets, viewersIn), markets.rates());
    }

    private static String nameOf(Section domain, Set<String> taken) {
        String name = domain.require("name", text -> text, "east");
        if (!name.matches("[A-Za-z][A-Za-z0-9_-]{0,31}") || name.equalsIgnoreCase("keyserver")) {
            throw domain.error(
                    "name",
                    "'%s' cannot name a domain. Use up to 32 letters, digits and dashes, starting with a letter, and not 'keyserver'."
                            .formatted(name));
        }
        if (taken.stream().anyMatch(name::equalsIgnoreCase)) {
            throw domain.error("name", "two domains are named '%s'. Rename one.".formatted(name));
        }
        return name;
    }

    private static Sourcing.Keys keys(
            Section top, SequencedMap<String, Section> domains, MarketReader markets, @Nullable String viewersIn) {
        Section keyserver = top.section("keyserver", MarketReader.KEYS);
        if (keyserver.has("spare")) {
            throw keyserver.error(
                    "spare", "only a domain can stand by. For a key server to spare, use 'spare_machines: 1'.");
        }
        PeerKeys.forbid(keyserver);
        Optional<String> host = keyserver.get("share_with", Values.oneOf(List.copyOf(domains.keySet())));
        boolean own = markets.namesSupplier(keyserver);
        if (own && host.isPresent()) {
            throw keyserver.error(
                    "share_with",
                    "the key server then has that domain's provider. Remove its 'provider', 'machines' and 'hosts'.");
        }
        String follows = host.orElse(domains.firstEntry().getKey());
        return new Sourcing.Keys(
                markets.read("keyserver", keyserver, requireNonNull(domains.get(follows)), viewersIn),
                own ? null : follows,
                host.isPresent());
    }
}
