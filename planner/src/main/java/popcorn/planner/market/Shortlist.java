package popcorn.planner.market;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import popcorn.plan.Site;

/**
 * The markets that one operator may rent in.
 *
 * @param anyProvider whether the provider is the planner's choice, and so must be no other domain's
 */
public record Shortlist(List<Market> markets, boolean anyProvider) {
    public static Shortlist of(Market only) {
        return new Shortlist(List.of(only), false);
    }

    public boolean settled() {
        return markets.size() == 1 && !anyProvider;
    }

    /** Those that are most like a site: in its provider, then in its region, then on its network. All, if none has the provider. */
    public List<Market> nearest(Site site) {
        List<Market> found = markets;
        for (Function<Site, @Nullable String> respect :
                List.<Function<Site, @Nullable String>>of(Site::provider, Site::region, Site::network)) {
            List<Market> alike = found.stream()
                    .filter(market -> Objects.equals(respect.apply(market.site()), respect.apply(site)))
                    .toList();
            if (alike.isEmpty()) {
                break;
            }
            found = alike;
        }
        return found;
    }
}
