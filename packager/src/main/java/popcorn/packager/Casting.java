package popcorn.packager;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import popcorn.core.BadInputException;
import popcorn.core.plan.Library;
import popcorn.core.units.Durations;
import popcorn.core.units.Figures;
import popcorn.media.VideoFile;

/** Matches a folder's videos to the titles of a plan, and says what is missing and what is left over. */
final class Casting {
    /** A video, and the room that the plan gives it. */
    record Role(Library.Entry entry, VideoFile video) {}

    private Casting() {}

    static List<Role> of(Path folder, Library library, Consumer<String> warn) {
        if (!Files.isDirectory(folder)) {
            throw new BadInputException("%s is not a folder. Say where the videos are with --media.".formatted(folder));
        }
        VideoFile.Folder found = VideoFile.allIn(folder);
        if (!found.others().isEmpty()) {
            warn.accept("left out, since they are not videos: " + Figures.some(found.others()));
        }
        var unused = new TreeMap<>(found.videos());
        Map<String, List<String>> byName = new HashMap<>();
        for (String title : unused.keySet()) {
            String stem = VideoFile.stem(title.substring(title.lastIndexOf('/') + 1));
            Stream.of(stem, stem.replaceFirst("\\s*[(\\[]\\d{1,4}[)\\]]$", ""))
                    .map(Casting::plain)
                    .distinct()
                    .forEach(name -> byName.computeIfAbsent(name, key -> new ArrayList<>())
                            .add(title));
        }
        var roles = new ArrayList<Role>();
        var missing = new ArrayList<String>();
        for (Library.Entry entry : library.entries()) {
            List<String> candidates = library.kind() != Library.Kind.CATALOG || unused.containsKey(entry.name())
                    ? List.of(entry.name())
                    : byName.getOrDefault(plain(entry.name()), List.of());
            // Films of one name are told apart by their length.
            candidates.stream()
                    .filter(unused::containsKey)
                    .min(Comparator.comparingDouble(
                            title -> Math.abs(requireNonNull(unused.get(title)).seconds() - entry.seconds())))
                    .ifPresentOrElse(
                            title -> roles.add(new Role(entry, requireNonNull(unused.remove(title)))),
                            () -> missing.add(entry.name()));
        }
        if (!missing.isEmpty() || found.videos().isEmpty()) {
            throw new BadInputException("%s lacks %s.%s Name each file after its title, or plan again."
                    .formatted(
                            folder,
                            missing.isEmpty() ? "videos" : Figures.some(missing),
                            unused.isEmpty() ? "" : " Not in the plan: " + Figures.some(unused.keySet()) + "."));
        }
        for (int free = library.objects()
                        - roles.stream()
                                .mapToInt(role -> role.entry().objects())
                                .sum();
                free > 0 && !unused.isEmpty();
                free--) {
            Map.Entry<String, VideoFile> extra = unused.pollFirstEntry();
            roles.add(
                    new Role(new Library.Entry(extra.getKey(), extra.getValue().seconds(), 1, 1), extra.getValue()));
            if (!library.entries().isEmpty()) {
                warn.accept("%s is not in the plan, and takes a spare object".formatted(extra.getKey()));
            }
        }
        if (!unused.isEmpty()) {
            warn.accept("left out, since the plan has no room for them: " + Figures.some(unused.keySet()));
        }
        if (roles.size() < library.titles()) {
            warn.accept("the plan has %s and the folder %d; the rest stay empty"
                    .formatted(Figures.count(library.titles(), "title"), roles.size()));
        }
        requireFit(roles, library);
        return roles;
    }

    private static void requireFit(List<Role> roles, Library library) {
        // Catalogs round to the minute.
        double rounding = library.kind() == Library.Kind.CATALOG ? Math.min(60, library.objectSeconds() / 10) : 1e-3;
        List<String> tooLong = roles.stream()
                .filter(role -> role.video().seconds()
                        > role.entry().objects()
                                        * library.objectSeconds()
                                        * (1 + library.fit().maxCompression())
                                + rounding)
                .map(role -> "%s (%s)"
                        .formatted(
                                role.video().file(),
                                Durations.format(role.video().seconds())))
                .toList();
        if (!tooLong.isEmpty()) {
            throw new BadInputException(
                    "longer than the plan allows: %s. Plan again from the folder, with library.media."
                            .formatted(Figures.some(tooLong)));
        }
    }

    /** A name without what file systems and people change: case, accents and punctuation. */
    private static String plain(String name) {
        String letters = Normalizer.normalize(name, Normalizer.Form.NFKD)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N}]", "");
        return letters.isEmpty() ? name : letters;
    }
}
