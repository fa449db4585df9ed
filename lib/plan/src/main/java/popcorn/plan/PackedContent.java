package popcorn.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.Formats;
import popcorn.core.layout.Layout;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.schedule.Timetable;
import popcorn.core.scheme.Access;
import popcorn.core.scheme.DeliveryScheme;

/**
 * What a library's slices depend on. {@code planner diff} takes it from the earlier plan and {@code pack --reuse} from the
 * earlier manifest, and both ask it whether the slices serve a new plan.
 *
 * @param titles how many
 * @param named their names and sizes, in order; empty if they are not known
 * @param fittedTo each collection's timetable, which videos were fitted to; null for files
 */
public record PackedContent(
        List<Layout> layouts,
        DeliveryScheme delivery,
        Access access,
        int titles,
        List<Title> named,
        @Nullable List<Timetable> fittedTo,
        Languages languages) {
    /** A video's length is known only so well: catalogs round to the minute. */
    private static final double LENGTH_TOLERANCE_SECONDS = 60;

    /** A title, whose size is in seconds for a video and in bytes for a file. */
    public record Title(
            String name,
            int lengthClass,
            int parts,
            double size,
            @Nullable String sha256) {}

    public PackedContent {
        named = named.stream()
                .sorted(Comparator.comparing(Title::name).thenComparingDouble(Title::size))
                .toList();
    }

    public static PackedContent of(Plan plan) {
        Library library = plan.library();
        boolean files = library.kind().byteForByte();
        return new PackedContent(
                plan.layouts(),
                plan.delivery(),
                library.access(),
                library.titles(),
                library.entries().stream()
                        .map(entry -> new Title(
                                entry.name(),
                                entry.inClass(),
                                entry.parts(),
                                files
                                        ? Math.rint(entry.seconds()
                                                * library.extent().bitrateBps()
                                                / 8)
                                        : entry.seconds(),
                                entry.sha256()))
                        .toList(),
                files
                        ? null
                        : IntStream.range(0, library.collections().size())
                                .mapToObj(plan::timetable)
                                .toList(),
                library.packedLanguages());
    }

    public static PackedContent of(Manifest manifest) {
        return new PackedContent(
                manifest.collections().stream().map(PackedCollection::layout).toList(),
                manifest.mode(),
                manifest.access(),
                manifest.titles().size(),
                manifest.lengthClasses().stream()
                        .flatMap(lengthClass -> lengthClass.titles().stream()
                                .map(title -> new Title(
                                        title.name(),
                                        lengthClass.number(),
                                        title.parts(),
                                        title.video() == null
                                                ? (double) title.bytes()
                                                : title.video().seconds(),
                                        null)))
                        .toList(),
                manifest.titles().stream().anyMatch(title -> title.video() != null)
                        ? manifest.collections().stream()
                                .map(PackedCollection::timetable)
                                .toList()
                        : null,
                new Languages(manifest.languages()));
    }

    /** Why these slices cannot serve the plan; empty if they can. */
    public List<String> obstaclesTo(Plan plan) {
        PackedContent wanted = of(plan);
        List<String> reasons = obstacles(plan, wanted, (before, after) -> before);
        if (isOfKind(plan, wanted)) {
            changeOfTitles(wanted).ifPresent(reasons::add);
            if (!languages.equals(wanted.languages)) {
                reasons.add("the languages differ");
            }
        }
        return reasons;
    }

    /** Why these slices cannot be part of the plan's library, whatever titles that adds and drops. */
    public List<String> obstaclesToUpdate(Plan plan) {
        return obstacles(plan, of(plan), (before, after) -> before.withObjects(after.objects()));
    }

    /** {@code compared} makes of each layout that is packed the one to hold against the plan's. */
    private List<String> obstacles(Plan plan, PackedContent wanted, BinaryOperator<Layout> compared) {
        var reasons = new LinkedHashSet<String>();
        if (layouts.size() != wanted.layouts.size()) {
            reasons.add("the collections go from %d to %d".formatted(layouts.size(), wanted.layouts.size()));
        }
        for (int i = 0; layouts.size() == wanted.layouts.size() && i < layouts.size(); i++) {
            Layout after = wanted.layouts.get(i);
            reasons.addAll(compared.apply(layouts.get(i), after).changesTo(after));
            if (fittedTo != null
                    && plan.library().collections().get(i).chunkSeconds()
                                    * layouts.get(i).chunkBytes()
                            > fittedTo.get(i).chunkSeconds() * after.chunkBytes() * (1 + 1e-9)) {
                reasons.add("its videos were fitted to a higher bitrate");
            }
        }
        if (!isOfKind(plan, wanted)) {
            reasons.add("it is another kind of library");
        }
        if (fittedTo != null
                && plan.workload().playbackBufferSeconds() < fittedTo.getFirst().playbackBufferSeconds()) {
            reasons.add("its videos were fitted to a longer playback buffer");
        }
        return new ArrayList<>(reasons);
    }

    private boolean isOfKind(Plan plan, PackedContent wanted) {
        return access.equals(wanted.access)
                && sharesObjects() == wanted.sharesObjects()
                && (fittedTo == null
                        ? wanted.fittedTo == null || plan.library().folder() == null
                        : wanted.fittedTo != null);
    }

    private boolean sharesObjects() {
        return switch (delivery) {
            case DeliveryScheme.Streamed streamed -> false;
            case DeliveryScheme.Blocks blocks -> true;
        };
    }

    private Optional<String> changeOfTitles(PackedContent wanted) {
        // A plan that has only a count, or only running times for what were packed as files, names no title.
        if (wanted.named.isEmpty() || (fittedTo == null && wanted.fittedTo != null)) {
            return Optional.of("the titles differ: the plan has fewer").filter(reason -> wanted.titles < titles);
        }
        Set<String> dropped = namesNotIn(wanted);
        Set<String> added = wanted.namesNotIn(this);
        if (!dropped.isEmpty() || !added.isEmpty()) {
            return Optional.of("the titles differ: the plan "
                    + (dropped.isEmpty() ? "adds " + Formats.some(added) : "drops " + Formats.some(dropped)));
        }
        if (named.size() != wanted.named.size()) {
            return Optional.of("the titles differ in number");
        }
        double tolerance = fittedTo == null ? 0 : LENGTH_TOLERANCE_SECONDS;
        return IntStream.range(0, named.size())
                .filter(i -> named.get(i).lengthClass() != wanted.named.get(i).lengthClass()
                        || named.get(i).parts() != wanted.named.get(i).parts()
                        || Math.abs(named.get(i).size() - wanted.named.get(i).size()) > tolerance)
                .mapToObj(i -> "the titles differ: %s has another length, length class or number of parts"
                        .formatted(named.get(i).name()))
                .findFirst()
                .or(() -> Optional.of(IntStream.range(0, named.size())
                                .filter(i -> named.get(i).sha256() != null
                                        && wanted.named.get(i).sha256() != null
                                        && !Objects.equals(
                                                named.get(i).sha256(),
                                                wanted.named.get(i).sha256()))
                                .mapToObj(i -> named.get(i).name())
                                .toList())
                        .filter(changed -> !changed.isEmpty())
                        .map(changed -> "these have other content: " + Formats.some(changed)));
    }

    private Set<String> namesNotIn(PackedContent other) {
        Set<String> names = named.stream().map(Title::name).collect(Collectors.toCollection(TreeSet::new));
        other.named.forEach(title -> names.remove(title.name()));
        return names;
    }
}
