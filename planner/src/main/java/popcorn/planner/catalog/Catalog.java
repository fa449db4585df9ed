package popcorn.planner.catalog;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import popcorn.core.BadInputException;
import popcorn.core.io.InputFiles;
import popcorn.core.plan.Library;
import popcorn.core.units.BitRate;
import popcorn.core.units.Durations;
import popcorn.core.units.Figures;
import popcorn.media.VideoFile;

/**
 * The titles to serve.
 *
 * @param named false if the spec gave only a count
 * @param folder set if the titles are files or videos
 */
public record Catalog(
        List<Film> films,
        boolean named,
        List<Library.Skipped> skipped,
        Library.Kind kind,
        @Nullable Path folder,
        List<String> warnings) {

    /** A title and its running time. */
    public record Film(String name, double seconds) {}

    public static Catalog uniform(int titles, Duration each) {
        return new Catalog(
                Collections.nCopies(titles, new Film("", Durations.seconds(each))),
                false,
                List.of(),
                Library.Kind.CATALOG,
                null,
                List.of());
    }

    /** A file runs for as long as it takes to deliver at the bitrate. */
    public static Catalog ofFiles(Path folder, BitRate bitrate, Library.Kind kind) {
        var films = new ArrayList<Film>();
        try {
            for (Map.Entry<String, Path> file : InputFiles.titlesIn(folder).entrySet()) {
                films.add(new Film(file.getKey(), Files.size(file.getValue()) / bitrate.bytesPerSecond()));
            }
            return new Catalog(films, true, List.of(), kind, folder.toRealPath(), List.of());
        } catch (IOException e) {
            throw new BadInputException("cannot read %s.".formatted(InputFiles.describe(e)), e);
        }
    }

    public static Catalog ofVideos(Path folder) {
        VideoFile.Folder found = VideoFile.allIn(folder);
        return new Catalog(
                found.videos().entrySet().stream()
                        .map(video -> new Film(video.getKey(), video.getValue().seconds()))
                        .toList(),
                true,
                List.of(),
                Library.Kind.MEDIA,
                folder.toAbsolutePath().normalize(),
                found.others().isEmpty()
                        ? List.of()
                        : List.of("Left out, since they are not videos: %s.".formatted(Figures.some(found.others()))));
    }

    public double totalSeconds() {
        return films.stream().mapToDouble(Film::seconds).sum();
    }
}
