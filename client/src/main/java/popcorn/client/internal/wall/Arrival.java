package popcorn.client.internal.wall;

import java.util.List;
import popcorn.core.crypto.VerifyingKey;

/** What the fetching side hands over, without having looked into it. */
public sealed interface Arrival {
    /** The memory that it takes while it waits. */
    default long heldBytes() {
        return 0;
    }

    /** Every machine has its query. */
    record Admitted() implements Arrival {}

    /** The key server's answer. It comes before the part's chunks. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Key(int part, byte[] reply) implements Arrival {
        @Override
        public long heldBytes() {
            return reply.length;
        }
    }

    /**
     * The domains' replies for one slice of a stream, in order.
     *
     * @param startSeconds the earliest that playback could have begun without waiting for it
     * @param wireBytes what was received for it
     * @param restComputed whether the servers have said that the part's other replies all wait ready
     */
    record Chunk(int part, int slice, List<byte[]> replies, double startSeconds, long wireBytes, boolean restComputed)
            implements Arrival {
        @Override
        public long heldBytes() {
            return replies.stream().mapToLong(reply -> reply.length).sum();
        }
    }

    /** The mirrors' whole answers, in order, after so many seconds. The receiver closes their spools. */
    record Round(List<MirrorAnswer> answers, double seconds) implements Arrival {}

    /** A mirror's replies to these shares, end to end and followed by its signature. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record MirrorAnswer(String domain, String machine, VerifyingKey key, byte[] shares, Spool answer) {}
}
