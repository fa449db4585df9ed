package popcorn.planner.scenario;

import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import popcorn.core.BadInputException;
import popcorn.core.units.Quantity;
import popcorn.planner.input.Delimited;
import popcorn.planner.input.Place;
import popcorn.planner.input.Row;
import popcorn.planner.input.TextFile;

/** Reads arrival times from a table: seconds or milliseconds as numbers, or ISO 8601 dates and times, in any order. */
final class TraceReader {
    private static final int MAX_BYTES = 128 << 20;
    private static final Pattern TIME_COLUMN = Pattern.compile(
            "(?i)(arrival|arrived|request|start|event)?[ _-]?(time|timestamp|ts|datetime|date|at|seconds|t|arrival)?[ _(\\[-]*(utc|s|sec|seconds|ms)?[)\\]]?");
    private static final Pattern STAMP = Pattern.compile(
            "(\\d{4})[-/](\\d{1,2})[-/](\\d{1,2})[T ](\\d{1,2}):(\\d\\d)(?::(\\d\\d(?:[.,]\\d{1,9})?))? ?(Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)?");

    /** As seconds since 1970 this is the year 5138, so larger numbers are milliseconds. */
    private static final double LEAST_EPOCH_MILLIS = 1e11;

    private TraceReader() {}

    /** Seconds from the first arrival, in order. */
    static List<Double> read(Path file, @Nullable String column) {
        String source = file.toString();
        Predicate<String> named = cell -> column != null
                ? cell.equalsIgnoreCase(column)
                : !cell.isEmpty() && TIME_COLUMN.matcher(cell).matches();
        Delimited table = Delimited.parse(
                TextFile.read(file, MAX_BYTES),
                source,
                row -> row.cells().stream().anyMatch(named));
        List<Row> rows = table.rows();
        int header = IntStream.range(0, Math.min(50, rows.size()))
                .filter(i -> rows.get(i).cells().stream().anyMatch(named))
                .findFirst()
                .orElse(-1);
        int[] found = header < 0
                ? new int[0]
                : IntStream.range(0, rows.get(header).cells().size())
                        .filter(i -> named.test(rows.get(header).cell(i)))
                        .toArray();
        if (found.length > 1 || (found.length == 0 && (column != null || table.width() > 1))) {
            throw new Place(source, header < 0 ? 1 : rows.get(header).line())
                    .error("it is not clear which column holds the arrival times. Name it in arrivals.column.");
        }
        int index = found.length == 0 ? 0 : found[0];
        boolean millis = header >= 0 && rows.get(header).cell(index).matches("(?i).*[^a-z]ms\\W?");
        List<Row> data = rows.subList(header + 1, rows.size());
        boolean dated = !data.isEmpty()
                && !Quantity.isNumber(data.getFirst().cell(index).replace(',', '.'));
        double[] times = data.stream()
                .mapToDouble(row -> {
                    var place = new Place(source, row.line());
                    if (row.cutOff()) {
                        throw place.error("the file ends within this row. Complete it, or remove it.");
                    }
                    return dated
                            ? dateTime(row.cell(index), place)
                            : number(row.cell(index), table.separator() == ';', millis, place);
                })
                .sorted()
                .toArray();
        if (times.length == 0) {
            throw new Place(source, 1).error("the trace has no arrivals. Give a time for each.");
        }
        return Arrays.stream(times).map(time -> time - times[0]).boxed().toList();
    }

    private static double number(String cell, boolean decimalComma, boolean millis, Place place) {
        String text = decimalComma ? cell.replace(',', '.') : cell;
        if (!Quantity.isNumber(text)) {
            throw unreadable(cell, place);
        }
        double value = Quantity.number(text);
        return millis || value >= LEAST_EPOCH_MILLIS ? value / 1000 : value;
    }

    private static double dateTime(String cell, Place place) {
        Matcher stamp = STAMP.matcher(cell);
        if (!stamp.matches()) {
            throw unreadable(cell, place);
        }
        int[] fields = IntStream.rangeClosed(1, 5)
                .map(group -> Integer.parseInt(stamp.group(group)))
                .toArray();
        try {
            ZoneOffset offset = stamp.group(7) == null || stamp.group(7).equals("UTC")
                    ? ZoneOffset.UTC
                    : ZoneOffset.of(stamp.group(7));
            return LocalDateTime.of(fields[0], fields[1], fields[2], fields[3], fields[4])
                            .toEpochSecond(offset)
                    + (stamp.group(6) == null
                            ? 0
                            : Double.parseDouble(stamp.group(6).replace(',', '.')));
        } catch (DateTimeException e) {
            throw unreadable(cell, place);
        }
    }

    private static BadInputException unreadable(String cell, Place place) {
        return place.error(
                "'%s' is not a time like the others. Write them all as seconds, or all like 2026-03-01T20:00:05Z."
                        .formatted(cell.substring(0, Math.min(40, cell.length()))));
    }
}
