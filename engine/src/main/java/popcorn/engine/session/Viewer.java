package popcorn.engine.session;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.core.protocol.MaskKey;
import popcorn.core.schedule.Arrivals;
import popcorn.engine.storage.ReplyStore.Reply;

/** What a machine knows of one viewer who has sent a query. Guarded by the {@link Dispatcher}. */
public final class Viewer {
    /** How often a reply may be sent in full: enough for any retry, and too little to run up the operator's bill. */
    private static final int MAX_COPIES = 8;

    final String fingerprint;
    public final Selection selection;
    final @Nullable MaskKey mask;

    /** When the object's first chunk plays, or played. */
    double playbackAt;

    /** The same by the viewer's own word, which sets no deadline. */
    double claimedPlaybackAt;

    /** When it stopped collecting, or said that it would; NaN until then. It goes on only by sending its query again. */
    double lapsedAt = Double.NaN;

    /** When it last did that. */
    double returnedAt = Double.NEGATIVE_INFINITY;

    /** Whether a connection is kept open for it, whose end is the viewer's; then nothing expires. */
    final boolean attended;

    /** Its place in the {@link PendingQueries}, and when it took that place. */
    long number = Arrivals.NONE;

    double arrivedAt;

    /** Slices that no pass has taken up yet. */
    final BitSet waiting = new BitSet();

    /** Slices that were asked for after a failure, and cannot wait for their cycle. */
    final BitSet resumed = new BitSet();

    /** Slices whose replies have not been acknowledged. */
    final BitSet owed = new BitSet();

    /** Slices whose pass failed, until the viewer is told. */
    final BitSet failed = new BitSet();

    final NavigableMap<Integer, Held> replies = new TreeMap<>();

    /** The request that waits for each slice. A repeated request takes the place of the earlier one. */
    final Map<Integer, Consumer<Outcome>> polls = new HashMap<>();

    static final class Held {
        final Reply reply;
        final double readyAt;

        /** The bytes that have been sent, and the whole length for each send that is under way. */
        long chargedBytes;

        boolean sentWhole;

        boolean exhausted() {
            return chargedBytes >= (long) MAX_COPIES * reply.length();
        }

        Held(Reply reply, double readyAt) {
            this.reply = reply;
            this.readyAt = readyAt;
        }
    }

    Viewer(String fingerprint, Selection selection, @Nullable MaskKey mask, double playbackAt, boolean attended) {
        this.fingerprint = fingerprint;
        this.selection = selection;
        this.mask = mask;
        this.playbackAt = playbackAt;
        this.attended = attended;
    }

    boolean lapsed() {
        return !Double.isNaN(lapsedAt);
    }

    void tell(int slice, Outcome outcome) {
        Consumer<Outcome> poll = polls.remove(slice);
        if (poll != null) {
            poll.accept(outcome);
        }
    }

    /** Answers a waiting request if there is an answer. Returns true if the slice is then to be forgotten. */
    boolean answer(int slice) {
        Held held = replies.get(slice);
        if (!polls.containsKey(slice) || (held == null && !failed.get(slice))) {
            return false;
        }
        if (held == null) {
            tell(slice, Outcome.Missing.FAILED);
            return true;
        }
        if (held.exhausted()) {
            tell(slice, Outcome.Missing.NOT_YET);
        } else {
            held.chargedBytes += held.reply.length();
            tell(slice, new Outcome.Ready(held.reply.retain(), mask, replies.size() == owed.cardinality()));
        }
        return false;
    }

    /** Refunds what was not sent, so that a failed attempt costs the viewer nothing. Returns true if the reply is used up. */
    boolean settle(int slice, Reply reply, int sentBytes) {
        Held held = replies.get(slice);
        if (held == null || !held.reply.equals(reply)) {
            return false;
        }
        held.chargedBytes -= reply.length() - sentBytes;
        held.sentWhole |= sentBytes == reply.length();
        return sentBytes > 0 && held.exhausted();
    }

    /** Gives up everything to do with one slice. */
    void forget(int slice) {
        Stream.of(owed, waiting, resumed, failed).forEach(slices -> slices.clear(slice));
        tell(slice, Outcome.Missing.UNKNOWN);
        Held held = replies.remove(slice);
        if (held != null) {
            held.reply.release();
        }
    }
}
