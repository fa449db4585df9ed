package popcorn.engine.storage;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import popcorn.core.schedule.SpillOrder;

/**
 * Holds replies in memory up to a budget, and beyond it on disk. A pass fills its replies a few hundred bytes at a time,
 * which suits memory far better than disk, so finished replies move out early enough to leave room for new ones.
 */
public final class ReplyStore implements Closeable {

    private static final int SPILL_PIECE_BYTES = 256 << 10;

    private final int replyBytes;
    private final ReplyMemory budget;
    private final SlotFile spool;

    public ReplyStore(int replyBytes, ReplyMemory budget, Path folder) throws IOException {
        this.replyBytes = replyBytes;
        this.budget = budget;
        spool = new SlotFile(folder, replyBytes);
    }

    /** A reply with one holder, the caller. It holds an earlier reply's bytes until every piece has been written. */
    public Reply allocate() {
        ByteBuffer memory = budget.take(replyBytes);
        if (memory == null) {
            budget.spilled(replyBytes);
        }
        return new Reply(memory, memory == null ? spool.take() : -1);
    }

    public int replyBytes() {
        return replyBytes;
    }

    public long diskBytes() {
        return spool.usedBytes();
    }

    @Override
    public void close() throws IOException {
        spool.close();
    }

    /**
     * One domain's answer to one query for one slice. Its space is given back when the last holder releases it, and not
     * before: a download that outlived its slot would read another viewer's reply.
     */
    public final class Reply implements ReplySink {
        // Guarded by the budget, once it is finished.
        private int holders = 1;
        private int pins;
        private double dueAt;
        private SpillOrder.@Nullable Entry<Reply> entry;
        private @Nullable ByteBuffer memory;
        private int slot;

        private Reply(@Nullable ByteBuffer memory, int slot) {
            this.memory = memory;
            this.slot = slot;
        }

        /** So many of its bytes, for one of the tables that it answers. */
        public ReplySink part(int from, int bytes) {
            return (offset, piece) -> write(from + offset, piece, Math.min(piece.remaining(), bytes - offset));
        }

        @Override
        public void write(int offset, ByteBuffer piece) throws IOException {
            write(offset, piece, piece.remaining());
        }

        private void write(int offset, ByteBuffer piece, int length) throws IOException {
            int count = Math.min(length, replyBytes - offset);
            if (memory != null) {
                memory.put(offset, piece, piece.position(), count);
            } else {
                spool.write(slot, offset, piece.slice(piece.position(), count));
            }
        }

        /** Ends the writing, and makes room for it to wait. Call it before the reply is shared with readers. */
        public void finish(double due) throws IOException {
            synchronized (budget) {
                dueAt = due;
                waitInMemory();
            }
            budget.spillExcess();
        }

        private void waitInMemory() {
            if (memory != null) {
                entry = budget.waiting.add(this, replyBytes, dueAt);
                if (pins > 0) {
                    budget.waiting.pin(entry);
                }
            }
        }

        /** It stays in memory after all if the disk fails, or if its viewer comes for it meanwhile. */
        void spill() throws IOException {
            ByteBuffer bytes = requireNonNull(memory);
            int written = spool.take();
            boolean moved = false;
            try {
                // In pieces, since the JDK keeps a direct buffer for each thread as large as its largest write from the
                // heap.
                for (int at = 0; at < replyBytes; at += SPILL_PIECE_BYTES) {
                    spool.write(written, at, bytes.slice(at, Math.min(SPILL_PIECE_BYTES, replyBytes - at)));
                }
                synchronized (budget) {
                    budget.spilled(replyBytes);
                    moved = pins == 0;
                    if (moved) {
                        slot = written;
                        memory = null;
                        budget.giveBack(bytes);
                    }
                }
            } finally {
                if (!moved) {
                    spool.free(written);
                    synchronized (budget) {
                        waitInMemory();
                    }
                }
            }
        }

        /** Keeps it where it is, until as many calls of {@link #unpin}. It may be read only meanwhile. */
        public void pin() {
            synchronized (budget) {
                if (pins++ == 0 && entry != null) {
                    budget.waiting.pin(entry);
                }
            }
        }

        public void unpin() {
            synchronized (budget) {
                if (--pins == 0 && entry != null) {
                    budget.waiting.unpin(entry);
                }
            }
        }

        public int length() {
            return replyBytes;
        }

        /** Whether {@link #read} may block. */
        public boolean onDisk() {
            return memory == null;
        }

        /** A piece that may be the reply's own memory: only to be read, and only while the reply is held. */
        public ByteBuffer read(int offset, int length) throws IOException {
            if (memory != null) {
                return memory.slice(offset, length);
            }
            byte[] piece = new byte[length];
            spool.read(slot, offset, piece);
            return ByteBuffer.wrap(piece);
        }

        /** Adds a holder. Only a holder may call it. */
        public Reply retain() {
            synchronized (budget) {
                holders++;
            }
            return this;
        }

        public void release() {
            synchronized (budget) {
                if (--holders != 0) {
                    return;
                }
                if (entry != null) {
                    budget.waiting.remove(entry);
                }
                if (memory != null) {
                    budget.giveBack(memory);
                    memory = null;
                    return;
                }
            }
            spool.free(slot);
        }
    }
}
