package popcorn.system.manual;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A Markdown file of the project. */
record Page(Path file, String text) {
    static final Path ROOT = Path.of(System.getProperty("popcorn.root"));
    private static final Pattern FENCE = Pattern.compile("(?ms)^```(\\w*)(?: title=\"([^\"]+)\")?\n(.*?)^```$");

    /** A fenced block. One with a title is a file that the reader is told to save. */
    record Block(String language, Optional<String> title, String text) {}

    static Page at(String path) throws IOException {
        return new Page(ROOT.resolve(path).normalize(), Files.readString(ROOT.resolve(path)));
    }

    static List<Page> all() throws IOException {
        var pages = new ArrayList<>(
                List.of(at("README.md"), at("CHANGELOG.md"), at("CONTRIBUTING.md"), at("infra/packing/README.md")));
        try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
            for (Path file : files.filter(each -> each.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                pages.add(at(file.toString()));
            }
        }
        return pages;
    }

    List<Block> blocks() {
        return FENCE.matcher(text)
                .results()
                .map(found -> new Block(found.group(1), Optional.ofNullable(found.group(2)), found.group(3)))
                .toList();
    }

    Stream<String> inProse(String regex) {
        return Pattern.compile(regex)
                .matcher(FENCE.matcher(text).replaceAll(""))
                .results()
                .map(found -> found.group(1));
    }

    Stream<String> links() {
        return inProse("]\\(([^)\\s]+)\\)").filter(link -> !link.startsWith("https://"));
    }

    Path targetOf(String link) {
        return link.startsWith("#")
                ? file
                : file.resolveSibling(StringUtils.substringBefore(link, "#")).normalize();
    }

    /** As GitHub makes them of headings. */
    List<String> anchors() {
        return inProse("(?m)^#+ (.*)")
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @Override
    public String toString() {
        return ROOT.relativize(file).toString();
    }
}
