package popcorn.system.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine.Model.CommandSpec;

/** Holds the manual to the code. {@link GuidesTest} runs the guides. */
class ManualTest {
    private static final Pattern COMMAND =
            Pattern.compile("(?:\\$ |bin/)?((?:planner|popcorn) [a-z].*?)(?: +[#|&].*)?");

    static List<Page> pages() throws IOException {
        return Page.all();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToAFileAndAHeading(Page page) {
        assertThat(page.links().toList()).allSatisfy(link -> requireTarget(page.targetOf(link), link));
    }

    /** Markdown would show it as more of the paragraph. */
    @ParameterizedTest
    @MethodSource("pages")
    void noIndentedCodeRunsOnFromProse(Page page) {
        assertThat(page.inProse("(?m)^(\\S.*\\n {4}.*)")).isEmpty();
    }

    private static void requireTarget(Path file, String link) throws IOException {
        assertThat(file).exists();
        if (link.contains("#")) {
            assertThat(Page.at(file.toString()).anchors()).contains(StringUtils.substringAfter(link, "#"));
        }
    }

    @Test
    void theReadmeLinksToEveryPage() throws IOException {
        Page readme = Page.at("README.md");
        assertThat(readme.links().map(readme::targetOf).toList())
                .containsAll(pages().stream()
                        .map(Page::file)
                        .filter(file -> file.startsWith(Page.ROOT.resolve("docs")))
                        .toList());
    }

    @Test
    void messagesAndCommentsNameOnlyPagesThatExist() throws Exception {
        Process grep = new ProcessBuilder(
                        "grep",
                        "-rhoE",
                        "--binary-files=without-match",
                        "--exclude-dir=target",
                        "--exclude-dir=node_modules",
                        "--exclude-dir=.git",
                        "--exclude-dir=format-*",
                        "docs/[a-z/-]+\\.(md|json)",
                        ".")
                .directory(Page.ROOT.toFile())
                .start();
        assertThat(grep.inputReader(UTF_8).lines().distinct().toList())
                .isNotEmpty()
                .allSatisfy(path -> requireTarget(Page.ROOT.resolve(path), path));
    }

    /** The changelog also names what has gone, and the protocol's labels only look like commands. */
    @Test
    void everyCommandThatIsShownExistsAndHasItsOptions() throws IOException {
        List<CommandSpec> known =
                References.programs().stream().flatMap(References::leaves).toList();
        List<String> shown = pages().stream()
                .filter(page ->
                        !page.file().endsWith("CHANGELOG.md") && !page.file().endsWith("protocol.md"))
                .flatMap(page -> Stream.concat(
                        page.inProse("`([^`]+)`"),
                        page.blocks().stream()
                                .filter(block -> block.language().matches("sh|console"))
                                .flatMap(block -> block.text().lines())))
                .map(COMMAND::matcher)
                .filter(Matcher::matches)
                .map(found -> found.group(1))
                .toList();
        assertThat(shown)
                .hasSizeGreaterThan(100)
                .allSatisfy(line -> assertThat(known)
                        .as(line)
                        .filteredOn(command -> (line + " ").startsWith(command.qualifiedName() + " "))
                        .singleElement()
                        .satisfies(command ->
                                assertThat(command.optionsMap().keySet()).containsAll(optionsIn(line))));
    }

    private static List<String> optionsIn(String line) {
        return Pattern.compile("(?<= )--?[a-z][a-z-]*")
                .matcher(line)
                .results()
                .map(MatchResult::group)
                .toList();
    }

    @Test
    void theJavaGuidesSnippetsAreFromTheExample() throws IOException {
        String example = StringUtils.deleteWhitespace(Files.readString(Page.ROOT.resolve("examples/java/pom.xml"))
                + Files.readString(Page.ROOT.resolve("examples/java/src/main/java/example/Fetch.java")));
        assertThat(Page.at("docs/guides/java.md").blocks())
                .filteredOn(block -> block.language().matches("java|xml"))
                .isNotEmpty()
                .allSatisfy(block -> assertThat(example).contains(StringUtils.deleteWhitespace(block.text())));
    }

    @Test
    void theGeneratedPagesAreCurrent() throws IOException {
        for (var page : Map.of("commands.md", References.commands(), "spec-keys.md", References.specKeys())
                .entrySet()) {
            Path file = Page.ROOT.resolve("docs/reference").resolve(page.getKey());
            if (Boolean.getBoolean("popcorn.manual.renew")) {
                Files.writeString(file, page.getValue());
            }
            assertThat(file).as("run 'make manual'").hasContent(page.getValue());
        }
    }
}
