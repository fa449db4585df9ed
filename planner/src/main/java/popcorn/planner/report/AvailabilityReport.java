package popcorn.planner.report;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import popcorn.base.text.Table;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.plan.Availability;
import popcorn.plan.Plan;
import popcorn.plan.Reliability;
import popcorn.planner.report.Document.Part;

/** How often one region's machines fail, and what viewers notice of that. */
final class AvailabilityReport {
    private AvailabilityReport() {}

    static Part of(Plan plan) {
        Availability availability = requireNonNull(plan.availability());
        Table table =
                Table.of("operator", "failure rate", "repair", "refilling", "failures a year", "spare", "down a year");
        availability
                .parts()
                .forEach(each -> table.add(
                        each.name(),
                        Formats.percent(each.reliability().failureRate()),
                        Durations.format(each.reliability().repairSeconds()),
                        each.pullSeconds() == 0 ? "-" : Durations.format(each.pullSeconds()),
                        Formats.rounded(each.failuresPerYear()),
                        each.spare().key(),
                        yearly(each.unavailability())));
        Double required = availability.required();
        var part = new Part("Availability")
                .say("Expected: %s, or %s down a year%s."
                        .formatted(
                                Availability.percent(availability.expected()),
                                yearly(1 - availability.expected()),
                                required == null ? "" : ", against a required " + Availability.percent(required)))
                .show(table);
        plan.recovery().forEach(loss -> part.say(recovery(loss)));
        if (required == null
                && availability.parts().stream().anyMatch(each -> each.spare() == Availability.Spare.NONE)) {
            part.say("With workload.availability, the planner adds the spares that a higher figure takes.");
        }
        return part.say(
                "It counts only machines, each failing by itself. Outages of a whole provider, its network or the software come on top.");
    }

    static String yearly(double share) {
        return Durations.format(share * Reliability.SECONDS_PER_YEAR);
    }

    private static String recovery(Plan.Recovery loss) {
        return "Domain %s can lose any one machine. In simulation, losing %s %s."
                .formatted(
                        loss.domain(),
                        loss.machine(),
                        loss.stalledViewers() == 0
                                ? "stalls nobody"
                                : "stalls %s of the %s who are watching, for up to %s, which is not counted as down"
                                        .formatted(
                                                Formats.count(loss.stalledViewers()),
                                                Formats.count(Objects.requireNonNullElse(loss.viewers(), 0L)),
                                                Durations.format(loss.longestStallSeconds())));
    }
}
