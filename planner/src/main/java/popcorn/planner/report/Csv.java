package popcorn.planner.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;
import popcorn.plan.Cost;
import popcorn.planner.analysis.Comparison;
import popcorn.planner.analysis.Sweep;

/** Results for a spreadsheet: numbers in full, and text that can never be taken for a formula. */
public final class Csv {
    private final StringBuilder text = new StringBuilder();

    /** The last few of a double's digits are only the noise of its sums. */
    private static final MathContext DIGITS = new MathContext(13);

    public Csv() {}

    public void row(@Nullable Object... cells) {
        text.append(CSVFormat.RFC4180.format(Arrays.stream(cells).map(Csv::cell).toArray()))
                .append('\n');
    }

    private static String cell(@Nullable Object value) {
        return switch (value) {
            case null -> "";
            case Double number ->
                BigDecimal.valueOf(number).round(DIGITS).stripTrailingZeros().toPlainString();
            case String words -> words.matches("(?s)\\s*[-=+@\t\r].*") ? "'" + words : words;
            default -> value.toString();
        };
    }

    public String text() {
        return text.toString();
    }

    public static String of(Comparison comparison) {
        var csv = new Csv();
        csv.row("system", "vcpus", "read_gbps", "copies", "consumed_ratio", "planned_ratio", "planned_usd_per_request");
        comparison
                .systems()
                .forEach(row -> csv.row(
                        row.name(),
                        row.vcpus(),
                        row.readGbps(),
                        row.copies(),
                        row.consumedRatio(),
                        row.plannedRatio(),
                        row.plannedUsdPerRequest()));
        return csv.text.toString();
    }

    public static String of(Sweep sweep) {
        var csv = new Csv();
        csv.row(sweep.key(), "machines", "usd_per_month", "usd_per_request", "ratio_to_non_private", "verdict");
        for (Sweep.Point point : sweep.results()) {
            Cost cost = point.cost();
            csv.row(
                    point.value(),
                    point.machines(),
                    cost == null ? null : cost.usdPerMonth(),
                    cost == null ? null : cost.usdPerRequest(),
                    cost == null ? null : cost.ratioToNonPrivate(),
                    point.verdict());
        }
        return csv.text.toString();
    }
}
