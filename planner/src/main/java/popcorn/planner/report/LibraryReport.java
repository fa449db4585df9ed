package popcorn.planner.report;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import popcorn.base.text.Table;
import popcorn.base.units.BitRate;
import popcorn.base.units.Bytes;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.plan.Library;
import popcorn.plan.Plan;
import popcorn.plan.Workload;
import popcorn.planner.model.Plans;
import popcorn.planner.report.Document.Part;

/** What all regions serve, and how it was made to look alike. */
record LibraryReport(Plans plans, Plan plan, boolean full) {
    private static final int LINES_SHOWN = 5;

    private String privacy() {
        return "%s The choice is hidden among at least %s, and the download is %s times the object."
                .formatted(
                        plan.guarantee(),
                        Formats.count(plan.library().fit().smallestAnonymitySet(), "title"),
                        Formats.rounded(plan.scheme().copiesDownloaded()));
    }

    Part release() {
        Library library = plan.library();
        Table classes = Table.of("blocks fetched", "files up to", "files");
        library.entries().stream()
                .collect(Collectors.groupingBy(Library.Entry::parts, TreeMap::new, Collectors.counting()))
                .forEach((parts, files) -> classes.add(
                        Formats.count(parts),
                        ReportText.bytes((double) parts * library.extent().chunkBytes()),
                        Formats.count(files)));
        return new Part("Release")
                .say("%s, %s in all, in %s of %s."
                        .formatted(
                                Formats.count(library.titles(), "file"),
                                ReportText.bytes(library.titleSecondsTotal()
                                        * library.extent().bitrateBps()
                                        / 8),
                                Formats.count(library.extent().objects(), "block"),
                                new Bytes(library.extent().chunkBytes())))
                .say(
                        "Mirrors see the size class, and no more. On a link of %s, %s of what is downloaded is the file itself."
                                .formatted(
                                        new BitRate(library.extent().bitrateBps()),
                                        ReportText.share((1 - library.fit().paddingShare())
                                                / plan.scheme().copiesDownloaded())))
                .show(classes)
                .say(privacy())
                .say("The simulation counts each block as a viewer.");
    }

    Part library() {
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
                                ReportText.bitrates(library, ", ")));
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
                        Formats.count(library.extent().objects(), "object"),
                        Durations.format(library.extent().objectSeconds()),
                        fit.spareObjects() > 0 ? " (" + Formats.count(fit.spareObjects()) + " spare)" : "",
                        new Bytes(library.extent().chunkBytes()),
                        new Bytes(plan.storedBytes())));
        part.say("Fitting as they are: %s. Compressed: %s%s. Split: %s. Padding is %s of a download."
                .formatted(
                        Formats.count(fit.padded()),
                        Formats.count(fit.compressed()),
                        fit.compressed() == 0 ? "" : ", to %s at worst".formatted(new BitRate(fit.worstBitrateBps())),
                        Formats.count(fit.split()),
                        ReportText.share(fit.paddingShare())));
        if (library.kind() == Library.Kind.MEDIA) {
            part.say(
                    "That goes by running time. A video of a lower bitrate than the library's is padded further, and needs no compressing if its bytes fit.");
        }
        int mostParts =
                library.entries().stream().mapToInt(Library.Entry::parts).max().orElse(1);
        if (mostParts > 1) {
            part.say(
                    "A split title is fetched in up to %d parts. Their number is rounded up, so that more titles share it."
                            .formatted(mostParts));
        }
        long companions = library.entries().stream()
                .filter(entry -> entry.objects() == 1 && entry.parts() > 1)
                .count();
        if (companions > 0) {
            part.say(
                    "Of the split titles, %d would fit one object, and are fetched in parts only so that the longer ones hide among %d."
                            .formatted(companions, fit.smallestAnonymitySet()));
        }
        part.say("A viewing lasts %s on average, so %s begin each minute at the peak."
                .formatted(
                        Durations.format(library.viewingSeconds()),
                        Formats.rounded(60 * plans.viewers() / library.viewingSeconds())));
        part.say(privacy());
        extras().forEach(part::say);
        part.say(addable());
        if (full && !library.entries().isEmpty()) {
            part.add(PlanCharts.runningTimes(library));
            Table longest = Table.of("longest titles", "running time", "treatment", "objects fetched");
            library.entries().stream()
                    .sorted(Comparator.comparingDouble(Library.Entry::seconds).reversed())
                    .limit(10)
                    .forEach(entry -> longest.add(
                            entry.name(),
                            Durations.format(entry.seconds()),
                            ReportText.treatments(library).apply(entry),
                            Formats.count(entry.parts())));
            part.show(longest);
        }
        return part;
    }

    /** Objects keep their length through every update. */
    private String addable() {
        Library library = plan.library();
        boolean splits = library.minAnonymity() == null && !library.kind().byteForByte();
        return "A later update can add titles of up to %s. A longer one %s."
                .formatted(
                        library.kind().byteForByte()
                                ? ReportText.bytes(library.longestAddableSeconds()
                                        * library.extent().bitrateBps()
                                        / 8)
                                : Durations.format(library.longestAddableSeconds()),
                        splits
                                ? "is split, if library.max_split_share allows one more, and otherwise takes a fresh pack"
                                : "takes a fresh pack");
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
                            Formats.count(
                                    Math.round(plans.sum(each -> requireNonNull(
                                                    each.workload().burst())
                                            .viewers())),
                                    "viewer"),
                            Durations.format(burst.overSeconds()),
                            crowded(burst)));
        }
        Double growth = plan.library().growth();
        if (growth != null && plan.library().update() == null) {
            extras.add("The machines have room for %s more objects, and for compacting one length class at a time."
                    .formatted(Formats.percent(growth)));
        }
        return extras;
    }

    private String crowded(Workload.Burst burst) {
        List<Integer> classes = burst.lengthClassesOf(plan.library());
        if (plan.library().lengthClasses() == 1) {
            return "";
        }
        return classes.size() == 1
                ? " for a title of %s. A crowd for another class may be refused"
                        .formatted(ReportText.lengthClass(plan.library(), classes.getFirst()))
                : " for any title, so each class has room for them. If you know the title, workload.burst.title makes room in its class alone";
    }
}
