package popcorn.plan;

import popcorn.core.layout.Layout;
import popcorn.core.scheme.DeliveryScheme;
import popcorn.core.scheme.Guarantee;

/**
 * How a query is shared among domains, and how the replies travel.
 *
 * @param domains how many take part in a query; a plan lists any spare ones after them
 * @param collusionTolerance how many may pool what they see: 1, or all but one
 * @param relay whether the second of two domains sends its replies, masked, through the first
 */
public record QuerySharing(int domains, int collusionTolerance, boolean relay) {

    void check() {
        if ((collusionTolerance != 1 && collusionTolerance != domains - 1) || (relay && domains != 2)) {
            throw new IllegalArgumentException(
                    "scheme.collusion_tolerance must be 1 or all domains but one, and a relay needs two domains");
        }
    }

    public Layout layout(PlannedCollection collection) {
        return Layout.of(
                collection.objects(),
                domains,
                domains - collusionTolerance,
                collection.chunkBytes(),
                collection.slices());
    }

    /** What all domains send, in copies of the object. */
    public double copiesSent() {
        return (double) domains / (domains - collusionTolerance);
    }

    /** The scheme that delivers a library of this kind. A plan stores the choice in two places, and this alone reads them. */
    public DeliveryScheme delivery(Library.Kind kind) {
        return switch (kind) {
            case CATALOG, FILES, MEDIA -> relay ? new DeliveryScheme.Relayed() : new DeliveryScheme.Direct();
            case BLOCKS -> new DeliveryScheme.Blocks();
        };
    }

    /** How many replies reach a viewer for each chunk. */
    public int repliesDownloaded() {
        return relay ? 1 : domains;
    }

    /** What a viewer downloads, in copies of the object. */
    public double copiesDownloaded() {
        return (double) repliesDownloaded() / (domains - collusionTolerance);
    }

    public String guarantee() {
        return new Guarantee("xor", domains, collusionTolerance).sentence();
    }
}
