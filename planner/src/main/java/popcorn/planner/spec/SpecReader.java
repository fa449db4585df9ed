package popcorn.planner.spec;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.BitRate;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.base.units.Quantity;
import popcorn.core.layout.Layout;
import popcorn.plan.Languages;
import popcorn.plan.PageHost;
import popcorn.plan.Workload;
import popcorn.planner.catalog.Catalog;
import popcorn.planner.catalog.CatalogReader;
import popcorn.planner.catalog.Hints;
import popcorn.planner.catalog.Ladder;
import popcorn.planner.catalog.ObjectSizer;
import popcorn.planner.catalog.SizingRules;
import popcorn.planner.input.Resources;
import popcorn.planner.input.Values;
import popcorn.planner.input.yaml.Node;
import popcorn.planner.input.yaml.Overrides;
import popcorn.planner.input.yaml.Section;
import popcorn.planner.input.yaml.YamlFile;
import popcorn.planner.market.Markets;
import popcorn.planner.market.RequirementsReader;
import popcorn.planner.market.Tariff;

/** Reads a spec; docs/reference/spec-keys.md describes each key. */
public final class SpecReader {
    public static final double MAX_VIEWERS = 2_000_000;

    public static final List<String> TOP_KEYS = List.of(
            "format_version",
            "library",
            "workload",
            "domains",
            "keyserver",
            "egress_price",
            "collusion_tolerance",
            "delivery",
            "web",
            "interconnect_price",
            "providers",
            "metered",
            "regions",
            "exchange_rates",
            "price_change",
            "price_lists");
    public static final List<String> LIBRARY_KEYS = List.of(
            "titles",
            "duration",
            "catalog",
            "files",
            "media",
            "languages",
            "layout",
            "public",
            "bitrate",
            "chunk",
            "object_duration",
            "max_compression",
            "max_split_share",
            "spare_objects",
            "min_anonymity",
            "withdrawal_margin",
            "growth",
            "yearly_growth",
            "popularity_column",
            "title_column",
            "duration_column",
            "duration_unit",
            "clock_format",
            "decimal_mark");
    public static final List<String> WORKLOAD_KEYS = List.of(
            "concurrent_viewers",
            "request_rate",
            "startup_delay",
            "playback_buffer",
            "stall_probability",
            "average_to_peak",
            "bitrate_shares",
            "download_lead",
            "burst",
            "watched_share",
            "viewer_links",
            "availability",
            "yearly_growth",
            "years");

    private static final Function<String, Duration> RUNNING_TIME = Values.duration(0.001, 1000 * 3600);

    private SpecReader() {}

    /** How the files that a spec names are read. */
    public record Reading(FolderReader folders, Consumer<String> warn) {
        public static final Reading WITHOUT_VIDEOS = new Reading(
                (folder, languages) -> {
                    throw new IllegalStateException("no reader of videos was given for " + folder);
                },
                warning -> {});
    }

    /** A spec for trying a catalog out, with one process on this computer for each server. */
    public static Spec forThisComputer(Catalog catalog, BitRate bitrate) {
        Node root =
                YamlFile.parse(Resources.text(SpecReader.class, "this-computer.yaml"), "the spec for this computer");
        Overrides.apply(root, "library.bitrate=%d bps".formatted(Math.round(bitrate.bitsPerSecond())));
        if (catalog.languages().stated()) {
            Overrides.apply(root, "library.languages=" + catalog.languages().tags());
        }
        return read(root, Path.of(""), Reading.WITHOUT_VIDEOS, catalog, null);
    }

    public static Spec read(Path file, List<String> overrides) {
        return read(file, overrides, Reading.WITHOUT_VIDEOS, null);
    }

    /** Reads a file, with {@code key=value} overrides, for one of its regions or else the first. */
    public static Spec read(Path file, List<String> overrides, Reading reading, @Nullable String region) {
        Node root = YamlFile.read(file, reading.warn());
        if (!(root instanceof Node.Mapping)) {
            throw root.location()
                    .error(
                            "this is not a spec, which has the keys library, workload and domains. 'planner init' writes one.");
        }
        overrides.forEach(assignment -> Overrides.apply(root, assignment));
        return read(root, file, reading, null, region);
    }

    private static Spec read(Node root, Path file, Reading reading, @Nullable Catalog given, @Nullable String region) {
        var top = new Section(root, "", TOP_KEYS);
        top.requireVersion(1);
        Section library = top.section("library", LIBRARY_KEYS);
        Section workload = top.section("workload", WORKLOAD_KEYS);
        LayoutKeys layout = LayoutKeys.of(top, library, workload);
        var stream = new StreamKeys(library, workload);
        Ladder ladder = layout.ladder();
        Markets markets = Markets.read(file, top, reading.warn());
        Viewership audience = Viewership.read(top, library, workload, markets, region);
        Optional<Double> buffer = workload.get("playback_buffer", Values.seconds(0, 3600));
        Workload load = workload(workload, layout, stream, buffer);
        Operators operators = OperatorsReader.read(top, new RequirementsReader(markets, file, reading.warn()));
        Sourcing sourcing = operators.in(audience.planned());
        Catalog catalog = given != null
                ? given
                : catalog(file, library, ladder.highest(), layout, reading, stream.languages())
                        .in(stream.languages());
        Spec spec = new Spec(
                        catalog,
                        new Spec.Origin(
                                top.location("library"),
                                workload.location("startup_delay"),
                                top.location("domains"),
                                workload.location("availability"),
                                Stream.concat(
                                                stream.used().stream(),
                                                Stream.of("domains")
                                                        .filter(key -> sourcing.domains()
                                                                        .size()
                                                                == 1))
                                        .toList()),
                        new Spec.Goals(
                                buffer,
                                workload.get("availability", SpecReader::availability),
                                stream.premiere(catalog),
                                web(top, library)),
                        new Spec.Encoding(
                                ladder,
                                library.get("chunk", Values.size(1000, Layout.MAX_CHUNK_BYTES))
                                        .orElse(null),
                                rules(library, stream, catalog)),
                        new Spec.WholeLoad(load, layout.requestsPerSecond()),
                        audience,
                        new Spec.Sharing(
                                SchemeReader.read(top, sourcing.domains(), layout),
                                PeerKeys.read(top),
                                top.get("interconnect_price", markets.rates()::perByte)
                                        .map(Tariff::flat)
                                        .orElse(null)),
                        operators,
                        sourcing)
                .with(asRead -> {});
        ObjectSizer sizer = spec.sizer();
        if (spec.rules().objectDuration() != null && sizer.objectSeconds() < sizer.shortestSeconds() * (1 - 1e-9)) {
            String cause = spec.catalog().kind().byteForByte()
                    ? "the largest file would not fit. Make it at least %s s."
                    : "more titles would be split than max_split_share allows. Make it at least %s s, or raise max_split_share or max_compression.";
            throw library.error(
                    "object_duration", cause.formatted(Formats.count((long) Math.ceil(sizer.shortestSeconds()))));
        }
        return spec;
    }

    private static Optional<PageHost> web(Section top, Section library) {
        if (top.has("web") && !library.has("media") && library.has("files")) {
            throw top.error(
                    "web",
                    "the page plays videos, and these are plain files. Name them under library.media, or remove this.");
        }
        return top.get("web", PageHost::of);
    }

    private static SizingRules rules(Section library, StreamKeys stream, Catalog catalog) {
        return new SizingRules(
                library.get("object_duration", RUNNING_TIME).orElse(null),
                library.get("max_compression", Values.share(0, 3)).orElse(0.3),
                library.get("max_split_share", Values.share(0, 1)).orElse(0.02),
                library.get("spare_objects", Values.whole(0, Layout.MAX_OBJECTS))
                        .orElse(0),
                library.get("public", Values.flag()).orElse(false),
                stream.minAnonymity(catalog),
                stream.withdrawalMargin(),
                stream.growth(),
                stream.watchedShare().orElse(1.0));
    }

    private static double availability(String text) {
        double share = Quantity.share(text);
        if (share < 0.5 || share >= 1) {
            throw new IllegalArgumentException(
                    "'%s' must be from 50%% to just under 100%%. Write it like 99.9%%.".formatted(text));
        }
        return share;
    }

    private static Workload workload(
            Section section, LayoutKeys layout, StreamKeys stream, Optional<Double> statedBuffer) {
        double delay = section.get("startup_delay", Values.seconds(0, 3600)).orElse(15.0);
        double buffer = statedBuffer.orElse(Spec.defaultBufferSeconds(delay));
        if (buffer > 0 && buffer >= delay) {
            throw section.error(
                    "playback_buffer",
                    "the buffer fills during the startup delay of %s, so it must be shorter. Lower it, or raise startup_delay."
                            .formatted(Durations.format(delay)));
        }
        return new Workload(
                layout.concurrentViewers(),
                delay,
                buffer,
                section.get("stall_probability", Values.share(1e-6, 0.5)).orElse(0.001),
                section.get("average_to_peak", Values.share(0.001, 1)).orElse(1.0),
                stream.lead(),
                stream.burst(),
                stream.watchedShare().orElse(null),
                stream.links());
    }

    private static Catalog catalog(
            Path file, Section library, BitRate bitrate, LayoutKeys layout, Reading reading, Languages languages) {
        List<String> given = Stream.of("titles", "catalog", "files", "media")
                .filter(library::has)
                .toList();
        if (given.size() != 1) {
            throw library.location(given.isEmpty() ? "titles" : given.getLast())
                    .error("library needs exactly one of 'titles' (with 'duration'), 'catalog', 'files' and 'media'.");
        }
        String key = given.getFirst();
        boolean listed = library.node(key).orElseThrow() instanceof Node.Sequence;
        if (library.has("popularity_column") && !key.equals("catalog") && !listed) {
            throw library.error(
                    "popularity_column",
                    "this names a column of 'catalog'. To weigh videos, plan from a catalog and pack with --media.");
        }
        if (key.equals("titles") && !listed) {
            return Catalog.uniform(
                    library.require("titles", Values.whole(1, Layout.MAX_OBJECTS), "8192"),
                    library.require("duration", RUNNING_TIME, "90 min"));
        }
        if (library.has("duration")) {
            throw library.error(
                    "duration", "this goes with a count of titles. To fix the length of objects, use object_duration.");
        }
        if (key.equals("titles") || key.equals("catalog")) {
            return listed
                    ? CatalogReader.inline(
                            library.items(key), library.location(key).source(), hints(library))
                    : CatalogReader.read(library.path(key, file).orElseThrow(), hints(library));
        }
        Path folder = library.path(key, file).orElseThrow();
        if (!Files.isDirectory(folder)) {
            throw library.error(key, "%s is not a folder. Name the folder that holds the files.".formatted(folder));
        }
        Catalog catalog = key.equals("media")
                ? reading.folders().videos(folder, languages)
                : reading.folders().files(folder, bitrate, layout.kindOfFiles());
        if (catalog.films().isEmpty()) {
            throw library.error(
                    key,
                    "%s holds no %s. Put the titles there."
                            .formatted(folder, key.equals("media") ? "videos" : "files"));
        }
        return catalog;
    }

    private static Hints hints(Section library) {
        return new Hints(
                library.get("title_column", text -> text).orElse(null),
                library.get("duration_column", text -> text).orElse(null),
                library.get(
                                "duration_unit",
                                text -> Durations.unitSeconds(text.toLowerCase(Locale.ROOT))
                                        .orElseThrow(() -> new IllegalArgumentException(
                                                "'%s' is not a unit of time. Use ms, s, min or h.".formatted(text))))
                        .orElse(null),
                library.get("clock_format", Values.oneOf(List.of("h:mm", "m:ss")))
                        .map(format -> format.equals("h:mm") ? 3600.0 : 60.0)
                        .orElse(null),
                library.get("decimal_mark", Values.oneOf(List.of("comma", "point")))
                        .map("comma"::equals)
                        .orElse(null),
                library.get("popularity_column", text -> text).orElse(null));
    }
}
