package popcorn.cli.pack;

import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import popcorn.base.BadInputException;
import popcorn.plan.TextFile;
import popcorn.server.auth.Grant;

/** A file with one subscriber on each line, as a text editor or a spreadsheet saves it. */
final class SubscriberList {
    private static final int MAX_BYTES = 32 << 20;
    private static final Pattern HEADING =
            Pattern.compile("(?i)(subscriber|name|user ?(name)?|e-?mail( address)?|login|student|id)s?");

    /** A report may have a title and a few notes above its heading. */
    private static final int HEADING_LINES = 6;

    /** One cell, which a spreadsheet puts in quotes if it holds a separator, and any empty ones after it. */
    private static final Pattern CELL = Pattern.compile("(?:\"((?:[^\"]|\"\")*+)\"|(?!\")([^,;\t]*+))[,;\t ]*+");

    private SubscriberList() {}

    /** In their order, each once. */
    static List<String> read(Path file, Consumer<String> warn) {
        List<String> lines = TextFile.read(file, MAX_BYTES, warn).lines().toList();
        var names = new LinkedHashSet<String>();
        for (int number = 1; number <= lines.size(); number++) {
            String place = file + ":" + number;
            Matcher cell =
                    CELL.matcher(lines.get(number - 1).replace('\u00a0', ' ').strip());
            if (!cell.matches()) {
                throw new BadInputException(
                        "%s: this line has several columns, or half of one. Save only the column of names, or put a name with a comma in quotes."
                                .formatted(place));
            }
            String text = cell.group(1) == null ? cell.group(2) : cell.group(1).replace("\"\"", "\"");
            if ((names.isEmpty() || (number <= HEADING_LINES && number < lines.size()))
                    && HEADING.matcher(text.strip()).matches()) {
                if (!names.isEmpty()) {
                    throw new BadInputException(
                            "%s: '%s' looks like a heading. Delete the lines above it, or if it is a name, move it to the end."
                                    .formatted(place, text));
                }
                warn.accept("%s: '%s' is taken for a heading, and gets no link.".formatted(place, text));
            } else if (!text.isBlank()
                    && !names.add(Grant.nameOf(text)
                            .orElseThrow(() -> new BadInputException(
                                    "%s: a subscriber's name is 1 to 128 printable characters.".formatted(place))))) {
                warn.accept("%s: %s is listed again, and gets one link.".formatted(place, text));
            }
        }
        if (names.isEmpty()) {
            throw new BadInputException("%s names nobody. Write one subscriber on each line.".formatted(file));
        }
        return List.copyOf(names);
    }
}
