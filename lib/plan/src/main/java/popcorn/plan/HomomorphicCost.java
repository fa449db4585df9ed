package popcorn.plan;

import java.util.stream.DoubleStream;
import popcorn.core.layout.Layout;
import popcorn.pir.seal.Selectors;

/**
 * One core's time for homomorphic PIR.
 *
 * @param scanBps at which it reads and transforms a slice, once for a whole batch
 * @param productBps at which it multiplies that by one query's selectors, of two polynomials each
 * @param replyBps at which it finishes replies
 * @param rowSeconds to expand one row of a query
 * @param estimated whether these were scaled from another machine's measurements
 */
public record HomomorphicCost(
        double scanBps, double productBps, double replyBps, double rowSeconds, boolean estimated) {
    /** For a pass that scans its slice so many times, for so many queries, and gives so many replies. */
    public double passSeconds(Layout layout, double scans, double queries, double replies) {
        return 8.0
                        * layout.sliceBytes()
                        * (scans / scanBps + queries * Selectors.polynomials(layout.objects()) / 2 / productBps)
                + 8.0 * layout.replyBytes() * replies / replyBps;
    }

    public double expansionSeconds(Layout layout) {
        return layout.objects() * rowSeconds;
    }

    /** These, if the core is so many times as fast. */
    public HomomorphicCost times(double factor) {
        return new HomomorphicCost(
                scanBps * factor, productBps * factor, replyBps * factor, rowSeconds / factor, estimated);
    }

    boolean sound() {
        return DoubleStream.of(scanBps, productBps, replyBps, rowSeconds)
                .allMatch(figure -> figure > 0 && Double.isFinite(figure));
    }
}
