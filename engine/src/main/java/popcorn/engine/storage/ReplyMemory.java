package popcorn.engine.storage;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import popcorn.core.layout.Layout;

/**
 * A machine's memory for replies, within one budget. Arrays are used again: a new one would be cleared first, and then
 * copied by the garbage collector for as long as its reply waits. Safe for concurrent use.
 */
public final class ReplyMemory {
    private final long budgetBytes;

    /** By length. */
    private final Map<Integer, Deque<byte[]>> idle = new HashMap<>();

    private long idleBytes;
    private long usedBytes;
    private long waitingBytes;

    public ReplyMemory(long budgetBytes) {
        this.budgetBytes = budgetBytes;
    }

    public synchronized long usedBytes() {
        return usedBytes;
    }

    /** An array that may hold anything, or null if the budget is spent. */
    byte @Nullable [] take(int length) {
        synchronized (this) {
            if (usedBytes + length > budgetBytes) {
                return null;
            }
            usedBytes += length;
            if (idle.containsKey(length)) {
                return removeIdle(length);
            }
            while (usedBytes + idleBytes > budgetBytes) {
                removeIdle(idle.keySet().iterator().next());
            }
        }
        return new byte[length];
    }

    private byte[] removeIdle(int length) {
        Deque<byte[]> arrays = requireNonNull(idle.get(length));
        byte[] array = arrays.pop();
        idleBytes -= length;
        if (arrays.isEmpty()) {
            idle.remove(length);
        }
        return array;
    }

    /** Whether a finished reply may stay in memory; if so it is counted as waiting. */
    synchronized boolean mayWait(int length) {
        boolean room = waitingBytes + length <= budgetBytes * Layout.WAITING_REPLY_SHARE;
        waitingBytes += room ? length : 0;
        return room;
    }

    synchronized void giveBack(byte[] array, boolean waited) {
        usedBytes -= array.length;
        waitingBytes -= waited ? array.length : 0;
        idleBytes += array.length;
        idle.computeIfAbsent(array.length, length -> new ArrayDeque<>()).push(array);
    }
}
