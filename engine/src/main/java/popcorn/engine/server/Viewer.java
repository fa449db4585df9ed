package popcorn.engine.server;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import popcorn.core.wire.Query;
import popcorn.core.wire.Share;
import popcorn.engine.store.ReplyStore.Reply;

/** What a machine knows of one viewer who has sent a query. Guarded by the {@link Dispatcher}. */
final class Viewer {
    final String fingerprint;
    final Share share;
    final long number;
    final double arrivedAt;

    /** When the object's first chunk plays, or played. */
    final double playbackAt;

    /** Slices that no pass has taken up yet. */
    final BitSet waiting;

    /** Slices whose replies have not been acknowledged. */
    final BitSet owed;

    /** Slices whose pass failed. */
    final BitSet failed = new BitSet();

    final NavigableMap<Integer, Held> replies = new TreeMap<>();

    /** The request that waits for each slice. A repeated request takes the place of the earlier one. */
    final Map<Integer, Consumer<Outcome>> polls = new HashMap<>();

    record Held(Reply reply, double expiresAt) {}

    Viewer(String fingerprint, Query query, long number, double arrivedAt, double playbackAt) {
        this.fingerprint = fingerprint;
        this.number = number;
        this.arrivedAt = arrivedAt;
        this.playbackAt = playbackAt;
        share = query.share();
        waiting = (BitSet) query.slices().clone();
        owed = (BitSet) query.slices().clone();
    }

    void tell(int slice, Outcome outcome) {
        Consumer<Outcome> poll = polls.remove(slice);
        if (poll != null) {
            poll.accept(outcome);
        }
    }

    /** Gives up everything to do with one slice. */
    void forget(int slice) {
        owed.clear(slice);
        waiting.clear(slice);
        tell(slice, Outcome.Missing.UNKNOWN);
        Held held = replies.remove(slice);
        if (held != null) {
            held.reply().release();
        }
    }
}
