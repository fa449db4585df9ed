package popcorn.planner.shape;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.base.BadInputException;
import popcorn.base.units.BitRate;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.core.manifest.PackedCollection;
import popcorn.plan.Library;
import popcorn.plan.Machine;
import popcorn.plan.Plan;
import popcorn.plan.PlannedCollection;
import popcorn.plan.Update;
import popcorn.planner.catalog.Catalog;
import popcorn.planner.catalog.FittedClass;
import popcorn.planner.catalog.Ladder;
import popcorn.planner.catalog.LibraryWriter;
import popcorn.planner.catalog.ObjectSizer;
import popcorn.planner.provision.Headroom;
import popcorn.planner.provision.Reserve;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.UpdateRequest;

/** The library that follows an earlier plan's. Every title keeps its class and its objects, and what is new goes in a new volume. */
final class LibraryUpdate {
    private final Spec spec;
    private final UpdateRequest predecessor;
    private final Library before;
    private final double stretch;

    /** By length class. */
    private final List<List<FittedClass.Shape>> shapes;

    private final List<List<FittedClass.Placed>> titles;

    private LibraryUpdate(Spec spec, UpdateRequest predecessor) {
        this.spec = spec;
        this.predecessor = predecessor;
        before = predecessor.plan().library();
        stretch = spec.rules().stretch(spec.catalog().kind());
        shapes = IntStream.range(0, before.lengthClasses())
                .mapToObj(lengthClass -> before.collectionsOf(lengthClass).stream()
                        .map(each -> new FittedClass.Shape(each.chunkBytes(), each.slices(), each.bitrateBps()))
                        .toList())
                .toList();
        titles = Stream.<List<FittedClass.Placed>>generate(ArrayList::new)
                .limit(shapes.size())
                .toList();
    }

    static Library of(Spec spec, UpdateRequest predecessor) {
        return new LibraryUpdate(spec, predecessor).library();
    }

    private Library library() {
        requireSameKind();
        var changes = new CatalogChanges(spec.catalog(), before, predecessor.replaced());
        changes.kept.forEach(match -> titles.get(match.entry().inClass())
                .add(new FittedClass.Placed(
                        match.film(), match.entry().objects(), match.entry().parts(), true)));
        replace(changes.replaced);
        add(changes.added);
        requireAnonymity();
        List<Integer> compacted = predecessor.compact() ? toCompact(write(List.of())) : List.of();
        Library library = write(compacted);
        if (library.collections().stream()
                .anyMatch(collection -> collection.volumes().size() > PackedCollection.MAX_VOLUMES)) {
            throw refusal(
                    "a collection would have more than %d volumes. Add --compact."
                            .formatted(PackedCollection.MAX_VOLUMES),
                    List.of());
        }
        Update last = before.update();
        return library.withUpdate(new Update(
                last == null ? 1 : last.sequence() + 1,
                before.contentId(),
                changes.added.stream().map(Catalog.Film::name).toList(),
                changes.replaced.stream().map(match -> match.film().name()).toList(),
                changes.withdrawn.stream().map(Library.Entry::name).toList(),
                changes.renamed(),
                compacted,
                IntStream.range(0, shapes.size())
                        .anyMatch(lengthClass ->
                                overhead(library, lengthClass) > PlannedCollection.COMPACTION_THRESHOLD)));
    }

    private void requireSameKind() {
        Plan plan = predecessor.plan();
        var reasons = new ArrayList<String>();
        if (before.entries().isEmpty() || !spec.catalog().named()) {
            reasons.add("an update needs titles by name, in both plans, and not a count");
        }
        if (before.kind().byteForByte() != spec.catalog().kind().byteForByte()
                || !plan.delivery().equals(plan.scheme().delivery(spec.catalog().kind()))) {
            reasons.add("it is another kind of library");
        }
        if (!before.collectionsOf(0).stream()
                .map(each -> new BitRate(each.bitrateBps()))
                .toList()
                .equals(spec.ladder().rungs().stream().map(Ladder.Rung::bitrate).toList())) {
            reasons.add("library.bitrate differs");
        }
        if (plan.scheme().domains() != spec.scheme().domains()
                || plan.scheme().collusionTolerance() != spec.scheme().collusionTolerance()) {
            reasons.add("the number of domains or the collusion tolerance differs");
        }
        if (spec.chunk() != null && spec.chunk().count() != before.extent().chunkBytes()) {
            reasons.add("library.chunk differs");
        }
        if (!before.kind().byteForByte()
                && spec.workload().playbackBufferSeconds() < plan.workload().playbackBufferSeconds()) {
            reasons.add("its videos were fitted to a longer playback buffer");
        }
        if (Objects.requireNonNullElse(spec.rules().minAnonymity(), 0)
                < Objects.requireNonNullElse(before.minAnonymity(), 0)) {
            reasons.add(
                    "it promised a min_anonymity of %s, which viewers have pinned".formatted(before.minAnonymity()));
        }
        if (!reasons.isEmpty()) {
            throw refusal(
                    "the earlier plan cannot be updated to this spec. Make them agree, or plan without --from and pack afresh:",
                    reasons);
        }
        Set<String> unknown = new TreeSet<>(predecessor.replaced());
        unknown.removeAll(
                spec.catalog().films().stream().map(Catalog.Film::name).collect(Collectors.toSet()));
        if (!unknown.isEmpty()) {
            throw refusal("--replace names titles that the library lacks:", List.copyOf(unknown));
        }
    }

    private double objectSeconds(int lengthClass) {
        return FittedClass.shortestOf(shapes.get(lengthClass));
    }

    private int objectsFor(Catalog.Film film, int lengthClass) {
        return ObjectSizer.chunksFor(film.seconds(), objectSeconds(lengthClass) * stretch);
    }

    private void place(Catalog.Film film, int lengthClass, int parts) {
        titles.get(lengthClass).add(ObjectSizer.place(film, objectSeconds(lengthClass), parts));
    }

    private void replace(List<CatalogChanges.Match> matches) {
        List<String> outgrown = matches.stream()
                .filter(match -> objectsFor(match.film(), match.entry().inClass())
                        > match.entry().parts())
                .map(match -> describe(match.film()))
                .toList();
        if (!outgrown.isEmpty()) {
            throw refusal(
                    "a title keeps its class, and these have outgrown theirs. Give each a new name, so that it is added as another title:",
                    outgrown);
        }
        matches.forEach(match ->
                place(match.film(), match.entry().inClass(), match.entry().parts()));
    }

    /** A class that withdrawals have left too small is filled first. The rest go to the shortest that holds them, and of equal ones to the smallest. */
    private void add(List<Catalog.Film> films) {
        var left = new ArrayList<>(films);
        int least = Objects.requireNonNullElse(spec.rules().minAnonymity(), 0);
        for (int lengthClass = 0; lengthClass < shapes.size(); lengthClass++) {
            int lacking = lengthClass;
            for (Catalog.Film film : left.stream()
                    .filter(each -> objectsFor(each, lacking) == 1)
                    .sorted(Comparator.comparingDouble(Catalog.Film::seconds).reversed())
                    .limit(Math.max(0, least - titles.get(lengthClass).size()))
                    .toList()) {
                left.remove(film);
                place(film, lengthClass, 1);
            }
        }
        List<Integer> preferred = IntStream.range(0, shapes.size())
                .boxed()
                .sorted(Comparator.<Integer>comparingDouble(this::objectSeconds)
                        .thenComparingInt(lengthClass -> titles.get(lengthClass).size()))
                .toList();
        var tooLong = new ArrayList<Catalog.Film>();
        for (Catalog.Film film : left) {
            preferred.stream()
                    .filter(lengthClass -> objectsFor(film, lengthClass) == 1)
                    .findFirst()
                    .ifPresentOrElse(lengthClass -> place(film, lengthClass, 1), () -> tooLong.add(film));
        }
        split(tooLong, preferred.getLast());
    }

    private void split(List<Catalog.Film> films, int lengthClass) {
        var partCounts = titles.get(lengthClass).stream()
                .map(FittedClass.Placed::parts)
                .collect(Collectors.toCollection(TreeSet::new));
        long split = films.size()
                + titles.get(lengthClass).stream()
                        .filter(title -> title.objects() > 1)
                        .count();
        int all = spec.catalog().films().size();
        boolean splittable =
                spec.rules().minAnonymity() == null && !before.kind().byteForByte();
        if (!films.isEmpty() && (!splittable || split > spec.rules().maxSplitShare() * all + 1e-9)) {
            String splitting = splittable
                    ? ", or split them with library.max_split_share: %d%%".formatted(Math.ceilDiv(100 * split, all))
                    : "";
            throw refusal(
                    "no collection holds more than %s. Leave these out%s%s"
                            .formatted(
                                    Durations.format(objectSeconds(lengthClass) * stretch),
                                    splitting,
                                    before.kind().byteForByte()
                                            ? ", or plan without --from and pack afresh:"
                                            : ", or raise max_compression. Or plan without --from but with --set 'library.chunk=%d B', and pack with --fitted OLD_LIBRARY, which encodes nothing twice:"
                                                    .formatted(before.extent().chunkBytes())),
                    films.stream().map(LibraryUpdate::describe).toList());
        }
        for (Catalog.Film film : films) {
            int objects = objectsFor(film, lengthClass);
            place(
                    film,
                    lengthClass,
                    Objects.requireNonNullElse(partCounts.ceiling(objects), 2 * Integer.highestOneBit(objects - 1)));
        }
    }

    private void requireAnonymity() {
        int least = Objects.requireNonNullElse(spec.rules().minAnonymity(), 1);
        var small = new ArrayList<String>();
        for (int lengthClass = 0; lengthClass < shapes.size(); lengthClass++) {
            long smallest = titles.get(lengthClass).stream()
                    .collect(Collectors.groupingBy(FittedClass.Placed::parts, Collectors.counting()))
                    .values()
                    .stream()
                    .min(Long::compare)
                    .orElse(0L);
            if (smallest < least) {
                small.add("length class %d, of titles up to %s, would have %s"
                        .formatted(
                                lengthClass + 1,
                                Durations.format(objectSeconds(lengthClass) * stretch),
                                Formats.count(smallest)));
            }
        }
        if (!small.isEmpty()) {
            throw refusal(
                    "every class must keep %s. Withdraw fewer of its titles, or add some that fit it:"
                            .formatted(Formats.count(least, "title")),
                    small);
        }
    }

    private double overhead(Library library, int lengthClass) {
        return library.collectionsOf(lengthClass).stream()
                .mapToDouble(each -> each.passOverhead(spec.scheme().layout(each)))
                .max()
                .orElseThrow();
    }

    /** Those that gain most, for as long as the fullest disk has room for both generations. The first is taken even if it calls for more machines. */
    private List<Integer> toCompact(Library plain) {
        double fullest = predecessor.plan().domains().stream()
                .flatMap(domain -> domain.machines().stream())
                .flatMap(machine -> Stream.ofNullable(machine.load()))
                .mapToDouble(Machine.Load::storage)
                .max()
                .orElse(0);
        double room = Headroom.USABLE / fullest - 1;
        var chosen = new TreeSet<Integer>();
        for (int lengthClass : IntStream.range(0, shapes.size())
                .boxed()
                .sorted(Comparator.comparingDouble(each -> -overhead(plain, each)))
                .toList()) {
            PlannedCollection packed = before.collectionsOf(lengthClass).getFirst();
            double share = Reserve.shareOf(plain, lengthClass);
            if ((packed.volumes().size() > 1 || objectsOf(lengthClass, true) < packed.objects())
                    && (chosen.isEmpty() || share <= room)) {
                chosen.add(lengthClass);
                room -= share;
            }
        }
        return List.copyOf(chosen);
    }

    private int objectsOf(int lengthClass, boolean kept) {
        return titles.get(lengthClass).stream()
                .filter(title -> title.kept() == kept)
                .mapToInt(FittedClass.Placed::objects)
                .sum();
    }

    private Library write(List<Integer> compacted) {
        return LibraryWriter.write(
                spec.catalog(),
                spec.rules(),
                spec.ladder(),
                IntStream.range(0, shapes.size())
                        .mapToObj(lengthClass -> {
                            Stream<Integer> earlier = compacted.contains(lengthClass)
                                    ? Stream.of(objectsOf(lengthClass, true))
                                    : before.collectionsOf(lengthClass).getFirst().volumes().stream();
                            return new FittedClass(
                                    shapes.get(lengthClass),
                                    titles.get(lengthClass),
                                    Stream.concat(earlier, Stream.of(objectsOf(lengthClass, false)))
                                            .filter(objects -> objects > 0)
                                            .toList());
                        })
                        .toList());
    }

    private static String describe(Catalog.Film film) {
        return "%s (%s)".formatted(film.name(), Durations.format(film.seconds()));
    }

    private BadInputException refusal(String message, List<String> items) {
        return new BadInputException(spec.libraryLocation() + ": " + message, items);
    }
}
