package popcorn.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import popcorn.base.io.Json;
import popcorn.core.crypto.Sha256;
import popcorn.core.details.Description;
import popcorn.core.layout.CollectionId;
import popcorn.core.scheme.Access;

/**
 * What is served, and the shape that hides it.
 *
 * @param viewingSeconds how long a viewing lasts on average: the share that is watched of the running time, in whole chunks. For blocks, a viewer is counted for each in flight.
 * @param growth the share by which it may grow on the plan's machines
 * @param collections the first length class at each rung from the lowest, then the second, and so on
 * @param folder where the files are, if the plan was made from a folder
 *
 * @param publicContent whether anyone may read it, so that there is no key server
 * @param languages null if the spec does not say
 * @param entries the titles; empty if the spec gave only a count
 */
public record Library(
        int titles,
        int titlesSkipped,
        List<Skipped> skipped,
        double titleSecondsTotal,
        @JsonUnwrapped Extent extent,
        Sizing fit,
        Kind kind,
        boolean publicContent,
        @Nullable String folder,
        double viewingSeconds,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer minAnonymity,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double growth,
        List<PlannedCollection> collections,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Update update,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Languages languages,
        List<Entry> entries) {
    /** What the titles are. */
    public enum Kind {
        /** Running times alone. */
        CATALOG,
        /** Files, each streamed byte for byte from an object. */
        FILES,
        /** Videos, fitted to objects. */
        MEDIA,
        /** Files of any size in equal blocks, fetched at once. An object is then one block. */
        BLOCKS;

        @JsonValue
        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }

        public boolean byteForByte() {
            return switch (this) {
                case FILES, BLOCKS -> true;
                case CATALOG, MEDIA -> false;
            };
        }
    }

    /** How many bitrates there are. */
    public int rungs() {
        return (int) collections().stream()
                .mapToDouble(PlannedCollection::bitrateBps)
                .distinct()
                .count();
    }

    public int lengthClasses() {
        return collections().size() / rungs();
    }

    /** The collection with this place in the list. */
    public CollectionId idOf(int collection) {
        return CollectionId.numbered(collection, rungs());
    }

    /** A length class at each rung. */
    public List<CollectionId> ladderOf(int lengthClass) {
        return CollectionId.ladderOf(lengthClass, rungs());
    }

    public List<PlannedCollection> collectionsOf(int lengthClass) {
        return ladderOf(lengthClass).stream()
                .map(id -> collections.get(id.number()))
                .toList();
    }

    public List<Entry> entriesOf(int lengthClass) {
        return entries.stream().filter(entry -> entry.inClass() == lengthClass).toList();
    }

    /** A plan numbers the slices of all collections end to end. */
    public int firstSliceOf(int collection) {
        return collections().stream()
                .limit(collection)
                .mapToInt(PlannedCollection::slices)
                .sum();
    }

    /** How many objects of a collection so many viewers begin in a second. */
    public double arrivalsPerSecond(int collection, double concurrentViewers) {
        PlannedCollection asked = collections().get(collection);
        return concurrentViewers / viewingSeconds() * asked.requestShare() * asked.objectsPerRequest();
    }

    /** The share of a crowd that comes to a collection, if one comes to each of these length classes. */
    public double shareOfCrowd(int collection, List<Integer> crowded) {
        int lengthClass = idOf(collection).lengthClass();
        return !crowded.contains(lengthClass)
                ? 0
                : collections().get(collection).requestShare()
                        / collectionsOf(lengthClass).stream()
                                .mapToDouble(PlannedCollection::requestShare)
                                .sum();
    }

    /** The first title of this name. */
    public Optional<Entry> entry(String title) {
        return entries.stream().filter(entry -> entry.name().equals(title)).findFirst();
    }

    /** Of any title. */
    public int mostParts() {
        return entries.stream().mapToInt(Entry::parts).max().orElse(1);
    }

    /** The mean running time of what is asked for. */
    public double meanTitleSeconds() {
        return collections().stream()
                .mapToDouble(each -> each.requestShare() * meanSecondsOf(each))
                .sum();
    }

    /** The bytes of an average request, if it were sent as it is. */
    public double meanTitleBytes() {
        return collections().stream()
                .mapToDouble(each -> each.requestShare() * meanSecondsOf(each) * each.bitrateBps() / 8)
                .sum();
    }

    private double meanSecondsOf(PlannedCollection collection) {
        PlannedCollection.Mix mix = collection.mix();
        return mix == null ? titleSecondsTotal / titles : mix.meanSeconds();
    }

    /** The length of the objects that are fetched, over that of the titles that are asked for. */
    public double downloadRatio() {
        return collections().stream()
                        .mapToDouble(each -> each.requestShare() * each.objectsPerRequest() * each.objectSeconds())
                        .sum()
                / meanTitleSeconds();
    }

    /** Names the titles and every update that led to them. */
    public String contentId() {
        return Sha256.hex(Json.writeCompact(List.of(update == null ? "" : update.from(), entries))
                .getBytes(UTF_8));
    }

    /** A library of one collection, with another number of objects. */
    public Library withObjects(int count) {
        List<PlannedCollection> only = List.of(new PlannedCollection(
                titles,
                count,
                extent.objectSeconds(),
                extent.chunkBytes(),
                extent.slices(),
                extent.bitrateBps(),
                1,
                fit.objectsPerRequest(),
                List.of(count),
                fit.spareObjects(),
                null));
        return new Library(
                titles,
                titlesSkipped,
                skipped,
                titleSecondsTotal,
                Extent.of(only),
                fit,
                kind,
                publicContent,
                folder,
                extent.objectSeconds() * fit.objectsPerRequest(),
                null,
                null,
                only,
                null,
                languages,
                entries);
    }

    public Library withUpdate(Update other) {
        return new Library(
                titles,
                titlesSkipped,
                skipped,
                titleSecondsTotal,
                extent,
                fit,
                kind,
                publicContent,
                folder,
                viewingSeconds,
                minAnonymity,
                growth,
                collections,
                other,
                languages,
                entries);
    }

    public Languages packedLanguages() {
        return languages == null ? Languages.UNSTATED : languages;
    }

    public Access access() {
        return Access.of(publicContent);
    }

    /** Catalog rows that were left out for one reason, with the first few of their line numbers. */
    public record Skipped(String reason, int rows, List<Integer> lines) {}

    /**
     * A title.
     *
     * @param objects how many hold it
     * @param parts how many its viewer fetches, which may be more to hide it
     * @param lengthClass null for the first
     * @param fingerprint a digest of samples of its files, which is all that a plan of format 2 has
     * @param sha256 that of its file, or for a video a digest of all that goes into it
     * @param kept whether it is in the library already, as an earlier plan packed it
     * @param description what the catalog says of it
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Entry(
            String name,
            double seconds,
            int objects,
            int parts,
            @Nullable Integer lengthClass,
            @Nullable String fingerprint,
            @Nullable String sha256,
            @Nullable Boolean kept,
            @Nullable Description description) {
        public Entry(String name, double seconds, int objects, int parts) {
            this(name, seconds, objects, parts, null, null, null, null, null);
        }

        public int inClass() {
            return lengthClass == null ? 0 : lengthClass;
        }

        public boolean needsSealing() {
            return !Boolean.TRUE.equals(kept);
        }
    }

    /**
     * What it took to make titles of many lengths look alike.
     *
     * @param paddingShare the share of what viewers fetch that is padding
     * @param smallestAnonymitySet the fewest titles that share a collection and a part count
     */
    public record Sizing(
            int padded,
            int compressed,
            int split,
            int spareObjects,
            double maxCompression,
            double paddingShare,
            double worstBitrateBps,
            int smallestAnonymitySet,
            double objectsPerRequest) {}

    /** The same collections with so many times the titles, for pricing a later year. Its entries are still only the present ones. */
    public Library grownBy(double factor) {
        List<PlannedCollection> grown =
                collections().stream().map(each -> each.grownBy(factor)).toList();
        return new Library(
                (int) Math.round(titles * factor),
                titlesSkipped,
                skipped,
                titleSecondsTotal * factor,
                Extent.of(grown),
                fit,
                kind,
                publicContent,
                folder,
                viewingSeconds(),
                minAnonymity,
                growth,
                grown,
                null,
                languages,
                entries);
    }

    /** The running time of the longest title that an update can add in one object. */
    public double longestAddableSeconds() {
        return (1 + fit.maxCompression())
                * IntStream.range(0, lengthClasses())
                        .mapToDouble(lengthClass -> collectionsOf(lengthClass).stream()
                                .mapToDouble(PlannedCollection::objectSeconds)
                                .min()
                                .orElseThrow())
                        .max()
                        .orElseThrow();
    }
}
