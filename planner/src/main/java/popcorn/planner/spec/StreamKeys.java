package popcorn.planner.spec;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.BitRate;
import popcorn.base.units.Formats;
import popcorn.core.layout.Layout;
import popcorn.core.manifest.Manifest;
import popcorn.core.schedule.Timetable;
import popcorn.plan.Languages;
import popcorn.plan.ViewerLink;
import popcorn.plan.Workload;
import popcorn.planner.catalog.Catalog;
import popcorn.planner.catalog.Ladder;
import popcorn.planner.input.Values;
import popcorn.planner.input.yaml.Section;

/** Reads the keys that only a streamed library has: collections, the ladder, languages, growth, the lead and a burst. */
record StreamKeys(Section library, Section workload) {
    static final List<String> BURST_KEYS = List.of("viewers", "over", "title", "class");

    private static final int MAX_LINKS = 16;
    private static final List<String> OF_LIBRARY =
            List.of("min_anonymity", "withdrawal_margin", "popularity_column", "growth", "languages");
    private static final List<String> OF_WORKLOAD =
            List.of("bitrate_shares", "download_lead", "burst", "watched_share", "viewer_links");

    /** The paths of those that the spec uses. */
    List<String> used() {
        return Stream.of(
                        OF_LIBRARY.stream().filter(library::has).map(library::pathOf),
                        Stream.of(library.pathOf("bitrate"))
                                .filter(key -> library.items("bitrate").size() > 1),
                        OF_WORKLOAD.stream().filter(workload::has).map(workload::pathOf))
                .flatMap(paths -> paths)
                .toList();
    }

    Ladder ladder() {
        List<BitRate> bitrates = library.items("bitrate").stream()
                .map(item -> Section.parse(item, library.pathOf("bitrate"), Values.rate(8e3, 1e10)))
                .toList();
        if (bitrates.isEmpty()) {
            throw library.missing("bitrate", "4 Mbps");
        }
        if (bitrates.size() > Manifest.MAX_RUNGS || Set.copyOf(bitrates).size() < bitrates.size()) {
            throw library.error("bitrate", "a ladder has up to %d different bitrates.".formatted(Manifest.MAX_RUNGS));
        }
        if (bitrates.size() > 1 && library.has("files")) {
            throw library.error(
                    "bitrate",
                    "files are served byte for byte, so they have one bitrate. For a ladder of videos, use 'media'.");
        }
        List<Double> shares = workload.has("bitrate_shares")
                ? workload.items("bitrate_shares").stream()
                        .map(item -> Section.parse(item, workload.pathOf("bitrate_shares"), Values.share(0, 1)))
                        .toList()
                : Collections.nCopies(bitrates.size(), 1.0 / bitrates.size());
        double total = shares.stream().mapToDouble(share -> share).sum();
        // Three times 33% is meant as all.
        if (shares.size() != bitrates.size() || Math.abs(total - 1) > 0.0101) {
            throw workload.error(
                    "bitrate_shares", "give a share for each of library.bitrate, in its order, that add up to 100%.");
        }
        return new Ladder(IntStream.range(0, bitrates.size())
                .mapToObj(rung -> new Ladder.Rung(bitrates.get(rung), shares.get(rung) / total))
                .sorted(Comparator.comparingDouble(rung -> rung.bitrate().bitsPerSecond()))
                .toList());
    }

    @Nullable
    Integer minAnonymity(Catalog catalog) {
        Integer least = library.get("min_anonymity", Values.whole(1, Layout.MAX_OBJECTS))
                .orElse(null);
        if (least == null && library.has("withdrawal_margin")) {
            throw library.error("withdrawal_margin", "this goes with min_anonymity.");
        }
        if (least != null && least > catalog.films().size()) {
            throw library.error(
                    "min_anonymity",
                    "the library has only %s. Lower it."
                            .formatted(Formats.count(catalog.films().size(), "title")));
        }
        if (least != null && library.has("object_duration")) {
            throw library.error(
                    "object_duration",
                    "with min_anonymity, the planner chooses a length for each collection. Remove one of the two.");
        }
        if (least != null
                && library.get("spare_objects", Values.whole(0, Layout.MAX_OBJECTS))
                                .orElse(0)
                        > 0) {
            throw library.error(
                    "spare_objects",
                    "with min_anonymity, later titles come by an update. Use 'growth' to leave room for them.");
        }
        return least;
    }

    Languages languages() {
        if (library.has("languages") && library.has("files")) {
            throw library.error(
                    "languages", "files are served byte for byte. To choose the languages of videos, use 'media'.");
        }
        List<String> tags = library.items("languages").stream()
                .flatMap(item -> Section.parse(item, library.pathOf("languages"), StreamKeys::tags).stream())
                .distinct()
                .toList();
        if (tags.size() > 1 && (tags.contains("all") || tags.contains("none"))) {
            throw library.error("languages", "write either 'all', 'none' or a list of languages.");
        }
        return new Languages(tags);
    }

    private static List<String> tags(String text) {
        return Stream.of(text.split(",", -1))
                .map(String::strip)
                .map(word -> word.matches("(?i)all|none")
                        ? word.toLowerCase(Locale.ROOT)
                        : Languages.tagOf(word)
                                .orElseThrow(() -> new IllegalArgumentException(
                                        "'%s' is not a language. Use codes such as [en, fr, pt-BR], or 'all' or 'none'."
                                                .formatted(word))))
                .toList();
    }

    int withdrawalMargin() {
        return library.get("withdrawal_margin", Values.whole(0, Layout.MAX_OBJECTS))
                .orElse(0);
    }

    double growth() {
        return library.get("growth", Values.share(0, 3)).orElse(0.0);
    }

    @Nullable
    Double lead() {
        return workload.get("download_lead", Values.share(0, Timetable.MAX_LEAD))
                .filter(lead -> lead > 0)
                .orElse(null);
    }

    Optional<Double> watchedShare() {
        return workload.get("watched_share", Values.share(0.01, 1));
    }

    /** The assumed ones, unless the spec lists any. */
    List<ViewerLink> links() {
        List<Section> listed = workload.sections("viewer_links", List.of("share", "rate"));
        if (listed.size() > MAX_LINKS) {
            throw workload.error("viewer_links", "list at most %d.".formatted(MAX_LINKS));
        }
        List<ViewerLink> links = listed.stream()
                .map(link -> new ViewerLink(
                        listed.size() == 1 && !link.has("share") ? 1 : link.require("share", Values.share(0, 1), "70%"),
                        link.require("rate", Values.rate(8e3, 1e12), "50 Mbps").bitsPerSecond()))
                .toList();
        double total = links.stream().mapToDouble(ViewerLink::share).sum();
        if (!links.isEmpty() && Math.abs(total - 1) > 0.0101) {
            throw workload.error(
                    "viewer_links", "the shares come to %s. Make them 100%%.".formatted(Formats.percent(total)));
        }
        return links.isEmpty()
                ? ViewerLink.ASSUMED
                : links.stream()
                        .map(link -> new ViewerLink(link.share() / total, link.bitsPerSecond()))
                        .toList();
    }

    /** Its length class is not known yet. */
    Workload.@Nullable Burst burst() {
        Section burst = workload.section("burst", BURST_KEYS);
        return workload.has("burst")
                ? new Workload.Burst(
                        burst.require("viewers", Values.number(1, SpecReader.MAX_VIEWERS), "3000"),
                        burst.require("over", Values.seconds(0.001, 86_400), "5 min"),
                        null,
                        null)
                : null;
    }

    Premiere premiere(Catalog catalog) {
        Section burst = workload.section("burst", BURST_KEYS);
        if (burst.get("class", Values.oneOf(List.of("longest"))).isPresent()) {
            if (burst.has("title")) {
                throw burst.error("class", "a title has its own class. Keep one of the two.");
            }
            return new Premiere.InLongestClass();
        }
        List<String> names = catalog.named()
                ? catalog.films().stream().map(Catalog.Film::name).toList()
                : List.of();
        return burst.<Premiere>get("title", title -> new Premiere.Titled(Workload.Burst.titleAmong(names, title)))
                .orElseGet(Premiere.AnyTitle::new);
    }
}
