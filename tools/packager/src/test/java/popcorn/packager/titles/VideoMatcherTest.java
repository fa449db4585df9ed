package popcorn.packager.titles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.base.io.TitleFolder;
import popcorn.packager.job.Assignment;
import popcorn.packager.video.VideoFile;
import popcorn.packager.video.VideoFolder;
import popcorn.plan.Extent;
import popcorn.plan.Library;

class VideoMatcherTest {
    private static Library catalog(Map<String, Integer> minutes) {
        List<Library.Entry> entries = new TreeMap<>(minutes)
                .entrySet().stream()
                        .map(title -> new Library.Entry(title.getKey(), 60.0 * title.getValue(), 1, 1))
                        .toList();
        return new Library(
                        entries.size(),
                        0,
                        List.of(),
                        0,
                        new Extent(entries.size(), 12_000, 1000, 1, 8000),
                        new Library.Sizing(entries.size(), 0, 0, 0, 0.3, 0, 8000, 1, 1),
                        Library.Kind.CATALOG,
                        false,
                        null,
                        12_000,
                        null,
                        null,
                        List.of(),
                        null,
                        null,
                        entries)
                .withObjects(entries.size());
    }

    /** Each title's path. A file of no minutes is broken. */
    private static Map<String, String> cast(Map<String, Integer> titles, Map<String, Integer> files) {
        var found = new VideoFolder(new TreeMap<>(), new ArrayList<>(), List.of());
        files.forEach((path, minutes) -> {
            if (minutes == 0) {
                found.broken().add(new TitleFolder.Unreadable(path, Path.of(path), "it is empty"));
            } else {
                found.videos().put(path, new VideoFile(Path.of(path), 60.0 * minutes));
            }
        });
        return VideoMatcher.of(
                        Path.of("films"), found, catalog(titles), Assignment.whole(catalog(titles)), warning -> {})
                .stream()
                .collect(Collectors.toMap(
                        match -> match.entry().name(),
                        match -> match.video().file().toString()));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Heat|Heat (1995)/Heat (1995) Bluray-1080p.mkv",
                "Heat|Heat (1995) {imdb-tt0113277}.mkv",
                "Heat|Heat [tmdbid-949].mkv",
                "Heat|Heat (1995)/movie.mp4",
                "Heat|Crime/Heat - Final Cut.mp4",
                "Heat|Heat.1995.REMASTERED.1080p.x264-GROUP.mkv",
                "Heat|heat_720p.mp4",
                "Heat (1995)|Heat.1995.1080p.mkv",
                "Heat (1995)|Heat (1995) [edition-x].mkv",
                "2001: A Space Odyssey|2001 - A Space Odyssey (1968) WEBDL-2160p.mkv",
                "1917|1917 (2019)/1917.2019.mkv",
                "Blade Runner 2049|Blade.Runner.2049.2017.mkv",
                "Mission: Impossible - Fallout|Mission Impossible - Fallout (2018) - 4K.mkv"
            })
    void aManagersNameIsMatched(String title, String path) {
        assertThat(cast(Map.of(title, 100), Map.of(path, 101))).isEqualTo(Map.of(title, path));
    }

    @Test
    void aTitleTakesNeitherItsSequelNorItsTrailer() {
        Map<String, Integer> titles = Map.of("Blade Runner", 117, "Blade Runner 2049", 163);
        var files = new HashMap<>(Map.of(
                "Blade Runner 2049 (2017) 1080p.mkv", 163, "Blade Runner (1982)/Blade Runner (1982)-trailer.mkv", 2));
        assertThatThrownBy(() -> cast(titles, files)).hasMessageContaining("lacks Blade Runner.");
        files.put("Blade Runner (1982)/film.mkv", 116);
        assertThat(cast(titles, files))
                .containsEntry("Blade Runner", "Blade Runner (1982)/film.mkv")
                .hasSize(2);
    }

    @Test
    void aTitleWhoseVideoIsBrokenIsNotMissing() {
        assertThat(cast(Map.of("Heat", 170, "Up", 96), Map.of("Heat (1995) 1080p.mkv", 0, "Up.mkv", 96)))
                .containsOnlyKeys("Up");
    }

    @Test
    void aShardReadsItsOwnVideosAndThoseThatCouldBeMistakenForThem() {
        Library library = catalog(Map.of("Blade Runner", 117, "Blade Runner 2049", 163, "Heat", 170));
        List<String> paths =
                List.of("Blade Runner (1982)/film.mkv", "Blade.Runner.2049.2017.mkv", "Heat (1995).mkv", "stray.mkv");

        assertThat(VideoMatcher.candidates(paths, library, BitSet.valueOf(new long[] {0b010})))
                .containsExactlyInAnyOrderElementsOf(paths.subList(0, 2));
        assertThat(VideoMatcher.candidates(paths, library, BitSet.valueOf(new long[] {0b100})))
                .containsExactly("Heat (1995).mkv");
    }
}
