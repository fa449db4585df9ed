package popcorn.engine.pass;

import org.jspecify.annotations.Nullable;
import popcorn.engine.kernel.Workspace;
import popcorn.pir.ring.InnerProducts;

/** One core's working memory for either kernel. Each is made when it is first used. */
public final class Scratch {
    private @Nullable Workspace xor;
    private @Nullable InnerProducts ring;

    Workspace xor() {
        if (xor == null) {
            xor = new Workspace();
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
