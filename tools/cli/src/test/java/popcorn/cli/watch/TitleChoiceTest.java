package popcorn.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TitleChoiceTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"", "/etc/passwd", "../up", "a/../../up", ".bashrc", "a/.ssh/id", "a/", "a//b", "a\\b", "a\nb"})
    void aNameThatLeadsElsewhereIsNoPath(String name) {
        assertThat(TitleChoice.safeAsPath(name)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "pool/main/libc6_2.36-9+deb12.deb", "Łódź (1999)/S01 E02.mp4"})
    void anOrdinaryOneIs(String name) {
        assertThat(TitleChoice.safeAsPath(name)).isTrue();
    }
}
