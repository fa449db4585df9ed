package popcorn.base.units;

import java.time.Duration;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people write them: {@code 90 min}, {@code 1h 38m}, {@code 1:38:00}, {@code PT1H38M}. */
public final class Durations {
    private static final Pattern PART =
            Pattern.compile("\\G([0-9][0-9.,]*(?:e[+-]?[0-9]+)?|\\.[0-9]+) ?([a-z]+)\\.?(?:,| and)? ?");
    private static final Pattern CLOCK = Pattern.compile("(\\d{1,6}):([0-5]?\\d):([0-5]?\\d(?:\\.\\d+)?)");
    private static final Pattern HOURS_THEN_BARE_MINUTES = Pattern.compile("\\d+ ?(?:h|hr|hrs) ?[0-5]\\d");
    private static final double LONGEST_SECONDS = 1e9;

    private Durations() {}

    public static Duration parse(String text) {
        String plain = Quantity.tidy(text).toLowerCase(Locale.ROOT);
        Matcher clock = CLOCK.matcher(plain);
        if (clock.matches()) {
            return ofSeconds(3600.0 * Integer.parseInt(clock.group(1))
                    + 60 * Integer.parseInt(clock.group(2))
                    + Double.parseDouble(clock.group(3)));
        }
        if (plain.matches("p(\\d+d)?t.*")) {
            plain = plain.substring(1).replaceFirst("t", "");
        } else if (HOURS_THEN_BARE_MINUTES.matcher(plain).matches()) {
            plain += "m";
        }
        Matcher part = PART.matcher(plain);
        double seconds = 0;
        int end = 0;
        while (part.find() && unitSeconds(part.group(2)).isPresent()) {
            seconds +=
                    Quantity.number(part.group(1)) * unitSeconds(part.group(2)).getAsDouble();
            end = part.end();
        }
        if (end == 0 || end < plain.length()) {
            throw Quantity.wrongUnit(text, "a length of time", "ms, s, min, h or d, as in 15 s or 1h 30m");
        }
        return ofSeconds(seconds);
    }

    /** The seconds in one of the named unit, or nothing if the word is no unit of time. */
    public static OptionalDouble unitSeconds(String word) {
        return switch (word) {
            case "ms", "msec", "millis", "millisecond", "milliseconds" -> OptionalDouble.of(0.001);
            case "s", "sec", "secs", "second", "seconds" -> OptionalDouble.of(1);
            case "m", "mn", "min", "mins", "minute", "minutes" -> OptionalDouble.of(60);
            case "h", "hr", "hrs", "hour", "hours" -> OptionalDouble.of(3600);
            case "d", "day", "days" -> OptionalDouble.of(86_400);
            default -> OptionalDouble.empty();
        };
    }

    public static Duration ofSeconds(double seconds) {
        if (seconds > LONGEST_SECONDS) {
            throw new IllegalArgumentException("%s s is too long a time. Check the unit.".formatted(seconds));
        }
        return Duration.ofNanos(Math.round(seconds * 1e9));
    }

    public static double seconds(Duration duration) {
        return duration.toNanos() / 1e9;
    }

    public static String format(double seconds) {
        if (seconds < 120) {
            return Formats.rounded(seconds) + " s";
        }
        if (seconds >= 2 * 86_400 && seconds % 86_400 == 0) {
            return Formats.rounded(seconds / 86_400) + " days";
        }
        return seconds < 4 * 3600 ? Formats.rounded(seconds / 60) + " min" : Formats.rounded(seconds / 3600) + " h";
    }
}
