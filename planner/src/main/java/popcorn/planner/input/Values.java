package popcorn.planner.input;

import java.time.Duration;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import popcorn.core.units.BitRate;
import popcorn.core.units.Bytes;
import popcorn.core.units.Durations;
import popcorn.core.units.Figures;
import popcorn.core.units.Quantity;
import popcorn.terminal.Suggestions;

/** Parsers for {@link Section} that also check a range. */
public final class Values {
    private Values() {}

    public static Function<String, Integer> whole(int least, int most) {
        return text -> {
            double value = Quantity.number(text);
            if (value != Math.rint(value) || value < least || value > most) {
                throw new IllegalArgumentException("'%s' must be a whole number from %s to %s."
                        .formatted(text, Figures.count(least), Figures.count(most)));
            }
            return (int) value;
        };
    }

    public static Function<String, Double> number(double least, double most) {
        return within(Quantity::number, least, most, Figures::rounded);
    }

    public static Function<String, Double> share(double least, double most) {
        return within(Quantity::share, least, most, Figures::percent);
    }

    public static Function<String, Duration> duration(double leastSeconds, double mostSeconds) {
        return seconds(leastSeconds, mostSeconds).andThen(Durations::ofSeconds);
    }

    /** Zero needs no unit. */
    public static Function<String, Double> seconds(double least, double most) {
        return within(
                text -> text.equals("0") ? 0 : Durations.seconds(Durations.parse(text)),
                least,
                most,
                Durations::format);
    }

    public static Function<String, BitRate> rate(double leastBps, double mostBps) {
        return within(
                        text -> BitRate.parse(text).bitsPerSecond(),
                        leastBps,
                        mostBps,
                        bps -> new BitRate(bps).toString())
                .andThen(BitRate::new);
    }

    public static Function<String, Bytes> size(double least, double most) {
        return within(
                        text -> (double) Bytes.parse(text).count(),
                        least,
                        most,
                        bytes -> new Bytes((long) bytes).toString())
                .andThen(bytes -> new Bytes(bytes.longValue()));
    }

    public static Function<String, String> oneOf(List<String> choices) {
        return text -> choices.stream()
                .filter(text::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "'%s' is not known. %s".formatted(text, Suggestions.among(text, choices))));
    }

    private static Function<String, Double> within(
            ToDoubleFunction<String> parser, double least, double most, DoubleFunction<String> format) {
        return text -> {
            double value = parser.applyAsDouble(text);
            if (value < least || value > most) {
                throw new IllegalArgumentException("'%s' is out of range. Use from %s to %s."
                        .formatted(text, format.apply(least), format.apply(most)));
            }
            return value;
        };
    }
}
