package popcorn.client.internal.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import popcorn.base.BadInputException;
import popcorn.base.concurrent.Clock;
import popcorn.core.details.Description;
import popcorn.mp4.Movie;
import popcorn.mp4.TrackLabel;

class PlayerFolderTest {
    private static final Card HEAT = new Card("Heat.mkv", Description.NONE, 100.0);

    @TempDir
    Path home;

    private PlayerFolder open(String key) throws IOException {
        return PlayerFolder.open(home.resolve("service"), home.resolve(key));
    }

    @Test
    void onlyOnePlayerHasItAndOnlyUnderItsOwnKey() throws IOException {
        try (PlayerFolder folder = open("key")) {
            new History(folder, Clock.system()).note(HEAT, 42, false);
            assertThatThrownBy(() -> open("key")).hasMessageContaining("another 'popcorn play'");
            assertThatThrownBy(() -> PlayerFolder.erase(home.resolve("service"), Set.of()))
                    .hasMessageContaining("another 'popcorn play'");
        }
        assertThatThrownBy(() -> open("other key")).hasMessageContaining("Put that key back");
        try (PlayerFolder folder = open("key")) {
            assertThat(new History(folder, Clock.system()).positionIn(HEAT)).isEqualTo(42);
        }
        PlayerFolder.erase(home.resolve("service"), Set.of(PlayerFolder.Part.HISTORY));
        try (PlayerFolder folder = open("key")) {
            assertThat(new History(folder, Clock.system()).recent()).isEmpty();
        }
    }

    @Test
    void aSoundAndASubtitleThatAreChosenAtOnceAreBothKept() throws IOException {
        try (PlayerFolder folder = open("key")) {
            var history = new History(folder, Clock.system());
            for (String language : List.of("de", "en", "es", "fr", "it", "ja", "pl", "pt")) {
                var label = new TrackLabel(language, TrackLabel.Role.PLAIN);
                Stream.of(Movie.Kind.SOUND, Movie.Kind.SUBTITLES)
                        .parallel()
                        .forEach(kind -> history.prefer(kind, Optional.of(label)));
                assertThat(new History(folder, Clock.system()).preferences())
                        .isEqualTo(new History.Preferences(label, label));
            }
        }
    }

    @Test
    void aRecordShowsNoNameAndOpensOnlyWholeAndInItsPlace() throws IOException {
        try (PlayerFolder folder = open("key")) {
            folder.write("short", HEAT);
            folder.write("long", new Card("Heat".repeat(200), Description.NONE, null));
            assertThat(folder.resolve("short"))
                    .hasSize(Files.size(folder.resolve("long")))
                    .content(ISO_8859_1)
                    .doesNotContain("Heat");

            folder.write("mine", new PlayerFolder.KeyCheck(1));
            assertThat(folder.read("mine", PlayerFolder.KeyCheck.class)).isPresent();
            byte[] sealed = Files.readAllBytes(folder.resolve("mine"));
            Files.write(folder.resolve("moved"), sealed);
            assertThat(folder.read("moved", PlayerFolder.KeyCheck.class)).isEmpty();
            for (int length : new int[] {0, 5, sealed.length - 1}) {
                Files.write(folder.resolve("mine"), Arrays.copyOf(sealed, length));
                assertThat(folder.read("mine", PlayerFolder.KeyCheck.class)).isEmpty();
            }
        }
    }

    @Test
    void aLaterReleasesFolderIsLeftAlone() throws IOException {
        try (PlayerFolder folder = open("key")) {
            folder.write("key-check", new PlayerFolder.KeyCheck(PlayerFolder.FORMAT_VERSION + 1));
        }
        byte[] before = Files.readAllBytes(home.resolve("service/key-check"));
        assertThatThrownBy(() -> open("key"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("format");
        assertThat(home.resolve("service/key-check")).hasBinaryContent(before);
    }
}
