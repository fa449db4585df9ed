package popcorn.base.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.NotLinkException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import popcorn.base.BadInputException;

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
    void aFailureThatJavaGivesNoReasonForStillGetsOne() {
        assertThat(Stream.of(
                                new DirectoryNotEmptyException("x"),
                                new NotDirectoryException("x"),
                                new FileSystemLoopException("x"),
                                new NotLinkException("x"))
                        .map(InputFiles::describe))
                .containsExactly(
                        "x: the folder is not empty",
                        "x: it is not a folder",
                        "x: it links to a folder that holds it",
                        "x: NotLinkException");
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
    void whatAKilledProcessStagedIsSweptAndWhatALiveOneDidIsNot() throws IOException {
        String dead = ".popcorn-" + UUID.randomUUID();
        Files.createDirectories(folder.resolve(dead + ".part/half"));
        Files.createFile(folder.resolve(dead + ".lock"));
        Files.createFile(folder.resolve(".popcorn-" + UUID.randomUUID() + ".part"));
        Files.createFile(folder.resolve(".popcorn-notes.part"));
        try (Staged live = Staged.file(folder.resolve("one"))) {
            Staged.file(folder.resolve("two")).close();
            live.commit("kept");
        }
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("one", ".popcorn-notes.part");
    }

    @Test
    void aFailedWriteNamesItsFile() {
        assumeTrue(Files.exists(Path.of("/dev/full")));
        assertThatThrownBy(() ->
                        OutputFiles.writing(Path.of("film.mp4"), () -> Files.write(Path.of("/dev/full"), new byte[1])))
                .hasMessageStartingWith("film.mp4: ");
    }
}
