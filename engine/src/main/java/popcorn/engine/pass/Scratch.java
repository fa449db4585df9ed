package popcorn.engine.pass;

import org.jspecify.annotations.Nullable;
import popcorn.core.layout.Layout;
import popcorn.engine.kernel.StripeMultiplier;
import popcorn.pir.ring.InnerProducts;

/** One core's working memory for either kernel. Each is made when it is first used. */
public final class Scratch {
    private @Nullable StripeMultiplier xor;
    private @Nullable InnerProducts ring;

    StripeMultiplier xor() {
        if (xor == null) {
            xor = new StripeMultiplier(Layout.WIDEST_STRIPE_TILES);
        }
        return xor;
    }

    InnerProducts ring() {
        if (ring == null) {
            ring = new InnerProducts();
        }
        return ring;
    }
}
