package popcorn.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import popcorn.base.BadInputException;

class TextFileTest {
    @Property(seed = "1", tries = 300)
    void utf8IsNeverTakenForAnythingElse(@ForAll long seed) {
        var random = new Random(seed);
        String text =
                "the story of the man and the woman who are in the house of their father,90\n".repeat(random.nextInt(5))
                        + random.ints(1 + random.nextInt(3), 0xa1, random.nextBoolean() ? 0x180 : 0xa000)
                                .mapToObj(Character::toString)
                                .collect(Collectors.joining());
        assertThat(TextFile.decode(text.getBytes(UTF_8), Path.of("x"), Assertions::fail))
                .isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a\nb\n", "a\r\nb\r\n", "a\rb\r", "a\r\r\nb\n", "\uFEFFa\nb\n", "a\nb\n\u001a"})
    void everyEditorsLinesAreTheSameLines(String saved) {
        assertThat(TextFile.decode(saved.getBytes(UTF_8), Path.of("x"), Assertions::fail))
                .isEqualTo("a\nb\n");
    }

    @ParameterizedTest
    @CsvSource({
        "504b030414000600,a workbook or an archive",
        "1f8b0800,a workbook or an archive",
        "7f454c4602010100000000,not a text file"
    })
    void whatIsNotTextIsNamed(String hex, String message) {
        assertThatThrownBy(() -> TextFile.decode(HexFormat.of().parseHex(hex), Path.of("x"), warning -> {}))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }
}
