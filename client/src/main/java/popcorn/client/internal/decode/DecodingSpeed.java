package popcorn.client.internal.decode;

import java.security.SecureRandom;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import popcorn.base.concurrent.Clock;
import popcorn.core.ObjectId;
import popcorn.core.VolumeId;
import popcorn.core.crypto.ChunkCipher;
import popcorn.core.crypto.ContentKey;
import popcorn.core.crypto.Sha256;
import popcorn.core.layout.Layout;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.schedule.Pace;
import popcorn.pir.Retrieval;

/** What this computer can decode, timed on zeros so that no title has a part in it. */
public record DecodingSpeed(double bytesPerSecond) {
    private static final int SAMPLE_BYTES = 128 << 10;
    /** The first are slow, until the JVM has compiled the code. */
    private static final int MOST_TRIES = 12;

    /** The rest is for storing, and for playing. */
    private static final double SHARE_TO_USE = 0.5;

    /** What even a slow disk takes. */
    private static final double MOST_BYTES_PER_SECOND = 12.5e6;

    /** For replies of so many domains. */
    public static DecodingSpeed measure(Layout like, Clock clock) {
        Layout layout = Layout.of(2, like.domains(), like.pieces(), SAMPLE_BYTES, 1);
        List<byte[]> replies = Collections.nCopies(layout.domains(), new byte[layout.replyBytes()]);
        var cipher = new ChunkCipher(
                new ObjectId(new VolumeId("0".repeat(32)), 0), new ContentKey(new byte[ContentKey.BYTES]));
        double least = Double.POSITIVE_INFINITY;
        try (Retrieval retrieval = layout.pir().retrieve(0, new SecureRandom())) {
            for (int i = 0; i < MOST_TRIES && SHARE_TO_USE * SAMPLE_BYTES / least < MOST_BYTES_PER_SECOND; i++) {
                long start = clock.nanoTime();
                byte[] sealed =
                        retrieval.decode(replies, layout.sealedBytes()).orElseGet(() -> new byte[layout.sealedBytes()]);
                String unusedHash = Sha256.hex(sealed);
                Optional<byte[]> unusedContent = cipher.open(0, sealed);
                least = Math.min(least, clock.secondsSince(start));
            }
        }
        return new DecodingSpeed(SAMPLE_BYTES / least);
    }

    /** The highest pace within the viewer's limit that it keeps up with. */
    public Pace paceFor(PackedCollection collection, Pace limit) {
        double planned =
                collection.layout().chunkBytes() / collection.timetable().requestedAt(1);
        return Pace.atMost(
                Math.min(limit.times(), Math.min(SHARE_TO_USE * bytesPerSecond, MOST_BYTES_PER_SECOND) / planned));
    }
}
