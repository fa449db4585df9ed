package popcorn.core.manifest;

import java.util.BitSet;
import java.util.List;
import popcorn.core.ObjectId;
import popcorn.core.layout.Layout;
import popcorn.core.layout.SliceShape;
import popcorn.core.schedule.Timetable;

/**
 * Titles of one object length and one bitrate. A query ranges over all of one collection, and servers see which.
 *
 * @param layout that of its volumes together, whose objects are numbered end to end
 * @param domains those of the layout, and then any spare ones
 */
public record PackedCollection(
        Layout layout, Timetable timetable, List<DomainPlacement> domains, List<Volume> volumes, List<Listing> titles) {
    public static final int MAX_VOLUMES = 256;

    /** How long an object plays. */
    public double objectSeconds() {
        return timetable.playsAt(layout.slices());
    }

    /** How long an object takes to deliver. */
    public double downloadSeconds() {
        return timetable.downloadSeconds(layout);
    }

    public double bitrateBps() {
        return 8.0 * layout.chunkBytes() / timetable.chunkSeconds();
    }

    /** The most objects that any title is fetched in. */
    public int maxParts() {
        return titles.stream().mapToInt(Listing::parts).max().orElse(1);
    }

    /** Each object's identity, by its number. */
    public List<ObjectId> objects() {
        return volumes.stream().flatMap(volume -> volume.objects().stream()).toList();
    }

    /** The objects that hold some of a listed title. */
    public BitSet listedObjects() {
        var listed = new BitSet();
        titles.forEach(title -> listed.set(title.object(), title.object() + title.objects(layout)));
        return listed;
    }

    /** The slices that a machine holds, second copies included. */
    public BitSet slicesOf(String machine) {
        var slices = new BitSet();
        domains.forEach(domain -> slices.or(domain.machines().getOrDefault(machine, new BitSet())));
        return slices;
    }

    /** The slices that a machine serves only when another is lost. */
    public BitSet standingBy(String machine) {
        var slices = new BitSet();
        domains.forEach(domain -> slices.or(domain.standingBy(machine)));
        return slices;
    }

    public SliceShape shape() {
        return new SliceShape(layout, volumes.getFirst().hashLists().isPresent());
    }

    /** For each of {@link SliceShape#tablesOf}, its file in each volume. */
    public List<List<Volume.File>> tablesOf(int slice) {
        List<Volume.File> chunks = volumes.stream()
                .<Volume.File>map(volume -> new Volume.Chunks(volume, slice))
                .toList();
        return shape().tablesOf(slice).size() == 1
                ? List.of(chunks)
                : List.of(
                        chunks,
                        volumes.stream()
                                .flatMap(volume -> volume.hashLists().stream())
                                .toList());
    }

    /** All that the machines of one slice hold for it. */
    public List<Volume.File> filesOf(int slice) {
        return tablesOf(slice).stream().flatMap(List::stream).toList();
    }

    public PackedCollection withContent(List<Volume> otherVolumes, List<Listing> otherTitles) {
        return new PackedCollection(layout, timetable, domains, otherVolumes, otherTitles);
    }

    void check(int lanes) {
        layout.check();
        timetable.check(layout.slices());
        if (!domains.stream().allMatch(domain -> domain.covers(layout.slices(), lanes))) {
            throw new IllegalArgumentException("its machines do not match its layout");
        }
        volumes.forEach(Volume::check);
        if (volumes.size() > MAX_VOLUMES
                || volumes.stream()
                                .mapToLong(volume -> volume.layout().objects())
                                .sum()
                        != layout.objects()
                || !volumes.stream()
                        .allMatch(volume ->
                                volume.layout().withObjects(layout.objects()).equals(layout))) {
            throw new IllegalArgumentException("a collection's volumes do not match its layout");
        }
        titles.forEach(title -> title.check(layout));
    }
}
