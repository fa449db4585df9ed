package popcorn.planner.market;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import popcorn.plan.Evidence;
import popcorn.planner.input.Values;
import popcorn.planner.input.yaml.Section;

/** The sources that one price list cites, by the names that it gives them. */
record Citations(String provider, Map<String, Section> byName) {
    static final Citations NONE = new Citations("", Map.of());

    private static final Map<String, Evidence.Strength> STRENGTHS = new TreeMap<>(Stream.of(Evidence.Strength.values())
            .collect(Collectors.toMap(Evidence.Strength::key, strength -> strength)));

    static Citations of(String provider, Section file) {
        var byName = new LinkedHashMap<String, Section>();
        for (Section source : file.sections("sources", List.of("name", "date", "strength", "cite"))) {
            if (byName.put(source.require("name", text -> text, "price-page"), source) != null) {
                throw source.error("name", "two sources have this name. Rename one.");
            }
        }
        return new Citations(provider, byName);
    }

    /** The source that a key names, if it is there. */
    Optional<Evidence> cited(Section section, String key, Evidence.Figure figure) {
        return section.get(key, Values.oneOf(List.copyOf(byName.keySet())))
                .map(name -> evidence(provider, figure, requireNonNull(byName.get(name))));
    }

    static Evidence evidence(String provider, Evidence.Figure figure, Section source) {
        return new Evidence(
                provider,
                figure,
                source.require("cite", text -> text, "the provider's price page"),
                source.require("date", text -> text, "2026-11-21"),
                requireNonNull(STRENGTHS.get(
                        source.require("strength", Values.oneOf(List.copyOf(STRENGTHS.keySet())), "vendor"))));
    }
}
