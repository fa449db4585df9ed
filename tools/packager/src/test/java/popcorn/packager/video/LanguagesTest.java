package popcorn.packager.video;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.base.io.TitleFolder;
import popcorn.mp4.Movie;
import popcorn.plan.Languages;

/** Sounds and subtitles, fitted and then read back by ffmpeg. The sound in each language beeps at a time of its own. */
@Timeout(300)
@Execution(ExecutionMode.CONCURRENT)
class LanguagesTest {
    private static final DeliveryBudget PIPE = new DeliveryBudget(50_000, 0.5, 10_000_000, 1);
    private static final String CUE = "1\n00:00:01,000 --> 00:00:03,000\n%s\n";

    @TempDir
    static Path folder;

    private static Studio studio;
    private static Ffmpeg ffmpeg;

    private record Fitted(String notes, Path clear, Movie movie) {
        List<String> labels(Movie.Kind kind) {
            return movie.tracks(kind).stream()
                    .map(track -> track.label().describe())
                    .toList();
        }

        String text(int number) throws Exception {
            return new String(studio.ffmpeg("-i %s -map 0:s:%d -c:s text -f srt -".formatted(clear, number)), UTF_8)
                    .replace("\r", "")
                    .strip();
        }
    }

    @BeforeAll
    static void dub() throws Exception {
        studio = Studio.in(folder);
        ffmpeg = Ffmpeg.locate();
        studio.join("en.srt", CUE.formatted("Hello <i>there</i>").getBytes(UTF_8));
        studio.ffmpeg("-i plain.mp4 -vn -af adelay=1000 later.ac3");
        studio.ffmpeg("-i plain.mp4 -vn -t 2.5 -c copy short.m4a");
        studio.ffmpeg(
                "-i plain.mp4 -i en.srt -i later.ac3 -i short.m4a -map 0 -map 2 -map 0:a -map 3 -map 1 -map 1 -c copy"
                        + " -metadata:s:a:0 language=eng -metadata:s:a:1 language=fre -metadata:s:a:2 language=ita -disposition:a:2 comment"
                        + " -metadata:s:a:3 language=swe -metadata:s:s:0 language=eng -metadata:s:s:1 language=ger -metadata:s:s:1 title=Forced dubbed.mkv");
    }

    private static Path copy(String source, String target) throws IOException {
        Files.createDirectories(folder.resolve(target).getParent());
        return Files.copy(folder.resolve(source), folder.resolve(target));
    }

    private static Fitted fit(Path video, String... languages) throws Exception {
        var sidecars = new Sidecars(TitleFolder.list(video.getParent()));
        Path fitted = Files.createTempFile(folder, "fitted", "");
        VideoFitter.Result result = VideoFitter.run(
                ffmpeg,
                VideoFile.probe(
                        ffmpeg, video, sidecars.of(video.getFileName().toString()), new Languages(List.of(languages))),
                new Languages(List.of(languages)),
                PIPE,
                fitted,
                done -> {});
        assertThat(result.trial().movie().type()).matches("video/mp4; codecs=\"avc1.\\w+, mp4a.40.2\"");
        return new Fitted(
                String.join("; ", result.notes()),
                Studio.decrypt(fitted),
                result.trial().movie());
    }

    private static void assertBeeps(Fitted fitted, int sound, double... seconds) throws Exception {
        assertThat(studio.beeps(fitted.clear(), sound).stream()
                        .mapToDouble(each -> each)
                        .toArray())
                .containsExactly(seconds, within(0.06));
    }

    @Test
    void theSelectedTracksAreKeptInTheirOrderFromWithinAndBeside() throws Exception {
        Path video = copy("dubbed.mkv", "both/Film.mkv");
        studio.join(
                "both/Film.German.srt",
                CUE.formatted("Gr\u00fc\u00df dich, sch\u00f6ne G\u00e4ste").getBytes(ISO_8859_1));
        studio.join("both/film.es.srt", CUE.formatted("Hola").getBytes(UTF_8));
        studio.ffmpeg("-ss 1 -i plain.mp4 -vn both/Film.de.flac");

        Fitted fitted = fit(video, "fr", "en", "de", "it", "sv");

        assertThat(studio.ffprobe(
                                "-show_entries stream=codec_name:stream_tags=language:stream_disposition=default,forced",
                                fitted.clear())
                        .lines()
                        .filter(line -> !line.isEmpty())
                        .skip(1))
                .containsExactly(
                        "aac,1,0,fra",
                        "aac,0,0,eng",
                        "aac,0,0,deu",
                        "aac,0,0,swe",
                        "mov_text,0,0,eng",
                        "mov_text,0,0,deu",
                        "mov_text,0,1,deu");
        assertBeeps(fitted, 0, 3);
        assertBeeps(fitted, 1, 2);
        assertBeeps(fitted, 2, 1);
        assertBeeps(fitted, 3, 2);
        assertThat(studio.frames(fitted.clear())).hasSize(100);
        assertThat(fitted.text(0)).matches("1\n00:00:0(0,9|1,0).. --> 00:00:0(2,9|3,0)..\nHello there");
        assertThat(fitted.text(1)).endsWith("Gr\u00fc\u00df dich, sch\u00f6ne G\u00e4ste");
        assertThat(fitted.notes()).contains("dropped sound 3 (aac, ita), film.es.srt", "Film.German.srt is not UTF-8");
    }

    @Test
    void withoutLanguagesTheMainSoundAndAllSubtitlesStay() throws Exception {
        Path video = copy("dubbed.mkv", "main/Film.mkv");
        studio.join("main/Film.en.srt", CUE.formatted("Corrected").getBytes(UTF_8));

        Fitted plain = fit(video);

        assertThat(plain.labels(Movie.Kind.SOUND)).containsExactly("English");
        assertThat(plain.labels(Movie.Kind.SUBTITLES)).containsExactly("English", "English 2", "German, forced");
        assertThat(plain.text(0)).endsWith("Corrected");
        assertThat(VideoFile.probe(ffmpeg, video, List.of(), Languages.UNSTATED)
                        .droppedSounds(Languages.UNSTATED)
                        .values())
                .containsExactly("French", VideoFile.COMMENTARY, "Swedish");
        assertThat(fit(video, "none").movie().tracks()).hasSize(2);
        assertThat(fit(video, "ja").labels(Movie.Kind.SOUND)).containsExactly("English");
    }

    @Test
    void aTracksTitleSaysWhatItIs() throws Exception {
        Files.createDirectory(folder.resolve("titled"));
        studio.join(
                "signs.ass",
                "[Script Info]\nScriptType: v4.00+\n\n[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\nDialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,EXIT{a note}\n"
                        .getBytes(UTF_8));
        List<String> tags = List.of(
                "a:0 eng Director's Commentary",
                "a:1 eng Audio Description",
                "a:2 eng Main",
                "a:3 spa Castellano",
                "a:4 spa Latino",
                "a:5 eng Stereo",
                "s:0 eng Signs & Songs",
                "s:1 eng Full Subtitles",
                "s:2 chi Simplified",
                "s:3 chi Traditional");
        studio.ffmpeg(
                "-i plain.mp4 -i later.ac3 -i signs.ass -i en.srt -map 0:v -map 1 -map 1 -map 0:a -map 0:a -map 0:a -map 1 -map 2 -map 3 -map 3 -map 3 -c copy -disposition:a:0 default -disposition:a:2 0 -disposition:a:3 0 -disposition:a:4 0",
                Stream.concat(
                                tags.stream()
                                        .map(tag -> tag.split(" ", 3))
                                        .flatMap(tag -> Stream.of(
                                                "-metadata:s:" + tag[0],
                                                "language=" + tag[1],
                                                "-metadata:s:" + tag[0],
                                                "title=" + tag[2])),
                                Stream.of("titled/Film.mkv"))
                        .toArray());

        Fitted fitted = fit(folder.resolve("titled/Film.mkv"), "all");

        assertThat(fitted.labels(Movie.Kind.SOUND))
                .containsExactly("English", "Spanish (Spain)", "Spanish (Latin America)");
        assertBeeps(fitted, 0, 2);
        assertThat(fitted.labels(Movie.Kind.SUBTITLES))
                .containsExactly("English, forced", "English", "Chinese (Simplified)", "Chinese (Traditional)");
        assertThat(fitted.text(0)).endsWith("\nEXIT");
        assertThat(fitted.notes()).contains("Director's Commentary", "Audio Description", "Stereo");
    }

    @Test
    void aBadSidecarCostsOnlyItself() throws Exception {
        Path video = copy("plain.mp4", "bad/Film.mp4");
        studio.join("bad/Film.fr.srt", "not subtitles".getBytes(UTF_8));
        studio.join("bad/Film.fr.ac3", new byte[3000]);
        studio.join("bad/Film.it.srt", "1\n01:00:00,000 --> 01:00:01,000\nToo late\n".getBytes(UTF_8));
        studio.join(
                "bad/Film.pt-BR.sdh.vtt",
                "\ufeffWEBVTT\r\n\r\n00:01.000 --> 00:03.000\r\n<v Ana>Um &amp; dois\r\n\r\n00:02.000 --> 09:00.000\r\n&lt;b&gt;\r\n"
                        .getBytes(UTF_16LE));

        Fitted fitted = fit(video, "all");

        assertThat(fitted.labels(Movie.Kind.SOUND)).containsExactly("Unknown language");
        assertThat(fitted.labels(Movie.Kind.SUBTITLES)).containsExactly("Portuguese (Brazil), captions");
        assertThat(fitted.text(0))
                .contains("00:00:02,000 --> 00:00:03,000\nUm & dois\n<b>\n")
                .endsWith("00:00:03,000 --> 00:00:04,000\n<b>");
        assertThat(fitted.notes())
                .contains(
                        "left out Film.fr.ac3",
                        "left out Film.fr.srt: it is not SubRip",
                        "left out Film.it.srt: it has no text within the film");
    }

    @Test
    void everySoundOfJoinedRecordingsStaysInStep() throws Exception {
        byte[] recording = studio.ffmpeg("-i dubbed.mkv -map 0:v -map 0:a:0 -map 0:a:1 -c copy -t 4 -f mpegts -");
        Files.createDirectory(folder.resolve("joined"));
        studio.join("joined/News.ts", recording, recording);
        studio.join("joined/News.srt", "1\n00:00:06,000 --> 00:00:07,000\nLater\n".getBytes(UTF_8));

        Fitted fitted = fit(folder.resolve("joined/News.ts"), "all");

        List<Double> english = studio.beeps(fitted.clear(), 0);
        assertThat(english).hasSize(2);
        assertBeeps(fitted, 1, english.getFirst() + 1, english.getLast() + 1);
        assertThat(fitted.text(0)).matches("1\n00:00:0(5,9|6,0).*\nLater");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Alien.srt|Alien.mkv|Unknown language",
                "ALIEN.EN.SRT|Alien.mkv|English",
                "Alien_ger.srt|Alien.mkv|German",
                "Alien.Fran\u00e7ais.forced.ass|Alien.mkv|French, forced",
                "Alien.hi.srt|Alien.mkv|Hindi",
                "Alien.en.hi.srt|Alien.mkv|English, captions",
                "Alien.en-cc.srt|Alien.mkv|English, captions",
                "Alien.zh_Hant.srt|Alien.mkv|Chinese (Traditional)",
                "Alien (Spanish).srt|Alien.mkv|Spanish",
                "Alien 3.en.srt|Alien 3.mkv|English",
                "Alien.v2.pt_BR.srt|Alien.mkv|Portuguese (Brazil)",
                "Alien 4.en.srt||",
                "Aliens.srt||",
                "Alien.Covenant.srt||"
            })
    void aSidecarIsKnownByItsName(String name, String owner, String label) {
        var files = new TreeMap<String, Path>();
        Stream.of("Alien.mkv", "Alien 3.mkv", name).forEach(title -> files.put(title, Path.of("file")));
        var sidecars = new Sidecars(new TitleFolder(files, List.of(), List.of()));
        for (String video : List.of("Alien.mkv", "Alien 3.mkv")) {
            assertThat(sidecars.of(video).stream()
                            .map(sidecar -> sidecar.label().describe())
                            .toList())
                    .isEqualTo(video.equals(owner) ? List.of(label) : List.of());
        }
    }
}
