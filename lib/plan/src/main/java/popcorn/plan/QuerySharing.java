package popcorn.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import popcorn.core.layout.Layout;
import popcorn.core.layout.PirKind;
import popcorn.core.schedule.Pace;
import popcorn.core.scheme.DeliveryScheme;
import popcorn.core.scheme.Guarantee;
import popcorn.pir.ring.Pages;
import popcorn.pir.seal.ReplyPage;

/**
 * How a query is shared among domains, and how the replies travel.
 *
 * @param domains how many take part in a query; a plan lists any spare ones after them
 * @param collusionTolerance how many may pool what they see: 1, or all but one
 * @param relay whether the second of two domains sends its replies, masked, through the first
 * @param peers null unless one domain has some
 */
public record QuerySharing(
        int domains,
        int collusionTolerance,
        boolean relay,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable PeerFleet peers) {
    public QuerySharing(int domains, int collusionTolerance, boolean relay) {
        this(domains, collusionTolerance, relay, null);
    }

    public Optional<PeerFleet> peerFleet() {
        return Optional.ofNullable(peers);
    }

    public PirKind pirKind() {
        return PirKind.of(domains);
    }

    /** The share of the audience that the plan's own machines are sized for. */
    public double originShare() {
        return peerFleet().map(PeerFleet::originShare).orElse(1.0);
    }

    /** The share of the replies that they are expected to send. */
    public double sentShare() {
        return peerFleet().map(PeerFleet::missedShare).orElse(1.0);
    }

    private int pieces() {
        return Math.max(1, domains - collusionTolerance);
    }

    /** A reply's length over its chunk's. */
    public double replyShare() {
        return switch (pirKind()) {
            case XOR -> 1.0 / pieces();
            case HOMOMORPHIC -> (double) ReplyPage.BYTES / Pages.BYTES;
        };
    }

    void check() {
        peerFleet().ifPresent(fleet -> fleet.check(domains));
        if ((collusionTolerance != 1 && collusionTolerance != domains - 1) || (relay && domains != 2)) {
            throw new IllegalArgumentException(
                    "scheme.collusion_tolerance must be 1 or all domains but one, and a relay needs two domains");
        }
    }

    public Layout layout(PlannedCollection collection) {
        return Layout.of(collection.objects(), domains, pieces(), collection.chunkBytes(), collection.slices());
    }

    /** What all domains send, in copies of the object. */
    public double copiesSent() {
        return domains * replyShare();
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
        return peerFleet().map(PeerFleet::replication).orElse(relay ? 1 : domains);
    }

    /** What a viewer downloads, in copies of the object. */
    public double copiesDownloaded() {
        return repliesDownloaded() * replyShare();
    }

    public String guarantee() {
        return new Guarantee(domains, collusionTolerance).sentence();
    }

    /** A relay and peers keep to the plan's rate. */
    public Pace fastestPace() {
        return relay || peers != null ? Pace.PLANNED : Pace.FASTEST;
    }
}
