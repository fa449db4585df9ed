package popcorn.core.details;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.text.Normalizer;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a title besides its name.
 *
 * @param title how it is shown, if not by its name
 * @param poster in a plan, the path of a picture; in a library's details, the name of one
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Description(
        @Nullable String title,
        @Nullable Integer year,
        @Nullable String synopsis,
        @Nullable String series,
        @Nullable Integer season,
        @Nullable Integer episode,
        @Nullable String poster,
        @Nullable List<String> genres) {
    public static final Description NONE = new Description(null, null, null, null, null, null, null);

    public static final int MAX_TITLE_CHARACTERS = 200;
    public static final int MAX_SYNOPSIS_CHARACTERS = 600;

    private static final int MAX_GENRES = 6;
    private static final int MAX_GENRE_CHARACTERS = 40;

    /** Any run of spaces or control characters, but one plain space. */
    private static final Pattern SPACE = Pattern.compile("[ \\p{Cc}]{2,}|\\p{Cc}");

    private static final Pattern YEAR = Pattern.compile("(?<!\\d)(18[89]|19\\d|20\\d)\\d(?!\\d)");
    private static final Pattern NUMBER = Pattern.compile("\\D{0,12}(\\d{1,4})([.,]0+)?");

    public Description {
        title = tidy(title, MAX_TITLE_CHARACTERS);
        series = tidy(series, MAX_TITLE_CHARACTERS);
        synopsis = tidy(synopsis, MAX_SYNOPSIS_CHARACTERS);
        List<String> named = Stream.ofNullable(genres)
                .flatMap(List::stream)
                .flatMap(genre -> Stream.ofNullable(tidy(genre, MAX_GENRE_CHARACTERS)))
                .distinct()
                .limit(MAX_GENRES)
                .toList();
        genres = named.isEmpty() ? null : named;
    }

    public Description(
            @Nullable String title,
            @Nullable Integer year,
            @Nullable String synopsis,
            @Nullable String series,
            @Nullable Integer season,
            @Nullable Integer episode,
            @Nullable String poster) {
        this(title, year, synopsis, series, season, episode, poster, null);
    }

    private static @Nullable String tidy(@Nullable String text, int maxCharacters) {
        String line = text == null ? "" : SPACE.matcher(text).replaceAll(" ").strip();
        return line.isEmpty()
                ? null
                : line.length() <= maxCharacters
                        ? line
                        : StringUtils.abbreviate(line, "\u2026", maxCharacters)
                                .replaceFirst("\\p{Cs}\u2026$", "\u2026");
    }

    /** The year in a text such as "1995" or "15 December 1995". */
    public static @Nullable Integer yearIn(String text) {
        Matcher year = YEAR.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC));
        return year.find() ? Integer.valueOf(year.group()) : null;
    }

    /** The number of a season or an episode, in a text such as "2" or "Season 02". */
    public static @Nullable Integer numberIn(String text) {
        Matcher number =
                NUMBER.matcher(Normalizer.normalize(text, Normalizer.Form.NFKC).strip());
        return number.matches() && !text.strip().startsWith("-") ? Integer.valueOf(number.group(1)) : null;
    }

    /** This, with its gaps filled from another. */
    public Description or(Description other) {
        return new Description(
                title != null ? title : other.title,
                year != null ? year : other.year,
                synopsis != null ? synopsis : other.synopsis,
                series != null ? series : other.series,
                season != null ? season : other.season,
                episode != null ? episode : other.episode,
                poster != null ? poster : other.poster,
                genres != null ? genres : other.genres);
    }

    /** From a text such as "Drama, Crime" or "Drama / Crime". */
    public Description withGenresIn(String text) {
        return new Description(
                title, year, synopsis, series, season, episode, poster, List.of(StringUtils.split(text, ",;|/")));
    }

    public Description withPoster(@Nullable String other) {
        return new Description(title, year, synopsis, series, season, episode, other, genres);
    }

    public Description withSynopsisCutTo(int characters) {
        return new Description(title, year, tidy(synopsis, characters), series, season, episode, poster, genres);
    }
}
