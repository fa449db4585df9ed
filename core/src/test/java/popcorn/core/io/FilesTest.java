package popcorn.core.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import popcorn.core.BadInputException;

class FilesTest {
    @TempDir
    Path folder;

    public record Sample(
            int formatVersion, String name, @Nullable String note, List<Integer> sizeBytes) {}

    private static Sample read(String json) {
        return Json.read(json.replace('\'', '"').getBytes(UTF_8), "x.json", Sample.class, "sample", 1);
    }

    @Test
    void onlyNullableKeysMayBeAbsent() {
        assertThat(read("\uFEFF{'format_version':1,'name':'a','size_bytes':[2],'later':3}"))
                .isEqualTo(new Sample(1, "a", null, List.of(2)));
        assertThatThrownBy(() -> read("{'format_version':1,'name':'a'}")).hasMessageContaining("size_bytes is missing");
        assertThatThrownBy(() -> read("{'format_version':1,'name':'a','size_bytes':[null]}"))
                .hasMessageContaining("size_bytes[0] is missing");
    }

    @Test
    void badDocumentsAreNamedWithTheirLine() {
        assertThatThrownBy(() -> read("{'format_version':2}")).hasMessageContaining("Upgrade");
        assertThatThrownBy(() -> read("[]")).hasMessageContaining("no format_version");
        assertThatThrownBy(() -> read("{'format_version':1,\n'size_bytes':['x']}"))
                .hasMessageStartingWith("x.json:2:")
                .hasMessageContaining("size_bytes[0]");
        assertThatThrownBy(() -> read("{'format_version':1,\n\n'name':"))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("x.json:3:");
        assertThatThrownBy(() -> read("{'a':" + "[".repeat(10_000))).isInstanceOf(BadInputException.class);
    }

    @Test
    void stagedOutputAppearsOnlyWhenCommitted() throws IOException {
        Path file = Files.writeString(folder.resolve("out"), "old");
        try (Staged abandoned = Staged.file(file)) {
            Files.writeString(abandoned.path(), "half");
        }
        assertThat(folder.toFile().list()).containsExactly("out");
        assertThat(file).hasContent("old");
        Staged.write(file, "new");
        assertThat(file).hasContent("new");
        assertThatThrownBy(() -> Staged.write(folder.resolve("no/such"), ""))
                .hasMessageContaining("no such file or folder");
    }

    @Test
    void titlesArePathsAndHiddenFilesAreLeftOut() throws IOException {
        for (String name : List.of("b", "series/a", ".DS_Store", ".git/config")) {
            Files.createDirectories(folder.resolve(name).getParent());
            Files.createFile(folder.resolve(name));
        }
        assertThat(InputFiles.titlesIn(folder).keySet()).containsExactly("b", "series/a");
    }
}
