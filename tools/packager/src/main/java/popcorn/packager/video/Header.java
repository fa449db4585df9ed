package popcorn.packager.video;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What a file says of itself, which need not be true. */
record Header(JsonNode probed) {
    private static final ObjectMapper JSON = new ObjectMapper();

    static Header read(Ffmpeg ffmpeg, Path file) throws IOException, InterruptedException {
        Header header = ofAny(ffmpeg, file);
        if (header.tracks().stream().noneMatch(Track::isPicture)) {
            throw new BrokenVideoException("it has no picture");
        }
        return header;
    }

    /** Of a file that need not be a video. */
    static Header ofAny(Ffmpeg ffmpeg, Path file) throws IOException, InterruptedException {
        var json = new StringBuilder();
        ffmpeg.read(file, "-of json -show_format -show_streams -show_programs", json::append);
        return new Header(JSON.readTree(json.toString()));
    }

    /** The name of ffmpeg's demuxer. */
    String format() {
        return probed.at("/format/format_name").asText();
    }

    /** Transport and program streams may be cut or joined anywhere, and their length is only ffmpeg's guess. */
    boolean isBroadcast() {
        return format().equals("mpegts") || format().equals("mpeg");
    }

    double startSeconds() {
        return probed.at("/format/start_time").asDouble();
    }

    /** The running time that it states, or 0. */
    double seconds() {
        if (isBroadcast()) {
            return 0;
        }
        double seconds = probed.at("/format/duration").asDouble();
        // ffmpeg scales the length of an AVI that was cut short, and leaves its count of frames.
        Track first = tracks().getFirst();
        return format().equals("avi") && first.isPicture()
                ? Math.max(seconds, first.stream().path("nb_frames").asDouble() * first.tickSeconds())
                : seconds;
    }

    List<Track> tracks() {
        return probed.path("streams").valueStream().map(Track::new).toList();
    }

    /** A recording may hold several channels, each with its own clock. */
    boolean inOneProgram(Track one, Track other) {
        return probed.path("programs")
                .valueStream()
                .anyMatch(program -> program.path("streams")
                        .findValuesAsText("index")
                        .containsAll(List.of(Integer.toString(one.index()), Integer.toString(other.index()))));
    }
}
