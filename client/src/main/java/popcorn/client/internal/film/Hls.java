package popcorn.client.internal.film;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.time.DurationFormatUtils;
import popcorn.mp4.Cue;
import popcorn.mp4.Movie;
import popcorn.mp4.TrackLabel;

/**
 * A film as HTTP Live Streaming (RFC 8216), in the clear, with a rendition for each track. A playlist lists only
 * the segments that have arrived, since Apple's player gives up on a request that is held.
 */
public record Hls(Film film, Movie movie) {
    /** It may be sent ahead of the rest of any playlist. */
    public static final String HEAD = "#EXTM3U\n#EXT-X-VERSION:7\n";

    /** A track's line takes under 512 bytes, with its address. */
    public static final int MOST_MULTIVARIANT_BYTES = 512 * (2 + Movie.MAX_SOUNDS + Movie.MAX_SUBTITLES);

    /** All of it but the {@link #HEAD}. {@code address} gives that of each track's playlist. */
    public String multivariantPlaylist(
            Function<Movie.Track, String> address, TrackSelection preferred, long meanBitsPerSecond) {
        var text = new StringBuilder();
        // Some players take the first, whatever is marked.
        movie.tracks(Movie.Kind.SOUND).stream()
                .sorted(Comparator.comparing(track -> !preferred.sound().equals(Optional.of(track))))
                .forEach(track -> text.append(rendition("AUDIO", address.apply(track), track, preferred.sound())));
        movie.tracks(Movie.Kind.SUBTITLES)
                .forEach(track ->
                        text.append(rendition("SUBTITLES", address.apply(track), track, preferred.subtitles())));
        // The peak is not known before the film has come. Twice the mean is an estimate, and there is no other variant
        // to choose.
        text.append(String.format(
                Locale.ROOT,
                "#EXT-X-STREAM-INF:BANDWIDTH=%d,AVERAGE-BANDWIDTH=%d,RESOLUTION=%s,FRAME-RATE=%.3f,CODECS=%s",
                2 * meanBitsPerSecond,
                meanBitsPerSecond,
                movie.resolution(),
                film.picturesPerSecond(),
                StringUtils.substringAfter(movie.type(), "=").replace(" ", "")));
        text.append(movie.tracks(Movie.Kind.SOUND).isEmpty() ? "" : ",AUDIO=\"AUDIO\"");
        text.append(movie.tracks(Movie.Kind.SUBTITLES).isEmpty() ? "" : ",SUBTITLES=\"SUBTITLES\"");
        return text + "\n" + address.apply(movie.tracks(Movie.Kind.PICTURE).getFirst()) + "\n";
    }

    private static String rendition(String type, String address, Movie.Track track, Optional<Movie.Track> preferred) {
        TrackLabel label = track.label();
        return "#EXT-X-MEDIA:TYPE=%s,GROUP-ID=\"%<s\",NAME=\"%s\",LANGUAGE=\"%s\",DEFAULT=%s,AUTOSELECT=YES,%sURI=\"%s\"\n"
                .formatted(
                        type,
                        label.describe(),
                        label.hasLanguage() ? label.language() : "und",
                        preferred.equals(Optional.of(track)) ? "YES" : "NO",
                        switch (label.role()) {
                            case PLAIN -> "";
                            case FORCED -> "FORCED=YES,";
                            case CAPTIONS -> "CHARACTERISTICS=\"public.accessibility.describes-music-and-sound\",";
                        },
                        address);
    }

    public boolean hasSegment() {
        return !film.segments().isEmpty();
    }

    /** A player is to begin at {@code fromSeconds}. While the film is still coming, no more than {@code most} segments are listed. */
    public String mediaPlaylist(Movie.Track track, double fromSeconds, int most) {
        boolean subtitles = track.kind() == Movie.Kind.SUBTITLES;
        boolean whole = film.extend().whole();
        List<HlsSegment> segments = film.segments();
        var text = new StringBuilder(HEAD
                + String.format(
                        Locale.ROOT,
                        "#EXT-X-PLAYLIST-TYPE:EVENT\n#EXT-X-TARGETDURATION:%d\n#EXT-X-START:TIME-OFFSET=%.3f\n",
                        HlsSegment.MOST_SECONDS,
                        fromSeconds));
        text.append(subtitles ? "" : "#EXT-X-MAP:URI=\"init.mp4\"\n");
        for (int number = 0; number < segments.size() && (whole || number < most); number++) {
            HlsSegment segment = segments.get(number);
            text.append(String.format(
                    Locale.ROOT,
                    "#EXTINF:%.3f,\n%d.%s\n",
                    Math.max(0, segment.endSeconds() - segment.startSeconds()),
                    number,
                    subtitles ? "vtt" : "m4s"));
        }
        return text + (whole ? "#EXT-X-ENDLIST\n" : "");
    }

    public Optional<byte[]> initialization(Movie.Track track) {
        return film.piece(0, Set.of(track.id()), true);
    }

    /** Nothing until all of it has arrived. */
    public Optional<byte[]> segment(Movie.Track track, int number) {
        List<HlsSegment> segments = film.segments();
        if (number >= segments.size()) {
            return Optional.empty();
        }
        HlsSegment segment = segments.get(number);
        if (track.kind() == Movie.Kind.SUBTITLES) {
            return Optional.of(webVtt(track, segment).getBytes(UTF_8));
        }
        var bytes = new ByteArrayOutputStream();
        for (int piece = segment.firstPiece(); piece < segment.endPiece(); piece++) {
            Optional<byte[]> fragment = film.piece(piece, Set.of(track.id()), true);
            if (fragment.isEmpty()) {
                return Optional.empty();
            }
            bytes.writeBytes(fragment.get());
        }
        return Optional.of(bytes.toByteArray());
    }

    private String webVtt(Movie.Track track, HlsSegment segment) {
        return film.cuesBetween(track.id(), segment.startSeconds(), segment.endSeconds()).stream()
                .map(cue -> "%s --> %s\n%s\n\n".formatted(time(cue.startMillis()), time(cue.endMillis()), cueText(cue)))
                .collect(Collectors.joining("", "WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:0,LOCAL:00:00:00.000\n\n", ""));
    }

    private static String time(long millis) {
        return DurationFormatUtils.formatDurationHMS(Math.max(0, millis));
    }

    /** A cue as WebVTT has it, in which no text can be taken for markup or for the next cue. */
    static String cueText(Cue cue) {
        return cue.text()
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .lines()
                .filter(line -> !line.isBlank())
                .collect(Collectors.joining("\n"));
    }
}
