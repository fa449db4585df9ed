package popcorn.plan;

import java.util.List;
import popcorn.core.layout.Layout;

/** What the links of a share of the viewers carry at the peak. */
public record ViewerLink(double share, double bitsPerSecond) {
    /** An estimate on the slow side for homes with broadband; docs/reference/spec-keys.md gives its basis. */
    public static final List<ViewerLink> ASSUMED = List.of(
            new ViewerLink(0.03, 8e6),
            new ViewerLink(0.09, 15e6),
            new ViewerLink(0.38, 40e6),
            new ViewerLink(0.5, 70e6));

    /** A round trip, which each early request takes besides its bytes. */
    private static final double LATENCY_SECONDS = 0.03;

    /** How long it takes over one slice's replies. */
    public double replySeconds(QuerySharing scheme, Layout layout) {
        return LATENCY_SECONDS + 8.0 * layout.replyBytes() * scheme.repliesDownloaded() / bitsPerSecond;
    }
}
