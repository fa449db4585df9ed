package popcorn.planner.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import popcorn.core.scheme.DeliveryScheme;
import popcorn.core.text.Table;
import popcorn.core.units.BitRate;
import popcorn.core.units.Bytes;
import popcorn.core.units.Durations;
import popcorn.core.units.Formats;
import popcorn.plan.Library;
import popcorn.plan.Outlook;
import popcorn.plan.Plan;
import popcorn.plan.PlannedCollection;
import popcorn.plan.Segment;
import popcorn.plan.Workload;
import popcorn.planner.report.Document.Part;

/** A plan, explained. */
public final class PlanReport {

    private static final int LINES_SHOWN = 5;

    private final Plan plan;
    private final boolean full;

    private PlanReport(Plan plan, boolean full) {
        this.plan = plan;
        this.full = full;
    }

    /** For a terminal, with only the closest runners-up. */
    public static Document brief(Plan plan) {
        return new PlanReport(plan, false).document(List.of());
    }

    /** Everything, with a chart of cost against viewers if there are plans for other numbers of them. */
    public static Document full(Plan plan, List<Plan> atOtherLoads) {
        return new PlanReport(plan, true).document(atOtherLoads);
    }

    private Document document(List<Plan> atOtherLoads) {
        Document details = switch (plan.delivery()) {
            case DeliveryScheme.Direct direct -> streams();
            case DeliveryScheme.Relayed relayed -> streams();
            case DeliveryScheme.Blocks blocks ->
                new Document("Popcorn plan: " + Formats.count(plan.library().titles(), "file"), List.of(release()));
        };
        var costs = new CostReport(plan);
        var machines = new MachinesReport(plan, full);
        var parts = new ArrayList<>(costs.summary());
        if (full && !plan.warnings().isEmpty()) {
            var warnings = new Part("Warnings");
            plan.warnings().forEach(warnings::say);
            parts.add(warnings);
        }
        Part bill = costs.bill();
        PlanCharts.costAgainstViewers(atOtherLoads).ifPresent(bill::add);
        parts.add(bill);
        new AssumptionsReport(plan, full).part().ifPresent(parts::add);
        parts.add(machines.machines());
        machines.runnersUp().ifPresent(parts::add);
        parts.addAll(OneDomainReport.parts(plan));
        parts.addAll(details.parts());
        Optional.ofNullable(plan.simulation()).ifPresent(verdict -> parts.add(SimulationReport.verdict(plan, verdict)));
        return new Document(details.title(), parts);
    }

    private Document streams() {
        return new Document(
                "Popcorn plan: %s, %s at once%s"
                        .formatted(
                                Formats.count(plan.library().titles(), "title"),
                                Formats.count(Math.round(plan.workload().concurrentViewers()), "viewer"),
                                Objects.requireNonNullElse(plan.outlook(), Outlook.NONE).regions().stream()
                                        .filter(Outlook.Region::planned)
                                        .map(region -> " in " + region.name())
                                        .collect(Collectors.joining())),
                Stream.of(List.of(library()), new CollectionsReport(plan, full).parts(), List.of(segments()))
                        .flatMap(List::stream)
                        .toList());
    }

    private String privacy() {
        return "%s The choice is hidden among at least %s, and the download is %s times the object."
                .formatted(
                        plan.guarantee(),
                        Formats.count(plan.library().fit().smallestAnonymitySet(), "title"),
                        Formats.rounded(plan.scheme().copiesDownloaded()));
    }

    private Part release() {
        Library library = plan.library();
        Table classes = Table.of("blocks fetched", "files up to", "files");
        library.entries().stream()
                .collect(Collectors.groupingBy(Library.Entry::parts, TreeMap::new, Collectors.counting()))
                .forEach((parts, files) -> classes.add(
                        Formats.count(parts),
                        ReportText.bytes((double) parts * library.chunkBytes()),
                        Formats.count(files)));
        return new Part("Release")
                .say("%s, %s in all, in %s of %s."
                        .formatted(
                                Formats.count(library.titles(), "file"),
                                ReportText.bytes(library.titleSecondsTotal() * library.bitrateBps() / 8),
                                Formats.count(library.objects(), "block"),
                                new Bytes(library.chunkBytes())))
                .say(
                        "Mirrors see the size class, and no more. On a link of %s, %s of what is downloaded is the file itself."
                                .formatted(
                                        new BitRate(library.bitrateBps()),
                                        ReportText.share((1 - library.fit().paddingShare())
                                                / plan.scheme().copiesDownloaded())))
                .show(classes)
                .say(privacy())
                .say("The simulation counts each block as a viewer.");
    }

    private Part library() {
        Library library = plan.library();
        Library.Sizing fit = library.fit();
        double minutes = library.titleSecondsTotal() / 60;
        var part = new Part("Library")
                .say("%s, %s in all, at %s."
                        .formatted(
                                Formats.count(library.titles(), "title"),
                                minutes < 2
                                        ? Durations.format(library.titleSecondsTotal())
                                        : Formats.rounded(minutes) + " minutes",
                                library.collectionsOf(0).stream()
                                        .map(each -> new BitRate(each.bitrateBps()).toString())
                                        .collect(Collectors.joining(", "))));
        if (library.titlesSkipped() > 0) {
            part.say("Skipped %s:".formatted(Formats.count(library.titlesSkipped(), "row")));
            Table table = Table.of("rows", "reason", "lines");
            for (Library.Skipped skipped : library.skipped()) {
                table.add(
                        Formats.count(skipped.rows()),
                        skipped.reason(),
                        skipped.lines().stream()
                                .limit(LINES_SHOWN)
                                .map(String::valueOf)
                                .collect(Collectors.joining(", ", "", skipped.rows() > LINES_SHOWN ? ", ..." : "")));
            }
            part.show(table);
        }
        part.say((library.collections().size() == 1
                        ? "%s of %s%s, in chunks of %s: %s in each domain."
                        : "%s of up to %s%s, in chunks of up to %s: %s in each domain.")
                .formatted(
                        Formats.count(library.objects(), "object"),
                        Durations.format(library.objectSeconds()),
                        fit.spareObjects() > 0 ? " (" + Formats.count(fit.spareObjects()) + " spare)" : "",
                        new Bytes(library.chunkBytes()),
                        new Bytes(plan.storedBytes())));
        part.say("%s padded, %s compressed (to %s at worst), %s split; %s of a download is padding."
                .formatted(
                        Formats.count(fit.padded()),
                        Formats.count(fit.compressed()),
                        new BitRate(fit.worstBitrateBps()),
                        Formats.count(fit.split()),
                        ReportText.share(fit.paddingShare())));
        part.say("A viewing lasts %s on average, so %s begin each minute at the peak."
                .formatted(
                        Durations.format(library.viewingSeconds()),
                        Formats.rounded(60 * plan.workload().concurrentViewers() / library.viewingSeconds())));
        part.say(privacy());
        extras().forEach(part::say);
        if (full && !library.entries().isEmpty()) {
            part.add(PlanCharts.runningTimes(library));
            Table longest = Table.of("longest titles", "running time", "treatment", "objects fetched");
            library.entries().stream()
                    .sorted(Comparator.comparingDouble(Library.Entry::seconds).reversed())
                    .limit(10)
                    .forEach(entry -> longest.add(
                            entry.name(),
                            Durations.format(entry.seconds()),
                            ReportText.treatment(entry, library),
                            Formats.count(entry.parts())));
            part.show(longest);
        }
        return part;
    }

    /** What the machines are sized for beyond the steady peak. */
    private List<String> extras() {
        var extras = new ArrayList<String>();
        Double lead = plan.workload().downloadLead();
        if (lead != null) {
            extras.add("Objects are delivered %s faster than they play.".formatted(Formats.percent(lead)));
        }
        Workload.Burst burst = plan.workload().burst();
        if (burst != null) {
            extras.add("On top of the peak, %s are admitted within %s%s."
                    .formatted(
                            Formats.count(Math.round(burst.viewers()), "viewer"),
                            Durations.format(burst.overSeconds()),
                            plan.library().lengthClasses() > 1
                                    ? " for a title of class " + (burst.lengthClass() + 1)
                                    : ""));
        }
        Double growth = plan.library().growth();
        if (growth != null && plan.library().update() == null) {
            extras.add("The machines have room for %s more objects, and for compacting one length class at a time."
                    .formatted(Formats.percent(growth)));
        }
        return extras;
    }

    /** Of several collections, those of the one with the most requests. */
    private Part segments() {
        List<PlannedCollection> collections = plan.library().collections();
        int shown = collections.indexOf(
                Collections.max(collections, Comparator.comparingDouble(PlannedCollection::requestShare)));
        var header = new ArrayList<>(List.of("segment", "length", "cycle", "batch", "limit"));
        plan.domains().forEach(domain -> header.addAll(List.of(domain.name(), "type", "bottleneck")));
        var table = new Table(header, new ArrayList<>());
        for (Segment segment : plan.segmentsOf(shown)) {
            var row = new ArrayList<>(List.of(
                    Formats.count(table.rows().size() + 1L),
                    Durations.format(segment.seconds()),
                    Durations.format(segment.cycleSeconds()),
                    segment.batchMean() < 10
                            ? Formats.rounded(segment.batchMean())
                            : Formats.count(Math.round(segment.batchMean())),
                    segment.batchMax() == null ? "-" : Formats.count(segment.batchMax())));
            segment.domains()
                    .forEach(service -> row.addAll(
                            List.of(Formats.rounded(service.machines()), service.type(), service.bottleneck())));
            table.rows().add(row);
        }
        var part = new Part(
                        collections.size() == 1
                                ? "Segments"
                                : "Segments of the busiest collection, class %d at %s"
                                        .formatted(
                                                shown / plan.library().rungs() + 1,
                                                new BitRate(
                                                        collections.get(shown).bitrateBps())))
                .add(PlanCharts.segments(
                        plan.segmentsOf(shown), collections.get(shown).objectSeconds()))
                .show(table)
                .say(
                        "Batch is the mean, limit the most admitted in a cycle, and a domain's figure the machines' worth of work.");
        return plan.lanes() == 1
                ? part
                : part.say(
                        "Viewers are shared between %d lanes, each a whole copy of the machines; batches are for one lane."
                                .formatted(plan.lanes()));
    }
}
