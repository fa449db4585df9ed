package popcorn.core.manifest;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.core.Generation;
import popcorn.core.crypto.Rotation;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.details.Details;
import popcorn.core.layout.CollectionId;
import popcorn.core.scheme.Access;
import popcorn.core.scheme.DeliveryScheme;
import popcorn.core.scheme.DomainRole;
import popcorn.core.scheme.Guarantee;
import popcorn.pir.voprf.Voprf;

/**
 * All that viewers and servers need to know about a generation. It is public, and signed by the distributor. One that breaks a
 * rule cannot be made.
 *
 * @param packedAtEpochMillis orders the generations of one distributor
 * @param evaluationKey the public key of the blind evaluation; public content has none, and no key server
 * @param tokenKey the public key that signs subscribers' tokens
 * @param rotations how its signer follows from the distributor's first key
 * @param contentId the plan's name for what was packed, by which an update knows its predecessor; nothing if it was never recorded
 * @param collections in the order of their {@link CollectionId}s
 * @param languages those that the plan selected; empty if it did not say
 */
public record Manifest(
        Generation generation,
        long packedAtEpochMillis,
        DeliveryScheme mode,
        int lanes,
        Optional<String> evaluationKey,
        VerifyingKey tokenKey,
        List<Rotation> rotations,
        List<String> keyservers,
        Optional<String> contentId,
        int rungs,
        List<PackedCollection> collections,
        Optional<Peering> peering,
        Optional<Details.Reference> details,
        List<String> languages) {
    public static final int MAX_RUNGS = 8;
    public static final int MAX_COLLECTIONS = 512;

    /** How far the clock that a generation was packed by may run ahead of ours. */
    private static final Duration MAX_CLOCK_LEAD = Duration.ofHours(1);

    public Manifest {
        Access access = Access.of(evaluationKey.isEmpty());
        ManifestRules.checkCollections(mode, access, lanes, rungs, collections);
        if (keyservers.isEmpty() != evaluationKey.isEmpty()) {
            throw new IllegalArgumentException("its machines do not match its layout");
        }
        evaluationKey.ifPresent(key -> Voprf.checkElement(HexFormat.of().parseHex(key)));
        peering.ifPresent(peers -> peers.check(collections.getFirst().domains().size()));
        details.ifPresent(Details.Reference::check);
        lengthClassesOf(collections, rungs).forEach(LengthClass::check);
    }

    /** A library of streams with one key server, and with no peers, details or languages. */
    public static Manifest ofStreams(
            Generation generation,
            Instant packedAt,
            Voprf.Key evaluationKey,
            VerifyingKey tokenKey,
            int rungs,
            List<PackedCollection> collections) {
        return new Manifest(
                generation,
                packedAt.toEpochMilli(),
                DeliveryScheme.of("stream"),
                1,
                Optional.of(evaluationKey.publicHex()),
                tokenKey,
                List.of(),
                List.of("keyserver-1"),
                Optional.empty(),
                rungs,
                collections,
                Optional.empty(),
                Optional.empty(),
                List.of());
    }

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
        return Access.of(evaluationKey.isEmpty());
    }

    /** The keys whose tokens are taken then: its own, and those that were rotated out within their grace. */
    public List<VerifyingKey> tokenKeysAt(Instant now) {
        return Stream.concat(
                        Stream.of(tokenKey), rotations.stream().flatMap(rotation -> rotation.tokenKeyAt(now).stream()))
                .toList();
    }

    public Guarantee guarantee() {
        return Guarantee.of(collections.getFirst().layout());
    }

    /** Whether the distributor vouches for every byte. It does so for all titles or for none. */
    public boolean hasHashes() {
        return collections.stream()
                .allMatch(collection -> collection.shape().hashLists()
                        || collection.titles().stream()
                                .findFirst()
                                .filter(Listing::vouchedFor)
                                .isPresent());
    }

    /** Without hashes a peer could forge a film, so none is used. */
    public Optional<Peering> usablePeering() {
        return peering.filter(peers -> hasHashes());
    }

    public List<LengthClass> lengthClasses() {
        return lengthClassesOf(collections, rungs);
    }

    private static List<LengthClass> lengthClassesOf(List<PackedCollection> collections, int rungs) {
        return IntStream.range(0, collections.size() / rungs)
                .mapToObj(number -> new LengthClass(
                        number,
                        CollectionId.ladderOf(number, rungs).stream()
                                .map(id -> collections.get(id.number()))
                                .toList()))
                .toList();
    }

    public PackedCollection collection(CollectionId id) {
        return collections.get(id.number());
    }

    public List<Listing> titles() {
        return lengthClasses().stream()
                .flatMap(lengthClass -> lengthClass.titles().stream())
                .toList();
    }

    /** The collections of the first length class, which show each rung's rate. */
    public List<PackedCollection> ladder() {
        return collections.subList(0, rungs);
    }

    /** The rate at which a viewer of a rung receives replies. */
    public double downloadBps(int rung) {
        PackedCollection collection = ladder().get(rung);
        return 8.0
                * mode.repliesDownloaded(collection.layout())
                * usablePeering().map(Peering::replication).orElse(1)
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
        for (DomainPlacement placed : collections.getFirst().domains()) {
            var machines = new TreeSet<String>();
            collections.forEach(collection -> machines.addAll(
                    collection.domains().get(domains.size()).machines().keySet()));
            domains.add(new Domain(placed.name(), mode.roleOf(domains.size()), machines));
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
}
