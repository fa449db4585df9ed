package popcorn.planner.market;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.function.Consumer;
import popcorn.planner.input.yaml.Node;
import popcorn.planner.input.yaml.Section;
import popcorn.planner.input.yaml.YamlFile;

/** Lists of machines: in a file of their own, in a spec or in a price list. */
final class MachineFile {
    private static final List<String> KEYS = List.of("format_version", "machines");

    /** One process on this computer. */
    static final List<Offer> LOCAL =
            entries(new Section(Defaults.resource("local.yaml"), "", KEYS), Offer.KEYS).stream()
                    .map(entry -> Offer.listed(Citations.NONE, entry))
                    .toList();

    private MachineFile() {}

    /** Those under the key {@code machines} of a spec, which may name a file. */
    static List<Section> givenIn(Section section, Path spec, Consumer<String> warn) {
        if (!section.has("machines")) {
            return List.of();
        }
        if (!(section.node("machines").orElseThrow() instanceof Node.Scalar)) {
            return entries(section, Offer.KEYS);
        }
        var file = new Section(YamlFile.read(section.path("machines", spec).orElseThrow(), warn), "", KEYS);
        file.requireVersion(1);
        return entries(file, Offer.KEYS);
    }

    static List<Section> entries(Section owner, List<String> keys) {
        List<Section> entries = owner.sections("machines", keys);
        var names = new HashSet<String>();
        for (Section entry : entries) {
            if (!names.add(Offer.nameOf(entry))) {
                throw entry.error("name", "'%s' is listed twice. Rename or remove one.".formatted(Offer.nameOf(entry)));
            }
        }
        if (entries.isEmpty()) {
            throw owner.missing("machines", "[{name: big-box, ...}]");
        }
        return entries;
    }
}
