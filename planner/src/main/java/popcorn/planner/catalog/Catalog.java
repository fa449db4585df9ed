package popcorn.planner.catalog;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.io.InputFiles;
import popcorn.base.io.TitleFolder;
import popcorn.base.units.BitRate;
import popcorn.base.units.Durations;
import popcorn.core.details.Description;
import popcorn.plan.Languages;
import popcorn.plan.Library;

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
        List<String> warnings,
        Languages languages) {
    public Catalog(
            List<Film> films,
            boolean named,
            List<Library.Skipped> skipped,
            Library.Kind kind,
            @Nullable Path folder,
            List<String> warnings) {
        this(films, named, skipped, kind, folder, warnings, Languages.UNSTATED);
    }

    /**
     * A title and its running time.
     *
     * @param views its weight in the mix of requests
     * @param sha256 of its files, if they were hashed
     */
    public record Film(
            String name,
            double seconds,
            double views,
            @Nullable String sha256,
            @Nullable Description description) {
        public Film(String name, double seconds, double views, @Nullable String sha256) {
            this(name, seconds, views, sha256, null);
        }

        public Film hashed(String digest) {
            return new Film(name, seconds, views, digest, description);
        }

        public Film(String name, double seconds) {
            this(name, seconds, 1, null);
        }
    }

    public Catalog withFilms(List<Film> others) {
        return new Catalog(others, named, skipped, kind, folder, warnings, languages);
    }

    public Catalog in(Languages others) {
        return new Catalog(films, named, skipped, kind, folder, warnings, others);
    }

    /** The planner looks its results up by catalog, which should not take a pass over every title. */
    @Override
    public int hashCode() {
        return films.size();
    }

    /** The titles' places in the catalog, shortest first. Those of one length keep their order. */
    public int[] byLength() {
        return IntStream.range(0, films.size())
                .boxed()
                .sorted(Comparator.comparingDouble(title -> films.get(title).seconds()))
                .mapToInt(title -> title)
                .toArray();
    }

    /** The same, if no title were longer than this. */
    public Catalog cappedAt(double seconds) {
        return withFilms(films.stream()
                .map(film -> new Film(film.name, Math.min(seconds, film.seconds), film.views, film.sha256))
                .toList());
    }

    public double totalViews() {
        return films.stream().mapToDouble(Film::views).sum();
    }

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
        TitleFolder found = TitleFolder.list(folder).requireReadable();
        try {
            for (Map.Entry<String, Path> file : found.files().entrySet()) {
                films.add(new Film(file.getKey(), Files.size(file.getValue()) / bitrate.bytesPerSecond(), 1, null));
            }
            return new Catalog(films, true, List.of(), kind, folder.toRealPath(), found.notes());
        } catch (IOException e) {
            throw new BadInputException("cannot read %s.".formatted(InputFiles.describe(e)), e);
        }
    }

    public double totalSeconds() {
        return films.stream().mapToDouble(Film::seconds).sum();
    }
}
