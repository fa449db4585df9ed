package popcorn.core.manifest;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import popcorn.core.Generation;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.details.Details;
import popcorn.core.scheme.Access;
import popcorn.core.scheme.DeliveryScheme;
import popcorn.core.scheme.DomainRole;
import popcorn.core.scheme.Guarantee;
import popcorn.pir.voprf.Voprf;

/**
 * All that viewers and servers need to know about a generation. It is public, and signed by the distributor.
 *
 * @param formatVersion at 1 it is stored as a {@link FormatOneManifest}
 * @param packedAtEpochMillis orders the generations of one distributor
 * @param evaluationKey the public key of the blind evaluation; null for public content, which has no key server
 * @param tokenKey the public key that signs subscribers' tokens
 * @param contentId the plan's name for what was packed, by which an update knows its predecessor; null in format 1
 * @param rungs how many bitrates there are
 * @param collections the first length class at each rung from the lowest, then the second, and so on
 * @param peering null if the library has no peers
 * @param details null if no title has a description
 * @param languages those that the plan selected; null if each video kept only its main sound
 */
public record Manifest(
        int formatVersion,
        Generation generation,
        long packedAtEpochMillis,
        DeliveryScheme mode,
        int lanes,
        @Nullable String evaluationKey,
        String tokenKey,
        List<String> keyservers,
        @Nullable String contentId,
        int rungs,
        List<PackedCollection> collections,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Peering peering,
        @JsonInclude(JsonInclude.Include.NON_NULL) Details.@Nullable Reference details,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> languages) {
    public static final int FORMAT_VERSION = 2;
    public static final int MAX_RUNGS = 8;
    public static final int MAX_COLLECTIONS = 512;

    /** How far the clock that a generation was packed by may run ahead of ours. */
    private static final Duration MAX_CLOCK_LEAD = Duration.ofHours(1);

    /** A domain's machines, over all collections. */
    public record Domain(String name, DomainRole role, SortedSet<String> machines) {}

    /** Whether a date of packing lies well ahead. Such a generation would count as newer than all that follow it. */
    public static boolean isPostdated(long packedAtEpochMillis, Instant now) {
        return packedAtEpochMillis > now.plus(MAX_CLOCK_LEAD).toEpochMilli();
    }

    public boolean isPostdated(Instant now) {
        return isPostdated(packedAtEpochMillis, now);
    }

    /** What to say of a generation that {@link #isPostdated}. */
    public String postdatedAdvice() {
        return "it is dated %s, which is in the future. Correct the clock that is wrong; if it was the packer's, pack again with --reuse and delete this generation."
                .formatted(Instant.ofEpochMilli(packedAtEpochMillis));
    }

    public Access access() {
        return Access.of(evaluationKey == null);
    }

    public Guarantee guarantee() {
        return Guarantee.of(collections.getFirst().layout());
    }

    public int lengthClasses() {
        return collections.size() / rungs;
    }

    /** The number of the collection that holds a length class at a rung. */
    public int collectionOf(int lengthClass, int rung) {
        return lengthClass * rungs + rung;
    }

    /** The titles of a length class, as its highest rung holds them. */
    public List<Listing> titlesOf(int lengthClass) {
        return collections.get(collectionOf(lengthClass, rungs - 1)).titles();
    }

    public List<Listing> titles() {
        return IntStream.range(0, lengthClasses())
                .boxed()
                .flatMap(lengthClass -> titlesOf(lengthClass).stream())
                .toList();
    }

    /** The rate at which a viewer of a rung receives replies. */
    public double downloadBps(int rung) {
        PackedCollection collection = collections.get(rung);
        return 8.0
                * mode.repliesDownloaded(collection.layout())
                * (peering == null ? 1 : peering.replication())
                * collection.layout().replyBytes()
                / collection.timetable().requestedAt(1);
    }

    /** How long a viewer can need it: a split title's parts follow each other. */
    public double longestViewingSeconds() {
        return collections.stream()
                .mapToDouble(collection -> collection.maxParts() * collection.objectSeconds())
                .max()
                .orElseThrow();
    }

    /** Those that take part in a query, and then any spare ones. */
    public List<Domain> domains() {
        var domains = new ArrayList<Domain>();
        for (String name : domainNames(collections.getFirst())) {
            var machines = new TreeSet<String>();
            collections.forEach(collection -> machines.addAll(
                    collection.domains().get(domains.size()).machines().keySet()));
            domains.add(new Domain(name, mode.roleOf(domains.size()), machines));
        }
        return domains;
    }

    /** The domain that a machine belongs to. */
    public Optional<Domain> domainOf(String machine) {
        return domains().stream()
                .filter(domain -> domain.machines().contains(machine))
                .findFirst();
    }

    public List<Volume> volumes() {
        return collections.stream()
                .flatMap(collection -> collection.volumes().stream())
                .toList();
    }

    public List<Volume.File> files() {
        return volumes().stream().flatMap(volume -> volume.files().stream()).toList();
    }

    /** The files that a machine holds; none if the manifest does not name it. */
    public List<Volume.File> filesOf(String machine) {
        return collections.stream()
                .flatMap(collection -> collection.slicesOf(machine).stream()
                        .boxed()
                        .flatMap(slice -> collection.filesOf(slice).stream()))
                .toList();
    }

    private static List<String> domainNames(PackedCollection collection) {
        return collection.domains().stream().map(DomainPlacement::name).toList();
    }

    void check() {
        if (rungs < 1
                || rungs > MAX_RUNGS
                || collections.isEmpty()
                || collections.size() > MAX_COLLECTIONS
                || collections.size() % rungs != 0) {
            throw new IllegalArgumentException("it needs a collection for each length class at each rung");
        }
        List<String> names = domainNames(collections.getFirst());
        for (PackedCollection collection : collections) {
            collection.layout().check();
            if (!mode.fits(collection.layout(), names.size())
                    || !mode.allows(access())
                    || lanes < 1
                    || keyservers.isEmpty() != (evaluationKey == null)) {
                throw new IllegalArgumentException("its machines do not match its layout");
            }
            // The client pins one guarantee, which must then hold for whichever title it is asked for.
            if (!domainNames(collection).equals(names)
                    || !Guarantee.of(collection.layout()).equals(guarantee())) {
                throw new IllegalArgumentException("its collections differ in their domains or collusion tolerance");
            }
            collection.check(lanes, evaluationKey == null);
        }
        // One domain listed twice would be sent two shares.
        if (Set.copyOf(names).size() < names.size()) {
            throw new IllegalArgumentException("it lists a domain twice");
        }
        if (volumes().stream().map(Volume::id).distinct().count() < volumes().size()) {
            throw new IllegalArgumentException("it lists a volume twice");
        }
        VerifyingKey unused = new VerifyingKey(tokenKey);
        if (evaluationKey != null) {
            Voprf.checkElement(HexFormat.of().parseHex(evaluationKey));
        }
        if (peering != null) {
            peering.check(names.size());
        }
        if (details != null) {
            details.check();
        }
        checkRungs();
    }

    /** A title that one rung lacked, or held in another class, would stand out by it. */
    private void checkRungs() {
        Function<List<Listing>, List<List<Object>>> shown = titles -> titles.stream()
                .map(title -> List.<Object>of(title.name(), title.parts(), title.video() == null))
                .toList();
        for (int index = 0; rungs > 1 && index < collections.size(); index++) {
            if (!shown.apply(collections.get(index).titles()).equals(shown.apply(titlesOf(index / rungs)))) {
                throw new IllegalArgumentException("its rungs do not hold the same titles");
            }
        }
    }
}
