package popcorn.client;

import java.time.Duration;
import java.util.List;
import popcorn.client.internal.decode.Decoder;
import popcorn.client.internal.decode.PlaybackStats;

/** How a finished download went, judged as a player would feel it. */
public final class Delivery {
    private final Duration startup;
    private final Duration firstChunk;
    private final Duration stalled;
    private final long bytesReceived;
    private final List<String> lyingPeers;

    private final boolean verified;

    Delivery(PlaybackStats stats, Decoder decoder) {
        lyingPeers = decoder.liars();
        verified = decoder.checksHashes();
        startup = stats.startup();
        firstChunk = stats.firstChunk();
        stalled = stats.stalled();
        bytesReceived = stats.bytesReceived();
    }

    /**
     * {@return whether the distributor vouched for every byte} It is false for a library that has not been upgraded to
     * hashes: its titles are checked only under their keys, so a server with a subscription could have altered them.
     */
    public boolean verified() {
        return verified;
    }

    /**
     * {@return the wait until playback could safely start: the plan's startup delay, unless the servers were quicker or
     * late}
     */
    public Duration startup() {
        return startup;
    }

    /** {@return the wait for the key and the first chunk} */
    public Duration firstChunk() {
        return firstChunk;
    }

    /** {@return how long a player would have stood still after {@link #startup}} */
    public Duration stalled() {
        return stalled;
    }

    /** {@return the bytes of replies from all domains, padding included} */
    public long bytesReceived() {
        return bytesReceived;
    }

    /**
     * {@return the addresses of peers that sent a wrong copy, where another's was right and was used} Do not act on it
     * where they or the service could notice: a peer may have spoiled one title to see who reacts.
     */
    public List<String> lyingPeers() {
        return lyingPeers;
    }

    @Override
    public String toString() {
        return "Delivery[verified=%s, startup=%s, stalled=%s, bytesReceived=%d]"
                .formatted(verified, startup, stalled, bytesReceived);
    }
}
