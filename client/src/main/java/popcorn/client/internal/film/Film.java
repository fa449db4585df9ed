package popcorn.client.internal.film;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import popcorn.mp4.Box;
import popcorn.mp4.Cue;
import popcorn.mp4.Fragment;
import popcorn.mp4.Movie;

/** An index of as much of a fitted video as has arrived. The distributor chose its bytes, so any may be malformed. Safe for concurrent use. */
public final class Film {
    /** So that a long film that is opened from disk does not hold up the page. */
    private static final int FRAGMENTS_PER_TURN = 4000;

    /** Twelve hours, at a fragment for each of 24 pictures a second. */
    private static final int MAX_FRAGMENTS = 1 << 20;

    private static final int MAX_SEGMENTS = 100_000;

    /** A fragment's tables. The packager writes a few kilobytes. */
    private static final int MAX_TABLE_BYTES = 2 << 20;

    private final long bytes;
    private final LongSupplier readable;
    private final Reader reader;
    private final Pieces pieces = new Pieces();

    /** The first piece of each segment, counted as {@link Pieces} does. */
    private final BitSet cuts = new BitSet();

    private final Map<Integer, CueIndex> subtitles = new HashMap<>();
    private @Nullable Movie movie;
    private long indexed = Movie.KEY_BYTES;
    private int fragments;
    private long pictures;
    private double seconds;
    private Fault fault = Fault.NONE;

    /** Reads the title's verified bytes. */
    public interface Reader {
        byte[] read(long position, int length) throws IOException;
    }

    /** Why the rest cannot be played. */
    public enum Fault {
        NONE,
        MALFORMED,
        UNREADABLE
    }

    /**
     * What is in the index.
     *
     * @param pieces the head, and each fragment of pictures and sounds
     * @param behind whether more has arrived than is indexed yet
     */
    public record Extent(
            Optional<Movie> movie, int pieces, double seconds, boolean whole, boolean behind, Fault fault) {}

    public Film(long bytes, LongSupplier readable, Reader reader) {
        this.bytes = bytes;
        this.readable = readable;
        this.reader = reader;
    }

    /** Indexes some more. */
    public synchronized Extent extend() {
        int turn = 0;
        try {
            while (fault == Fault.NONE && turn < FRAGMENTS_PER_TURN && indexNext()) {
                turn++;
            }
        } catch (IllegalArgumentException e) {
            fault = Fault.MALFORMED;
        } catch (IOException e) {
            fault = Fault.UNREADABLE;
        }

        return new Extent(
                Optional.ofNullable(movie),
                movie == null ? 0 : 1 + pieces.size(),
                seconds,
                indexed == bytes,
                turn == FRAGMENTS_PER_TURN,
                fault);
    }

    /** Each entry is two boxes: ftyp and moov, or moof and mdat. */
    private boolean indexNext() throws IOException {
        long limit = readable.getAsLong();
        int first = boxAt(indexed, limit);
        int second = first == 0 ? 0 : boxAt(indexed + first, limit);
        if (second == 0) {
            if (limit == bytes && indexed < bytes) {
                throw new IllegalArgumentException("it ends within a box");
            }
            return false;
        }
        if (first > MAX_TABLE_BYTES || (movie == null && second > MAX_TABLE_BYTES) || ++fragments > MAX_FRAGMENTS) {
            throw new IllegalArgumentException("it is larger than any film that is packed");
        }
        int length = first + second;
        if (movie == null) {
            indexHead(new Movie(reader.read(indexed, length)));
        } else {
            indexFragment(Fragment.outline(movie, reader.read(indexed, first), length), length);
        }
        indexed += length;
        return true;
    }

    private void indexHead(Movie head) {
        if (head.tracks(Movie.Kind.PICTURE).size() != 1) {
            throw new IllegalArgumentException("it needs one picture");
        }
        head.tracks(Movie.Kind.SUBTITLES).forEach(track -> subtitles.put(track.id(), new CueIndex(head, track)));
        movie = head;
    }

    private void indexFragment(Fragment.Outline outline, int length) {
        outline.span().ifPresent(span -> {
            cuts.set(
                    pieces.size(),
                    cuts.isEmpty() || HlsSegment.endsBefore(pieces.startSeconds(cuts.length() - 1), span));
            pictures += span.pictures();
            pieces.add(indexed, length, span.startSeconds(), span.endSeconds(), span.startsWithKeyframe());
            seconds = Math.max(seconds, span.endSeconds());
        });
        outline.texts()
                .forEach(text -> requireNonNull(subtitles.get(text.track())).add(indexed, length, text));
    }

    /** Its length, or 0 until all of it has arrived. */
    private int boxAt(long position, long limit) throws IOException {
        int length = position + Box.HEADER_BYTES > limit ? 0 : Box.lengthOf(reader.read(position, Box.HEADER_BYTES));
        return position + length > limit ? 0 : length;
    }

    /** A subtitle track's cues so far, from the one with this number. */
    public synchronized List<Cue> cues(int track, int from) {
        return Optional.ofNullable(subtitles.get(track))
                .flatMap(text -> reading(() -> text.from(from, reader)))
                .orElse(List.of());
    }

    /** Those of them that show between two times. */
    synchronized List<Cue> cuesBetween(int track, double startSeconds, double endSeconds) {
        return Optional.ofNullable(subtitles.get(track))
                .flatMap(text -> reading(() -> text.between(startSeconds, endSeconds, reader)))
                .orElse(List.of());
    }

    private interface Reading<T> {
        T run() throws IOException;
    }

    /** Nothing, with the fault noted, if it fails. */
    private <T> Optional<T> reading(Reading<T> step) {
        try {
            return Optional.of(step.run());
        } catch (IllegalArgumentException e) {
            fault = Fault.MALFORMED;
        } catch (IOException e) {
            fault = Fault.UNREADABLE;
        }
        return Optional.empty();
    }

    /** The key of its Common Encryption. */
    public Optional<byte[]> key() throws IOException {
        return readable.getAsLong() < Movie.KEY_BYTES ? Optional.empty() : Optional.of(reader.read(0, Movie.KEY_BYTES));
    }

    /** A piece, written anew with only the tracks that have these ids, which may leave no bytes. The head is piece 0. */
    public synchronized Optional<byte[]> piece(int number, Set<Integer> tracks, boolean clear) {
        Movie head = movie;
        if (head == null || number < 0 || number > pieces.size()) {
            return Optional.empty();
        }
        return reading(() -> {
            if (number == 0) {
                return clear ? head.clearHead(tracks) : head.encryptedHead(tracks);
            }
            var fragment = new Fragment(head, pieces.read(number - 1, reader));
            return clear ? fragment.clear(tracks, key().orElseThrow()) : fragment.encrypted(tracks);
        });
    }

    /** The last piece by that time from which playback can begin. */
    public synchronized int pieceAt(double time) {
        return 1
                + IntStream.range(0, pieces.size())
                        .filter(i -> pieces.startsWithKeyframe(i) && pieces.startSeconds(i) <= time)
                        .max()
                        .orElse(0);
    }

    /** Those that have arrived whole. None of them changes as more arrives. */
    synchronized List<HlsSegment> segments() {
        int[] firsts = IntStream.concat(
                        cuts.stream(), IntStream.of(pieces.size()).filter(end -> indexed == bytes))
                .limit(MAX_SEGMENTS)
                .toArray();
        return IntStream.range(1, firsts.length)
                .mapToObj(i -> new HlsSegment(
                        1 + firsts[i - 1],
                        1 + firsts[i],
                        i == 1 ? 0 : pieces.startSeconds(firsts[i - 1]),
                        firsts[i] < pieces.size() ? pieces.startSeconds(firsts[i]) : seconds))
                .toList();
    }

    /** Of what has arrived. */
    synchronized double picturesPerSecond() {
        return seconds == 0 ? 0 : pictures / seconds;
    }
}
