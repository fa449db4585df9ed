package popcorn.client;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import popcorn.base.text.Folding;
import popcorn.client.internal.manifest.SignedCatalog;
import popcorn.client.internal.manifest.StatedDescriptions;
import popcorn.core.details.TitleName;

/** Finds a catalog's videos by what a person would call them. Accents, case, spaces and punctuation do not count. */
final class VideoIndex {
    private final SignedCatalog catalog;
    private final StatedDescriptions stated;
    private final Map<String, List<Title>> byLetters = new HashMap<>();

    VideoIndex(SignedCatalog catalog, StatedDescriptions stated) {
        this.catalog = catalog;
        this.stated = stated;
        catalog.entries().stream()
                .map(entry -> new Title(entry, stated))
                .filter(title -> title.runningTime().isPresent())
                .forEach(video -> namesOf(video)
                        .map(VideoIndex::letters)
                        .filter(name -> !name.isEmpty())
                        .distinct()
                        .forEach(name -> byLetters
                                .computeIfAbsent(name, first -> new ArrayList<>())
                                .add(video)));
    }

    private static Stream<String> namesOf(Title video) {
        String shown = video.displayName();
        String file = TitleName.stem(StringUtils.substringAfterLast("/" + video.name(), '/'));
        return Stream.concat(
                Stream.of(shown, shown + video.year().map(String::valueOf).orElse(""), file),
                numbered(video).flatMap(numbered -> Stream.of(numbered, numbered + shown)));
    }

    /** An episode as files name it, and as the page does. */
    private static Stream<String> numbered(Title video) {
        return video.episode().stream()
                .flatMap(episode -> Stream.of(
                        String.format(Locale.ROOT, "S%02dE%02d", video.season().orElse(1), episode),
                        String.format(Locale.ROOT, "S%d E%d", video.season().orElse(1), episode)))
                .map(number -> video.series().orElse("") + " " + number);
    }

    /** The text in which a search looks for its words. */
    static String searched(Title title) {
        return title.runningTime().isEmpty()
                ? title.name()
                : Stream.concat(Stream.of(title.name(), title.displayName()), numbered(title))
                        .collect(Collectors.joining(" "));
    }

    private static String letters(String text) {
        return Folding.forSearch(text).replace(" ", "");
    }

    boolean isOf(SignedCatalog listed, StatedDescriptions described) {
        return catalog.equals(listed) && stated.equals(described);
    }

    List<Title> called(String typed) {
        return List.copyOf(byLetters.getOrDefault(letters(typed), List.of()));
    }
}
