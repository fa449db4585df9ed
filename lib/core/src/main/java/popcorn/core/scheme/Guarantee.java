package popcorn.core.scheme;

import popcorn.core.layout.Layout;

/**
 * Who would have to collude to learn what a viewer fetches.
 *
 * @param pir the kind of PIR that objects come by
 * @param domains how many take part in a query
 * @param collusionTolerance how many of them may pool what they see
 */
public record Guarantee(String pir, int domains, int collusionTolerance) {
    public static Guarantee of(Layout layout) {
        return new Guarantee(layout.pirKind().key(), layout.domains(), layout.collusionTolerance());
    }

    public String sentence() {
        return switch (domains) {
            case 1 ->
                "Nobody learns which title a viewer fetches, even if every machine colludes, unless the query's 128-bit encryption is broken.";
            case 2 -> "Nobody learns which title a viewer fetches unless both domains collude.";
            default ->
                "Nobody learns which title a viewer fetches unless %s %d domains collude."
                        .formatted(collusionTolerance == 1 ? "any two of the" : "all", domains);
        };
    }
}
