package popcorn.core.details;

import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Reads what a video's path says of it, as people and library managers name files. */
public final class TitleName {
    private static final Pattern VIDEO = Pattern.compile(
            "(?is).*\\.(mp4|m4v|mkv|webm|mov|3gp|3g2|avi|divx|ts|m2ts|mts|m2t|mpg|mpeg|vob|ogv|ogm|flv|f4v|wmv|asf|wtv|mxf|dv|rmvb)");

    private static final String BEGIN = "(?i)(?<![\\p{L}\\d])";
    private static final String END = "(?![\\p{L}\\d])";

    /** S01E02, Season 1 Episode 2, 1x02, and last E02 alone. */
    private static final Pattern EPISODE = Pattern.compile(BEGIN
            + "(?:s(?:eason ?)?(?<season>\\d{1,4})[ ,.-]{0,3}e(?:p(?:isode)? ?)?|(?<short>\\d{1,2})x(?=\\d\\d)|ep?(?=\\d\\d))"
            + "(?<episode>\\d{1,4})(?:-?e\\d{1,4})*" + END);

    private static final Pattern SEASON_FOLDER =
            Pattern.compile("(?i)(?:season|series|staffel|saison|temporada|s)[ ._]?(\\d{1,4})|specials");
    private static final Pattern QUALITY =
            Pattern.compile(BEGIN + "(\\d{3,4}[pi]|4k|uhd|blu-?ray|web-?(dl|rip)|hdtv|dvdrip|remux|[xh]26[45])" + END
                    + "|[\\[{](tmdb|imdb|tvdb)");
    private static final Pattern YEAR_IN_BRACKETS = Pattern.compile("(?s)(.+?)[(\\[]((?:18|19|20)\\d\\d)[)\\]](.*)");
    private static final Pattern YEAR_AT_END = Pattern.compile("(?s)(.+) ((?:19|20)\\d\\d)()");
    private static final Pattern DOTTED = Pattern.compile("[^.]{2}\\.[^.]{2}");
    private static final Pattern NO_NAME = Pattern.compile("(?i)movie|film|video|main|feature");

    private TitleName() {}

    public static boolean isVideo(String path) {
        return VIDEO.matcher(path).matches();
    }

    /** The path without a video's extension. */
    public static String stem(String path) {
        return isVideo(path) ? path.substring(0, path.lastIndexOf('.')) : path;
    }

    /** An episode may have no title. A name that is not a file's, such as "Face/Off", is not taken apart at its slashes. */
    public static Description read(String name) {
        boolean file = isVideo(name);
        List<String> steps = file ? List.of(stem(name).split("/", -1)).reversed() : List.of(name);
        String own = file ? spaced(steps.getFirst()) : name;
        Matcher episode = EPISODE.matcher(own);
        if (episode.find()
                && (steps.size() > 1
                        || !trimmed(own.substring(0, episode.start())).isEmpty())) {
            return episode(own, episode, steps);
        }
        Description film = film(own);
        if (steps.size() == 1) {
            return film;
        }
        Description folder = film(spaced(steps.get(1)));
        return NO_NAME.matcher(own).matches()
                ? folder
                : Objects.equals(folder.title(), film.title()) ? film.or(folder) : film;
    }

    private static Description episode(String own, Matcher marker, List<String> steps) {
        Matcher folder = SEASON_FOLDER.matcher(steps.size() > 1 ? steps.get(1) : "");
        boolean inSeason = folder.matches();
        String season = Stream.of(marker.group("season"), marker.group("short"), inSeason ? folder.group(1) : null)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("1");
        String before = trimmed(own.substring(0, marker.start()));
        Description series = film(before.isEmpty() ? spaced(steps.get(inSeason && steps.size() > 2 ? 2 : 1)) : before);
        return new Description(
                withoutQuality(own.substring(marker.end())),
                series.year(),
                null,
                series.title(),
                Integer.valueOf(season),
                Integer.valueOf(marker.group("episode")),
                null);
    }

    /** A bare year is one only before a word for the quality, since "Blade Runner 2049" is a title. */
    private static Description film(String name) {
        String plain = withoutQuality(name).isEmpty() ? name : withoutQuality(name);
        Matcher year = YEAR_IN_BRACKETS.matcher(plain);
        if (!year.matches() && QUALITY.matcher(name).find()) {
            year = YEAR_AT_END.matcher(plain);
        }
        return year.matches()
                ? new Description(
                        trimmed(year.group(1)) + year.group(3),
                        Integer.valueOf(year.group(2)),
                        null,
                        null,
                        null,
                        null,
                        null)
                : new Description(plain, null, null, null, null, null, null);
    }

    private static String withoutQuality(String text) {
        Matcher quality = QUALITY.matcher(text);
        return trimmed(quality.find() ? StringUtils.stripEnd(text.substring(0, quality.start()), "([") : text);
    }

    /** In a name with no spaces, underscores stand for them, and so do dots, unless they mark initials. */
    private static String spaced(String name) {
        return name.contains(" ")
                ? name
                : StringUtils.replaceChars(
                        name,
                        DOTTED.matcher(name).find() || EPISODE.matcher(name).find() ? "._" : "_",
                        "  ");
    }

    private static String trimmed(String text) {
        return StringUtils.strip(text, " -_:,\u2013");
    }
}
