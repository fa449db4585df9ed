package popcorn.client.internal.film;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import popcorn.mp4.Cue;
import popcorn.mp4.Fragment;
import popcorn.mp4.Movie;

/** Where one subtitle track's text lies. Cues are read when they are asked for, and text past a track's limits is left out. */
final class CueIndex {
    /** A cue in every second of five hours. */
    static final int MAX_CUES = 20_000;

    /** Of the fragments that hold them. */
    static final int MAX_BYTES = 4 << 20;

    private final Movie movie;
    private final Movie.Track track;
    private final Pieces pieces = new Pieces();

    /** For each piece, how many cues there are up to its end. */
    private int[] cuesThrough = new int[0];

    private int cues;
    private long bytes;

    CueIndex(Movie movie, Movie.Track track) {
        this.movie = movie;
        this.track = track;
    }

    void add(long offset, int length, Fragment.Text text) {
        if (text.cues() > 0 && cues + text.cues() <= MAX_CUES && bytes + length <= MAX_BYTES) {
            cues += text.cues();
            bytes += length;
            cuesThrough = pieces.size() < cuesThrough.length
                    ? cuesThrough
                    : Arrays.copyOf(cuesThrough, 2 * pieces.size() + 64);
            cuesThrough[pieces.size()] = cues;
            pieces.add(offset, length, text.startSeconds(), text.endSeconds(), false);
        }
    }

    /** From the cue with this number on. */
    List<Cue> from(int first, Film.Reader reader) throws IOException {
        List<Cue> found = read(piece -> cuesThrough[piece] > first, reader);
        return found.subList(Math.clamp((long) found.size() - (cues - first), 0, found.size()), found.size());
    }

    /** Those that show between two times. */
    List<Cue> between(double startSeconds, double endSeconds, Film.Reader reader) throws IOException {
        return read(piece -> pieces.endSeconds(piece) > startSeconds && pieces.startSeconds(piece) < endSeconds, reader)
                .stream()
                .filter(cue -> cue.endMillis() > 1000 * startSeconds && cue.startMillis() < 1000 * endSeconds)
                .toList();
    }

    private List<Cue> read(IntPredicate wanted, Film.Reader reader) throws IOException {
        var found = new ArrayList<Cue>();
        for (int piece = 0; piece < pieces.size(); piece++) {
            if (wanted.test(piece)) {
                found.addAll(new Fragment(movie, pieces.read(piece, reader)).cues(track));
            }
        }
        return found;
    }
}
