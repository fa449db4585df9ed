package popcorn.cli.serve;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.base.io.Json;
import popcorn.base.text.Table;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.Subcommand;
import popcorn.keyserver.Ledger;
import popcorn.keyserver.Usage;
import popcorn.planner.report.Csv;

@Command(
        name = "usage",
        description =
                "Show viewings, hours and subscribers by month and by length class. Nobody can count them by title.")
public final class UsageCommand extends Subcommand {
    enum Format {
        TABLE,
        CSV,
        JSON
    }

    @Parameters(
            arity = "1..*",
            paramLabel = "LEDGER",
            description = "Key servers' ledgers, which may be in use. What several have is counted once.")
    private List<Path> ledgers;

    @Option(
            names = "--format",
            defaultValue = "table",
            paramLabel = "table|csv|json",
            description = "How to print it (default: table).")
    private Format format;

    @Override
    public Integer call() {
        Usage usage = Ledger.usageOf(ledgers);
        out().print(
                        switch (format) {
                            case TABLE -> table(usage);
                            case CSV -> csv(usage);
                            case JSON -> Json.write(usage);
                        });
        return Commands.DONE;
    }

    private static String table(Usage usage) {
        Table table = Table.of("month", "length class", "viewings", "hours, at most", "subscribers");
        for (Usage.Month month : usage.months()) {
            for (Usage.OfClass each : month.lengthClasses()) {
                String name = each.seconds() == 0 ? "files" : "up to " + Durations.format((double) each.seconds());
                table.add(
                        month.month(),
                        name,
                        Formats.count(each.viewings()),
                        hours(each.hours()),
                        Formats.count(each.subscribers()));
            }
            if (month.lengthClasses().size() > 1) {
                table.add(
                        month.month(),
                        "all",
                        Formats.count(month.viewings()),
                        hours(month.hours()),
                        Formats.count(month.subscribers()));
            }
        }
        return usage.months().isEmpty() ? "No viewing has been counted yet.\n" : table.text();
    }

    private static String hours(double hours) {
        return String.format(Locale.ROOT, "%,.1f", hours);
    }

    private static double rounded(double hours) {
        return Math.round(100 * hours) / 100.0;
    }

    private static String csv(Usage usage) {
        var csv = new Csv();
        csv.row("month", "length_class_seconds", "viewings", "hours", "subscribers");
        for (Usage.Month month : usage.months()) {
            month.lengthClasses()
                    .forEach(each -> csv.row(
                            month.month(), each.seconds(), each.viewings(), rounded(each.hours()), each.subscribers()));
            csv.row(month.month(), "all", month.viewings(), rounded(month.hours()), month.subscribers());
        }
        return csv.text();
    }
}
