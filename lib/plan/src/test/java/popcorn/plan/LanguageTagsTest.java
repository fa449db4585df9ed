package popcorn.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LanguageTagsTest {
    @ParameterizedTest
    @CsvSource({
        "pt,pt-BR,true",
        "pt-BR,por,true",
        "pt-BR,pt-PT,false",
        "no,nob,true",
        "nb,nor,true",
        "nb,nn,false",
        "Deutsch,ger,true",
        "en,enm,false",
        "zh,chi,true",
        "he,iw,true"
    })
    void aLanguageSelectsItsVarieties(String wanted, String tagged, boolean selected) {
        assertThat(new Languages(List.of(Languages.tagOf(wanted).orElseThrow()))
                        .rank(Languages.tagOf(tagged).orElseThrow())
                        .isPresent())
                .isEqualTo(selected);
    }

    @ParameterizedTest
    @CsvSource({"zh,Traditional,zh-Hant", "es,Latino,es-419", "sr,Latin,sr-Latn", "fr,Latin,fr", "pt,Commentary,pt"})
    void aTracksTitleNamesItsVariety(String tag, String title, String variety) {
        assertThat(Languages.varietyOf(tag, title)).isEqualTo(variety);
    }
}
