package popcorn.client.internal.download;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.ClientFailure.Kind;
import popcorn.client.internal.decode.Order;
import popcorn.client.internal.manifest.SignedCatalog;
import popcorn.core.layout.CollectionId;
import popcorn.core.layout.Layout;
import popcorn.core.manifest.Listing;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.protocol.Batches;
import popcorn.core.scheme.DeliveryScheme;

/**
 * Where the titles that a viewer chose lie in one generation. Finding that out takes the same work, and has the same
 * outcome on the wire, for every title of a class.
 *
 * @param chosen as the catalog that they were chosen from lists them
 * @param withdrawn whether a decoy stands for any of them
 */
public record Target(
        List<SignedCatalog.Entry> chosen, SignedCatalog catalog, int rung, Order order, boolean withdrawn) {
    /** Fetched in the place of a title that has been withdrawn, or a distributor could withdraw one and see who stays away. */
    private static final Listing DECOY = new Listing("", 0, 0, 0, 1, null, null, List.of());

    public static Target in(SignedCatalog catalog, List<SignedCatalog.Entry> chosen, int rung) throws ClientFailure {
        var selections = new ArrayList<SignedCatalog.Selection>();
        for (SignedCatalog.Entry entry : chosen) {
            selections.add(catalog.select(entry, rung));
        }
        return new Target(
                chosen,
                catalog,
                rung,
                orderOf(catalog.manifest(), selections),
                selections.stream().anyMatch(selection -> selection.listing().isEmpty()));
    }

    private static Order orderOf(Manifest manifest, List<SignedCatalog.Selection> selections) throws ClientFailure {
        CollectionId id = selections.getFirst().collection();
        Layout layout = manifest.collection(id).layout();
        List<Listing> titles = selections.stream()
                .map(selection -> selection.listing().orElse(DECOY))
                .toList();
        long parts =
                selections.stream().mapToLong(SignedCatalog.Selection::parts).sum();
        if (titles.size() == 1) {
            return Order.ofTitle(id, layout, titles.getFirst(), (int) parts);
        }
        if (parts > mostPartsOfSet(manifest.mode())
                || selections.stream()
                        .anyMatch(selection -> !selection.collection().equals(id))) {
            throw new ClientFailure(
                    Kind.ANONYMITY,
                    "the library's classes have changed since these titles were listed. Nothing was asked for; list the titles and choose them again.");
        }
        return Order.ofSet(id, layout, titles, (int) parts);
    }

    /** The most parts that several titles may have, to be fetched in one round. Streams come one by one. */
    public static int mostPartsOfSet(DeliveryScheme mode) {
        return switch (mode) {
            case DeliveryScheme.Streamed streamed -> 0;
            case DeliveryScheme.Blocks blocks -> Batches.MAX_SET_BLOCKS;
        };
    }

    public PackedCollection collection() {
        return catalog.manifest().collection(order.collection());
    }

    /** The same in a later generation. Throws, for every title of the class alike, if a download could not go on there. */
    Target followedInto(SignedCatalog later) throws ClientFailure {
        boolean stillStreamed = switch (later.manifest().mode()) {
            case DeliveryScheme.Streamed streamed -> true;
            case DeliveryScheme.Blocks blocks -> false;
        };
        if (rung < later.manifest().rungs() && stillStreamed) {
            Target next = in(later, chosen, rung);
            Layout before = collection().layout();
            Layout after = next.collection().layout();
            if (after.slices() == before.slices()
                    && after.chunkBytes() == before.chunkBytes()
                    && next.order.objects().size() == order.objects().size()
                    && !Collections.disjoint(
                            Set.copyOf(collection().objects()),
                            next.collection().objects())) {
                return next;
            }
        }
        throw new ClientFailure(
                Kind.UNAVAILABLE,
                ClientFailure.Problem.REPACKED,
                "the library was packed anew during the download, which cannot go on. Fetch the title again.");
    }

    @Override
    public String toString() {
        return "Target";
    }
}
