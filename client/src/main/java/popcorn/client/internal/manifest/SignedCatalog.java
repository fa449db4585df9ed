package popcorn.client.internal.manifest;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.base.text.Folding;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.client.internal.ClientFailure;
import popcorn.core.details.TitleName;
import popcorn.core.layout.CollectionId;
import popcorn.core.manifest.Anonymity;
import popcorn.core.manifest.LengthClass;
import popcorn.core.manifest.Listing;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.manifest.SignedManifest;

/** The titles of a manifest that has been accepted, with the size of each one's class as counted here. */
public final class SignedCatalog {
    /** The distributor states running times, and could state any. */
    private static final double MOST_SECONDS = 7 * 86_400;

    private static final Pattern EXTENSION = Pattern.compile("\\.\\w+$");

    private final SignedManifest signed;
    private final List<LengthClass> lengthClasses;
    private final List<Entry> entries;

    /** Built whole, so that the time to find a title does not show its place in the list. */
    private final Map<String, List<Entry>> byName = new HashMap<>();

    /**
     * A title, as one catalog lists it.
     *
     * @param place where it stands among the titles of its length class, at every rung
     * @param placeInManifest where it stands among all titles, and so among their details
     * @param listing that of the highest rung
     */
    public record Entry(
            SignedCatalog catalog,
            int id,
            int lengthClass,
            int place,
            int placeInManifest,
            Listing listing,
            Anonymity anonymity) {
        private Entry numbered(int number) {
            return new Entry(catalog, number, lengthClass, place, placeInManifest, listing, anonymity);
        }

        /** Its collection at the highest rung. */
        public PackedCollection collection() {
            return catalog.lengthClasses.get(lengthClass).rungs().getLast();
        }

        /** Leaves the name out, so that a log line cannot give it away by accident. */
        @Override
        public String toString() {
            return "Entry";
        }
    }

    /**
     * What to fetch for a title that was chosen.
     *
     * @param listing where it lies now; nothing if it has been withdrawn
     * @param parts how many objects to fetch
     */
    public record Selection(CollectionId collection, Optional<Listing> listing, int parts) {}

    SignedCatalog(SignedManifest signed) {
        this.signed = signed;
        Manifest manifest = signed.manifest();
        lengthClasses = manifest.lengthClasses();
        int total = manifest.titles().size();
        var listed = new ArrayList<Entry>();
        for (LengthClass lengthClass : lengthClasses) {
            List<Listing> titles = lengthClass.titles();
            var classes = new ClassSizes(manifest.mode(), lengthClass);
            for (int place = 0; place < titles.size(); place++) {
                Listing title = titles.get(place);
                listed.add(new Entry(
                        this,
                        listed.size(),
                        lengthClass.number(),
                        place,
                        listed.size(),
                        title,
                        new Anonymity(classes.of(title), total)));
            }
        }
        // How titles are stored means nothing to a viewer.
        listed.sort(Comparator.comparing(entry -> entry.listing().name()));
        entries = IntStream.range(0, total)
                .mapToObj(id -> listed.get(id).numbered(id))
                .toList();
        entries.forEach(
                entry -> byName.computeIfAbsent(Folding.composed(entry.listing().name()), name -> new ArrayList<>())
                        .add(entry));
    }

    public SignedManifest signed() {
        return signed;
    }

    public Manifest manifest() {
        return signed.manifest();
    }

    public List<Entry> entries() {
        return entries;
    }

    /** Who would have to collude to learn a title, and what servers learn without that. */
    public String guarantee() {
        int smallest = entries.stream()
                .mapToInt(entry -> entry.anonymity().classSize())
                .min()
                .orElse(0);
        return manifest().guarantee().sentence()
                + (smallest == entries.size()
                        ? ""
                        : " Servers do see a title's class, and the smallest class holds %s."
                                .formatted(Formats.count(smallest, "title")));
    }

    /** How long after the start of its download the longest title of an entry's class ends. */
    public Duration playsOutAfter(Entry title) {
        double longest = entries.stream()
                .filter(other -> other.lengthClass() == title.lengthClass()
                        && other.listing().parts() == title.listing().parts())
                .mapToDouble(other -> seconds(other.listing()))
                .max()
                .orElseThrow();
        return Durations.ofSeconds(
                Math.min(MOST_SECONDS, title.collection().timetable().startupDelaySeconds() + longest));
    }

    /** The titles of this name, whichever way its accents are composed; an exact match hides the others. */
    public List<Entry> named(String name) {
        List<Entry> alike = byName.getOrDefault(Folding.composed(name), List.of());
        List<Entry> exact = alike.stream()
                .filter(entry -> entry.listing().name().equals(name))
                .toList();
        return exact.isEmpty() ? List.copyOf(alike) : exact;
    }

    /**
     * The titles that a person could mean. A name wins over a video's name without its extension or case, that over an id,
     * and that over any other file's name without its extension. "#12" is always an id. Every rule is tried on every
     * title, so the time that this takes does not show which one it was.
     */
    public List<Entry> meantBy(String typed) {
        String wanted = Folding.composed(typed);
        Predicate<String> isTyped = name -> Folding.composed(name).equalsIgnoreCase(wanted);
        List<Entry> numbered = entries.stream()
                .filter(entry -> typed.equals("#" + entry.id()) || typed.equals(Integer.toString(entry.id())))
                .toList();
        return Stream.of(
                        typed.startsWith("#") ? numbered : List.<Entry>of(),
                        named(typed),
                        withName(isTyped.or(name -> isTyped.test(TitleName.stem(name)))),
                        numbered,
                        withName(name -> isTyped.test(EXTENSION.matcher(name).replaceFirst(""))))
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    private List<Entry> withName(Predicate<String> wanted) {
        return entries.stream()
                .filter(entry -> wanted.test(entry.listing().name()))
                .toList();
    }

    /**
     * Finds a title that may have been chosen from an earlier catalog. The viewer agreed to show its class in that one, and
     * no more. So the collection and the number of parts follow from that whole class, and the work is the same for each
     * title of it: a distributor who moves or withdraws one at the last moment learns nothing by it.
     *
     * @throws ClientFailure for every title of a class that is now spread over several collections
     */
    public Selection select(Entry chosen, int rung) throws ClientFailure {
        if (chosen.catalog().signed.digest().equals(signed.digest())) {
            return selection(
                    chosen.lengthClass(),
                    rung,
                    Optional.of(chosen),
                    chosen.listing().parts());
        }
        Map<Integer, Entry> counterparts = new HashMap<>();
        for (Entry entry : chosen.catalog().entries) {
            if (entry.lengthClass() == chosen.lengthClass()
                    && entry.listing().parts() == chosen.listing().parts()) {
                counterpart(entry).ifPresent(same -> counterparts.put(entry.id(), same));
            }
        }
        int[] found = counterparts.values().stream()
                .mapToInt(Entry::lengthClass)
                .distinct()
                .toArray();
        if (found.length > 1) {
            throw new ClientFailure(
                    ClientFailure.Kind.ANONYMITY,
                    "the library's classes have changed since this title was listed. Nothing was asked for; list the titles and choose it again.");
        }
        return selection(
                found.length == 1 ? found[0] : 0,
                rung,
                Optional.ofNullable(counterparts.get(chosen.id())),
                counterparts.values().stream()
                        .mapToInt(entry -> entry.listing().parts())
                        .max()
                        .orElse(chosen.listing().parts()));
    }

    private Selection selection(int lengthClass, int rung, Optional<Entry> title, int parts) {
        CollectionId collection = lengthClasses.get(lengthClass).idAt(rung);
        return new Selection(
                collection,
                title.map(entry -> manifest().collection(collection).titles().get(entry.place())),
                parts);
    }

    /** Among the titles of one name, it is the one that has kept its length class, and then the nearest in length. */
    private Optional<Entry> counterpart(Entry title) {
        return named(title.listing().name()).stream()
                .min(Comparator.<Entry, Boolean>comparing(other -> other.lengthClass() != title.lengthClass())
                        .thenComparingDouble(other -> Math.abs(seconds(other.listing()) - seconds(title.listing()))));
    }

    private static double seconds(Listing title) {
        return title.video() == null ? 0 : title.video().seconds();
    }
}
