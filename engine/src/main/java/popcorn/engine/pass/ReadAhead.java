package popcorn.engine.pass;

import java.util.ArrayDeque;
import java.util.Deque;
import popcorn.core.layout.Layout;
import popcorn.engine.storage.LandingBuffer;

/**
 * The buffers that stripes are read into. A stripe that has been read will be computed, ahead of any more urgent one that
 * is still on the disk, so only a little work may be in flight. Stripes of small batches are little work, and pass so
 * quickly that a slow read would leave a core idle; they alone may use the extra buffers.
 */
final class ReadAhead {
    private static final int EXTRA_BUFFERS = 14;

    /** Extra buffers are handed out while the batches in flight add up to less than this. */
    private static final int LITTLE_WORK_QUERIES = 1024;

    private final long budgetBytes;

    private final int usual;
    private final Deque<LandingBuffer> free = new ArrayDeque<>();
    private long largestBytes = 1;
    private int inFlight;
    private long queries;

    ReadAhead(int cores, long budgetBytes) {
        this.budgetBytes = budgetBytes;
        usual = Layout.STRIPES_IN_FLIGHT_PER_CORE * cores;
    }

    /** Waits until another stripe may be read. */
    synchronized void awaitRoom() throws InterruptedException {
        while (inFlight
                >= Math.clamp(
                        budgetBytes / largestBytes, 1, usual + (queries < LITTLE_WORK_QUERIES ? EXTRA_BUFFERS : 0))) {
            wait();
        }
    }

    /** A buffer for a stripe of so many bytes, and so large a batch. Buffers are made as they are first needed. */
    synchronized LandingBuffer take(long bytes, int batch) {
        inFlight++;
        queries += batch;
        largestBytes = Math.max(largestBytes, LandingBuffer.footprint(bytes));
        return free.isEmpty() ? new LandingBuffer() : free.pop();
    }

    synchronized void giveBack(LandingBuffer buffer, int batch) {
        inFlight--;
        queries -= batch;
        free.push(buffer);
        notifyAll();
    }
}
