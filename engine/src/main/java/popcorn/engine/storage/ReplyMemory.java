package popcorn.engine.storage;

import static java.util.Objects.requireNonNull;

import io.netty.util.internal.PlatformDependent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import popcorn.core.layout.Layout;
import popcorn.core.schedule.SpillOrder;

/**
 * A machine's memory for replies, within one budget. It is direct memory, which TLS encrypts from without a copy, unless the
 * JVM's limit on that is too low; then it is on the heap. Buffers are used again. Safe for concurrent use.
 */
public final class ReplyMemory {
    /** Stripes and connections need the rest. */
    private static final double MOST_OF_DIRECT_MEMORY = 0.8;

    private final long budgetBytes;
    private final IntFunction<ByteBuffer> allocator;
    private final long otherDirectBytes;

    /** By length. */
    private final Map<Integer, Deque<ByteBuffer>> idle = new HashMap<>();

    private long idleBytes;
    private long usedBytes;
    private long spilledBytes;

    /** Guarded by this, as is where each reply lies. */
    final SpillOrder<ReplyStore.Reply> waiting;

    public ReplyMemory(long budgetBytes) {
        this(budgetBytes, PlatformDependent.maxDirectMemory());
    }

    ReplyMemory(long budgetBytes, long directLimit) {
        boolean direct = budgetBytes <= MOST_OF_DIRECT_MEMORY * directLimit;
        allocator = direct ? ByteBuffer::allocateDirect : ByteBuffer::allocate;
        otherDirectBytes = direct ? directLimit - budgetBytes : directLimit;
        this.budgetBytes = budgetBytes;
        waiting = new SpillOrder<>(budgetBytes * Layout.WAITING_REPLY_SHARE);
    }

    /** The direct memory that is left for other uses. */
    public long otherDirectBytes() {
        return otherDirectBytes;
    }

    public synchronized long usedBytes() {
        return usedBytes;
    }

    /** A buffer that may hold anything, or null if the budget is spent. */
    @Nullable
    ByteBuffer take(int length) {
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
        return allocator.apply(length);
    }

    private ByteBuffer removeIdle(int length) {
        Deque<ByteBuffer> buffers = requireNonNull(idle.get(length));
        ByteBuffer buffer = buffers.pop();
        idleBytes -= length;
        if (buffers.isEmpty()) {
            idle.remove(length);
        }
        return buffer;
    }

    /** The replies that have been written to disk since the start. */
    public synchronized long spilledBytes() {
        return spilledBytes;
    }

    synchronized void spilled(int length) {
        spilledBytes += length;
    }

    private synchronized Optional<ReplyStore.Reply> nextToSpill() {
        return waiting.takeExcess().map(ReplyStore.Reply::retain);
    }

    /** Moves waiting replies to disk until the rest fit. */
    void spillExcess() throws IOException {
        for (Optional<ReplyStore.Reply> next = nextToSpill(); next.isPresent(); next = nextToSpill()) {
            try {
                next.get().spill();
            } finally {
                next.get().release();
            }
        }
    }

    synchronized void giveBack(ByteBuffer buffer) {
        usedBytes -= buffer.capacity();

        idleBytes += buffer.capacity();
        idle.computeIfAbsent(buffer.capacity(), length -> new ArrayDeque<>()).push(buffer);
    }
}
