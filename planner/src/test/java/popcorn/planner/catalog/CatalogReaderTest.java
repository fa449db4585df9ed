package popcorn.planner.catalog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import popcorn.base.BadInputException;
import popcorn.core.details.Description;
import popcorn.plan.Library;
import popcorn.planner.Fixtures;

class CatalogReaderTest {
    private static final List<Catalog.Film> FILMS =
            List.of(new Catalog.Film("Am\u00e9lie", 122 * 60), new Catalog.Film("1917", 119 * 60));

    @TempDir
    Path folder;

    private Catalog read(String text, Hints hints) throws IOException {
        return CatalogReader.read(Files.writeString(folder.resolve("films.csv"), text), hints);
    }

    private Catalog read(String text) throws IOException {
        return read(text, Hints.NONE);
    }

    @ParameterizedTest
    @CsvSource({
        "netflix-2021.csv,6128,610209,2679",
        "hours-and-minutes.csv,207,27152,0",
        "semicolons-latin1.csv,1592,167446,68"
    })
    void realCatalogs(String name, int titles, int minutes, int skipped) {
        Catalog catalog = CatalogReader.read(Fixtures.shared("catalogs/" + name), Hints.NONE);
        assertThat(catalog.films()).hasSize(titles);
        assertThat(catalog.totalSeconds()).isEqualTo(60.0 * minutes);
        assertThat(catalog.skipped().stream().mapToInt(Library.Skipped::rows).sum())
                .isEqualTo(skipped);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "title,duration\nAm\u00e9lie,122\n1917,119\n",
                "title,duration\nAm\u00e9lie,\uff11\uff12\uff12\n1917,\uff11\uff1a\uff15\uff19\uff1a\uff10\uff10\n",
                "\uFEFFTitle;Runtime (min)\r\nAm\u00e9lie;122,0\r\n\r\n;\r\n1917;119",
                "Film lengths\n\nyear|name|length\r2001|Am\u00e9lie|2h 2m\r2019|1917|PT1H59M\r",
                "sep=;\nprimaryTitle;runtimeSeconds\nAm\u00e9lie;7320\n1917;7140\n",
                "title\tDuration (h:mm)\nAm\u00e9lie\t2:02\n1917\t1:59\n",
                "\"what\", \"how long\"\n\"Am\u00e9lie\", \"122 min\"\n\"1917\", \"1:59:00\"\n",
                "title,duration_ms\nAm\u00e9lie,\"7,320,000\"\n1917,7.14e6\n",
                "[{\"title\":\"Am\u00e9lie\",\"genres\":[{\"name\":\"x\"}],\"runtime\":122},{\"runtime\":\"119\",\"title\":1917}]",
                "{\"Items\":[{\"Name\":\"Am\u00e9lie\",\"OriginalTitle\":\"Le Fabuleux\",\"RunTimeTicks\":73200000000},{\"Name\":\"1917\",\"RunTimeTicks\":71400000000}],\"TotalRecordCount\":2}",
                "{\"MediaContainer\":{\"size\":2,\"Meta\":{\"Type\":[{\"title\":\"x\"}]},\"Metadata\":[{\"title\":\"Am\u00e9lie\",\"duration\":7320000,\"Media\":[{\"duration\":1}]},{\"title\":\"1917\",\"duration\":7140000}]}}",
                "{\"id\":1,\"jsonrpc\":\"2.0\",\"result\":{\"limits\":{\"total\":2},\"movies\":[{\"label\":\"Am\u00e9lie\",\"runtime\":7320},{\"label\":\"1917\",\"runtime\":7140}]}}",
                "<?xml version='1.0'?>\n<MediaContainer><Video title='Am&#233;lie' duration='7320000'><Media duration='1'/></Video><Video title='1917' duration='7140000'/></MediaContainer>\n",
                "<videodb><version>1</version><movie><title>Am\u00e9lie</title><actor><name>x</name></actor><runtime>122</runtime></movie><movie><title><![CDATA[1917]]></title><runtime>119</runtime></movie></videodb>",
                "{\"page\":1,\"results\":[{\"title\":\"Am\u00e9lie\",\"runtime\":122},{\"title\":\"1917\",\"runtime\":119.0}]}",
                "{\"title\":\"Am\u00e9lie\",\"cast\":[{\"name\":\"x\"}],\"runtime\":122}\n{\"title\":\"1917\",\"runtime\":119}\n"
            })
    void anyFormGivesTheSameFilms(String text) throws IOException {
        Catalog catalog = read(text);
        assertThat(catalog.films())
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("description")
                .isEqualTo(FILMS);
        assertThat(catalog.skipped()).isEmpty();
        assertThat(catalog.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ISO-8859-1", "UTF-16", "UTF-16LE", "UTF-16BE", "x-UTF-16LE-BOM"})
    void anyEncodingGivesTheSameFilms(String charset) throws IOException {
        Path file = Files.writeString(
                folder.resolve("films.csv"), "title,duration\nAm\u00e9lie,122\n1917,119\n", Charset.forName(charset));
        Catalog catalog = CatalogReader.read(file, Hints.NONE);
        assertThat(catalog.films()).isEqualTo(FILMS);
        assertThat(catalog.warnings())
                .singleElement()
                .asString()
                .contains("is not UTF-8, and was read as " + (charset.contains("UTF-16") ? "UTF-16" : "windows-1252"));
    }

    @ParameterizedTest
    @CsvSource({"1,was read as", "30,'UTF-8 but for some bytes, the first on line 32'"})
    void aStrayByteIsNeverPassedOverInSilence(int accented, String note) throws IOException {
        Path file = Files.writeString(
                folder.resolve("films.csv"), "title,minutes\n" + "Am\u00e9lie,100\n".repeat(accented));
        Files.write(file, "Ocean\u0092s Eleven,100\n".getBytes(ISO_8859_1), StandardOpenOption.APPEND);
        Catalog catalog = CatalogReader.read(file, Hints.NONE);
        assertThat(catalog.films()).hasSize(accented + 1);
        assertThat(catalog.warnings()).singleElement().asString().contains(note);
        if (accented > 1) {
            assertThat(catalog.films().getFirst().name()).isEqualTo("Am\u00e9lie");
        }
    }

    @Test
    void windowsPunctuationFarIntoAFileIsRead() throws IOException {
        String text = "title,minutes\nAm\u00e9lie,1\n" + "The Story of the Year,1\n".repeat(1000) + "Ocean\u2019s,1\n";
        Path file = Files.writeString(folder.resolve("films.csv"), text, Charset.forName("windows-1252"));
        assertThat(CatalogReader.read(file, Hints.NONE).films().getLast().name())
                .isEqualTo("Ocean\u2019s");
    }

    @Test
    void xmlCannotNameOtherFiles() throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), "secret");
        assertThatThrownBy(() -> read(
                        "<!DOCTYPE a [<!ENTITY x SYSTEM '%s'>]>\n<a><b><title>&x;</title><runtime>9</runtime></b></a>"
                                .formatted(secret.toUri())))
                .hasMessageContaining("films.csv:2: this is not valid XML");
    }

    @Test
    void skippedRowsAreCountedByReasonWithTheirLines() throws IOException {
        Catalog catalog = read(
                "title,duration,note\nA,90,\"two\nlines\"\nB,,\nC,N/A,\nD,0,\nE,2 Seasons,\nF,long,\nI, Robot,115,x\nA,30,\nTotal,120,\nG,9");
        assertThat(catalog.films()).extracting(Catalog.Film::name).containsExactly("A", "A");
        assertThat(catalog.skipped())
                .extracting(Library.Skipped::lines)
                .containsExactly(
                        List.of(4, 5), List.of(6), List.of(7), List.of(8), List.of(9), List.of(11), List.of(12));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"duration,title\n90,A\n95,\"B, the", "{\"title\":\"A\",\"duration\":90}\n{\"title\":\"B\",\"dura"
            })
    void aCutOffLastRowIsSkipped(String text) throws IOException {
        Catalog catalog = read(text);
        assertThat(catalog.films()).hasSize(1);
        assertThat(catalog.skipped())
                .extracting(Library.Skipped::reason)
                .containsExactly("cut off by the end of the file");
    }

    @Test
    void aTsvMayHoldBareQuotes() throws IOException {
        assertThat(read("title\tduration\n\"Weird\t90\n12\" Single\t91\n\"Crocodile\" Dundee\t97\n")
                        .films())
                .extracting(Catalog.Film::name)
                .containsExactly("\"Weird", "12\" Single", "\"Crocodile\" Dundee");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "title,duration/A,1:38|:2:|library.clock_format",
                "title,duration/A,\"98,5\"|:2:|library.decimal_mark",
                "title;seconds/A;90/B;5.880|:3:|library.decimal_mark",
                "title,runtime,length/A,1,2|:1:|library.duration_column",
                "title,year/A,1999|:1:|library.duration_column",
                "title,duration/A,90/\"B,91/C,92/D,93|:3:|a quote opens here",
                "A,90 min/B,91 min|:1:|no header"
            })
    void whatIsAmbiguousNamesItsLineAndRemedy(String text, String line, String remedy) {
        assertThatThrownBy(() -> read(text.replace('/', '\n')))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("films.csv" + line, remedy);
    }

    @Test
    void hintsSettleIt() throws IOException {
        assertThat(read("a,b,c\nx,y,1:38\nx,z,\"1,5\"\n", new Hints("b", "c", 3600.0, 60.0, true, null))
                        .films())
                .containsExactly(new Catalog.Film("y", 98), new Catalog.Film("z", 5400));
    }

    @Test
    void deepJsonIsRefused() {
        assertThatThrownBy(() -> read("[".repeat(100_000)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("depth");
    }

    @Test
    void theUsualColumnsDescribeATitle() throws IOException {
        Catalog catalog = read("""
                Title,Runtime,Release Date,Overview,Series,Season,Episode,Poster
                Lies,45,2017-12-01,"Two lines,
                and a comma",Dark,Season 1,2.0,art/dark.jpg
                Heat,170,n/a,N/A,,,-1,https://posters.invalid/heat.jpg
                """);
        assertThat(catalog.films())
                .extracting(Catalog.Film::description)
                .containsExactly(
                        new Description(
                                null,
                                2017,
                                "Two lines, and a comma",
                                "Dark",
                                1,
                                2,
                                folder.resolve("art/dark.jpg").toString()),
                        null);
        assertThat(catalog.warnings()).singleElement().asString().contains("1 title", "web address for a poster");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Genre", "genres", "listed_in", "Category"})
    void genresAreAListInOneCell(String column) throws IOException {
        assertThat(read("title,duration," + column + "\nHeat,170,\"Crime, Drama|Thriller\"\nUp,96,\n")
                        .films())
                .extracting(Catalog.Film::description)
                .containsExactly(Description.NONE.withGenresIn("Crime,Drama,Thriller"), null)
                .first()
                .satisfies(heat -> assertThat(heat.genres()).containsExactly("Crime", "Drama", "Thriller"));
    }
}
