package popcorn.engine.server;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.PriorityQueue;
import popcorn.core.library.Layout;
import popcorn.engine.kernel.StripeMultiplier;
import popcorn.engine.kernel.Workspace;

/** The right to compute, for so many threads at once. A free core goes to the waiting stripe that is due first. */
final class Cores {
    private final Deque<Core> free = new ArrayDeque<>();
    private final PriorityQueue<Double> deadlines = new PriorityQueue<>();

    /** The memory that one core computes in. */
    static final class Core {
        final StripeMultiplier multiplier;
        final long[] stripe;

        private Core(Layout layout) {
            multiplier = new StripeMultiplier(layout.stripeTiles());
            stripe = Workspace.matrix(layout.rows() * layout.tilesIn(0));
        }
    }

    Cores(Layout layout, int count) {
        for (int i = 0; i < count; i++) {
            free.add(new Core(layout));
        }
    }

    synchronized Core take(double deadline) throws InterruptedException {
        deadlines.add(deadline);
        try {
            while (free.isEmpty() || deadlines.element() < deadline) {
                wait();
            }
            return free.pop();
        } finally {
            deadlines.remove(deadline);
            if (!free.isEmpty()) {
                notifyAll();
            }
        }
    }

    synchronized void giveBack(Core core) {
        free.push(core);
        notifyAll();
    }
}
