package popcorn.cli.watch;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import popcorn.base.BadInputException;
import popcorn.base.text.Suggestions;
import popcorn.base.units.Bytes;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.client.PopcornClient;
import popcorn.client.Title;
import popcorn.core.details.TitleName;

/** Finds the title that a person means, here and before any query is sent. */
final class TitleChoice {
    private TitleChoice() {}

    /** Throws unless just one title is meant. */
    static Title of(PopcornClient client, String typed) {
        List<Title> found = client.findAll(typed);
        if (found.isEmpty()) {
            throw new BadInputException(
                    "the library has no such title, and nothing was asked for. " + suggestion(client, typed));
        }
        if (found.size() > 1) {
            throw new BadInputException("%d titles have that name, and nothing was asked for. Give an id: %s."
                    .formatted(
                            found.size(),
                            Formats.some(found.stream()
                                    .map(title -> "'#%d' (%s, %s)".formatted(title.id(), length(title), title.name()))
                                    .toList())));
        }
        return found.getFirst();
    }

    private static String suggestion(PopcornClient client, String typed) {
        List<String> withWords = client.search(typed).stream()
                .map(title -> "'" + title.name() + "'")
                .toList();
        if (!withWords.isEmpty()) {
            return "Did you mean %s%s?".formatted(withWords.size() > 1 ? "one of " : "", Formats.some(withWords));
        }
        List<String> names = client.titles().stream().map(Title::name).toList();
        return Suggestions.nearest(typed, names)
                .or(() -> Suggestions.nearest(
                        typed, names.stream().map(TitleName::stem).toList()))
                .orElse("'popcorn list' shows the titles.");
    }

    static String length(Title title) {
        return title.runningTime()
                .map(time -> Durations.format(Durations.seconds(time)))
                .orElseGet(() -> new Bytes(title.bytes()).toString());
    }

    /** Where a title goes within a folder. */
    static Path fileName(Title title) {
        String name = title.runningTime().isPresent() ? TitleName.stem(title.name()) + ".mp4" : title.name();
        if (!safeAsPath(name)) {
            throw new BadInputException(
                    "the name of title #%d is not safe as a path, and nothing was asked for. Fetch it alone, with -o FILE."
                            .formatted(title.id()));
        }
        return Path.of(name);
    }

    /** A name is the distributor's text, so it may not lead out of a folder, or to a hidden file. */
    static boolean safeAsPath(String name) {
        return Stream.of(name.split("/", -1)).allMatch(part -> part.matches("[^.\\\\\\p{Cntrl}][^\\\\\\p{Cntrl}]*"));
    }
}
