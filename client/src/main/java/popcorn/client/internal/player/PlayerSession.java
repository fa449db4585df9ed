package popcorn.client.internal.player;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import popcorn.client.internal.decode.ChunkDecoder;
import popcorn.client.internal.download.Download;
import popcorn.client.internal.manifest.Catalog;
import popcorn.core.manifest.Listing;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.mp4.Box;
import popcorn.core.mp4.Fragment;
import popcorn.core.mp4.Movie;
import popcorn.core.units.Durations;

/** A video that is being downloaded for the player page, and an index of the fragments that have arrived. */
public final class PlayerSession {
    private final Catalog.Entry title;
    private final Download download;
    private final List<Entry> index = new ArrayList<>();
    private @Nullable Movie movie;
    private long indexed = Movie.KEY_BYTES;
    private double seconds;
    private boolean malformed;

    /** The movie's head is entry 0. */
    private record Entry(long offset, int length, double startSeconds, boolean keyframe) {}

    /** What the page shows; times are in seconds. */
    record State(
            int id,
            String name,
            String type,
            double seconds,
            double arrivedSeconds,
            int pieces,
            boolean whole,
            double startsIn,
            double progress,
            double downloadLeft,
            boolean running,
            int parts,
            String anonymity,
            @Nullable String problem) {}

    public PlayerSession(Catalog.Entry title, Download download) {
        this.title = title;
        this.download = download;
    }

    public Download download() {
        return download;
    }

    public synchronized State state() throws IOException {
        extendIndex();
        ChunkDecoder decoder = download.decoder();
        PackedCollection collection = download.collection();
        Listing.Video video = Objects.requireNonNullElse(
                download.listing().video(), requireNonNull(title.listing().video()));
        double elapsed = download.elapsedSeconds();
        // A little early, so that the first picture shows within the promise.
        double start = Durations.seconds(decoder.stats().startup())
                - Math.min(0.25, collection.timetable().playbackBufferSeconds() / 4);
        String problem = download.failure().isPresent()
                ? String.valueOf(download.failure().get().getMessage())
                : malformed || decoder.spoiled()
                        ? "part of this title failed verification. Let the download finish, so that the servers cannot tell."
                        : null;
        return new State(
                title.id(),
                title.listing().name(),
                video.type(),
                video.seconds(),
                seconds,
                index.size(),
                indexed == download.listing().bytes(),
                start - elapsed,
                download.progress(),
                Math.max(0, download.parts() * collection.downloadSeconds() - elapsed),
                !download.ended(),
                download.parts(),
                title.anonymity().warning().orElse(title.anonymity().sentence()),
                problem);
    }

    private void extendIndex() throws IOException {
        try {
            for (int length = nextLength(); length > 0 && !malformed; length = nextLength()) {
                byte[] bytes = download.read(indexed, length);
                if (movie == null) {
                    movie = new Movie(bytes);
                    index.add(new Entry(indexed, length, 0, false));
                } else {
                    var fragment = new Fragment(movie, bytes);
                    index.add(new Entry(indexed, length, fragment.startSeconds(), fragment.startsWithKeyframe()));
                    seconds = Math.max(seconds, fragment.endSeconds());
                }
                indexed += length;
            }
        } catch (IllegalArgumentException e) {
            malformed = true;
        }
    }

    /** Each entry is two boxes: ftyp and moov, or moof and mdat. It is 0 until both have arrived. */
    private int nextLength() throws IOException {
        long readable = download.decoder().readable(0);
        int length = 0;
        for (int box = 0; box < 2; box++) {
            if (indexed + length + Box.HEADER_BYTES > readable) {
                return 0;
            }
            length += Box.lengthOf(download.read(indexed + length, Box.HEADER_BYTES));
        }
        return indexed + length <= readable ? length : 0;
    }

    public synchronized Optional<byte[]> piece(int number) throws IOException {
        return number < 0 || number >= index.size()
                ? Optional.empty()
                : Optional.of(download.read(
                        index.get(number).offset(), index.get(number).length()));
    }

    /** The last piece by that time from which playback can begin. */
    public synchronized int pieceAt(double time) {
        return IntStream.range(1, index.size())
                .filter(piece -> index.get(piece).keyframe() && index.get(piece).startSeconds() <= time)
                .max()
                .orElse(1);
    }

    public Optional<byte[]> key() throws IOException {
        return download.decoder().readable(0) < Movie.KEY_BYTES
                ? Optional.empty()
                : Optional.of(download.read(0, Movie.KEY_BYTES));
    }
}
