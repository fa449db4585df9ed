package popcorn.client.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import popcorn.client.internal.film.Film;
import popcorn.client.internal.film.Hls;
import popcorn.client.internal.player.PlayerModel;
import popcorn.client.internal.player.Viewing;

/** Serves the film that is showing as HLS, and a page that plays it. No request here can start a fetch or change one. */
record HlsRoutes(PlayerModel model) {
    static final String PLAYLIST = "index.m3u8";
    private static final String PLAYLIST_TYPE = "application/vnd.apple.mpegurl";

    /** A download's id, a track's id, and a file of that track. */
    private static final Pattern PATH =
            Pattern.compile("([0-9a-f-]{36})/(\\d{1,9})/(index\\.m3u8|init\\.mp4|(\\d{1,6})\\.(?:m4s|vtt))");

    /** How long a player that comes before the film is kept waiting. */
    private static final Duration PATIENCE = Duration.ofMinutes(15);

    private static final Duration POLL = Duration.ofMillis(100);
    private static final int POLLS_PER_SECOND = 10;

    private static final int REST_BYTES = Hls.MOST_MULTIVARIANT_BYTES + (int) PATIENCE.toSeconds();

    /** ffmpeg, mpv and VLC begin three segments from the end of a playlist that is still growing, so at first it has no more. */
    private static final int OPENING_SEGMENTS = 3;

    private static final Duration OPENING = Duration.ofSeconds(3);

    /** Takes the path after the secret. */
    Reply answer(String path, Call call) {
        Optional<Viewing> showing = model.showing();
        if (path.isEmpty()) {
            return Reply.html(200, DevicePages.film(showing));
        }
        if (path.equals("showing")) {
            return Reply.text(200, showing.map(Viewing::id).orElse(""));
        }
        double from = call.has("from") ? Math.max(0, call.number("from")) : 0;
        if (path.equals(PLAYLIST)) {
            return showing.filter(viewing -> viewing.running()
                            || indexed(viewing).filter(Hls::hasSegment).isPresent())
                    .map(viewing -> Reply.trickled(
                            PLAYLIST_TYPE, Hls.HEAD, REST_BYTES, out -> multivariant(viewing, from, out)))
                    .orElse(Reply.NOT_FOUND);
        }
        Matcher parts = PATH.matcher(path);
        boolean opening =
                from == 0 && call.has("opened") && model.clock.millis() - call.number("opened") < OPENING.toMillis();
        return showing.filter(viewing -> parts.matches() && parts.group(1).equals(viewing.id()))
                .flatMap(HlsRoutes::indexed)
                .flatMap(hls -> ofTrack(hls, parts, from, opening ? OPENING_SEGMENTS : Integer.MAX_VALUE))
                .orElse(Reply.NOT_FOUND);
    }

    private static Optional<Hls> indexed(Viewing viewing) {
        Film.Extent extent = viewing.film().extend();
        while (extent.behind()) {
            extent = viewing.film().extend();
        }
        return extent.movie().map(movie -> new Hls(viewing.film(), movie));
    }

    /** A player begins as soon as it has this, so it ends only once playback is safe. Blank lines keep the player waiting until then. */
    private void multivariant(Viewing viewing, double from, Writer out) throws IOException, InterruptedException {
        int left = REST_BYTES;
        for (long polls = 1; polls < PATIENCE.dividedBy(POLL); polls++) {
            boolean running = viewing.running();
            Optional<Hls> ready = indexed(viewing).filter(hls -> hls.hasSegment() && viewing.startsIn() <= 0);
            if (ready.isPresent()) {
                String query = String.format(Locale.ROOT, "?from=%.3f&opened=%d", from, model.clock.millis());
                String playlist = ready.get()
                        .multivariantPlaylist(
                                track -> "%s/%s/%s%s".formatted(viewing.id(), track.id(), PLAYLIST, query),
                                model.selection(ready.get().movie()),
                                Math.round(8 * viewing.bytes() / Math.max(1, viewing.seconds())));
                out.write(playlist);
                left -= playlist.getBytes(UTF_8).length;
            }
            if (ready.isPresent() || !running) {
                break;
            }
            if (polls % POLLS_PER_SECOND == 0) {
                out.append('\n').flush();
                left--;
            }
            model.clock.sleep(POLL);
        }
        out.write("\n".repeat(left));
    }

    private static Optional<Reply> ofTrack(Hls hls, Matcher parts, double from, int mostSegments) {
        return hls.movie().tracks().stream()
                .filter(each -> each.id() == Integer.parseInt(parts.group(2)))
                .findFirst()
                .flatMap(track -> {
                    String type = switch (track.kind()) {
                        case PICTURE -> "video/mp4";
                        case SOUND -> "audio/mp4";
                        case SUBTITLES -> "text/vtt; charset=utf-8";
                    };
                    return switch (parts.group(3)) {
                        case PLAYLIST ->
                            Optional.of(Reply.of(
                                    PLAYLIST_TYPE,
                                    hls.mediaPlaylist(track, from, mostSegments).getBytes(UTF_8)));
                        case "init.mp4" -> hls.initialization(track).map(bytes -> Reply.of(type, bytes));
                        default ->
                            hls.segment(track, Integer.parseInt(parts.group(4))).map(bytes -> Reply.of(type, bytes));
                    };
                });
    }
}
