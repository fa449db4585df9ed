package popcorn.planner.market;

import java.util.List;
import popcorn.planner.input.Resources;
import popcorn.planner.input.yaml.Node;
import popcorn.planner.input.yaml.Section;
import popcorn.planner.input.yaml.YamlFile;

/** What holds for every price list. */
final class Defaults {
    private static final Section FILE = new Section(
            resource("defaults.yaml"), "", List.of("format_version", "providers", "exchange_rates", "disk"));

    /** The rates of one disk, for a machine that gives only their number. */
    static final Section DISK =
            FILE.section("disk", List.of("sequential_read", "sequential_write", "date", "strength", "cite"));

    static final List<Section> EXCHANGE_RATES =
            FILE.sections("exchange_rates", List.of("currency", "usd", "date", "strength", "cite"));

    static final List<String> PROVIDERS = FILE.values("providers", text -> text);

    private Defaults() {}

    static Node resource(String name) {
        return YamlFile.parse(Resources.text(Defaults.class, name), name);
    }
}
