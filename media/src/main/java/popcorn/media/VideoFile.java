package popcorn.media;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import popcorn.core.BadInputException;
import popcorn.core.io.InputFiles;
import popcorn.core.units.Durations;
import popcorn.core.units.Figures;
import popcorn.core.units.Quantity;

/** A video, as its header describes it: the first picture track, and the default sound track if there is one. */
public record VideoFile(
        Path file, double seconds, Track picture, @Nullable Track sound) {
    private static final Pattern VIDEO_NAME =
            Pattern.compile("(?is).*\\.(mp4|m4v|mkv|webm|mov|avi|ts|m2ts|mpg|mpeg|ogv|flv|wmv)");

    /** Timestamps are this loose in sound files. */
    private static final double SLACK_SECONDS = 1;

    /** {@code playable} if every browser can play it as it is. */
    public record Track(int index, boolean playable) {}

    /** The videos of a folder by title, and the titles of its other files. */
    public record Folder(SortedMap<String, VideoFile> videos, List<String> others) {}

    /** Probes every file. One that is named like a video must be one; all that are not are named at once. */
    public static Folder allIn(Path folder) {
        var videos = new ConcurrentSkipListMap<String, VideoFile>();
        var others = new ConcurrentSkipListSet<String>();
        var broken = new ConcurrentSkipListSet<String>();
        List.copyOf(InputFiles.titlesIn(folder).entrySet()).parallelStream().forEach(entry -> {
            try {
                videos.put(entry.getKey(), probe(entry.getValue()));
            } catch (Ffmpeg.Failed e) {
                if (VIDEO_NAME.matcher(entry.getKey()).matches()) {
                    broken.add("%s (%s)".formatted(entry.getValue(), e.getMessage()));
                } else {
                    others.add(entry.getKey());
                }
            } catch (IOException e) {
                throw new BadInputException("cannot run ffprobe: %s.".formatted(e.getMessage()), e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException(e);
            }
        });
        if (!broken.isEmpty()) {
            throw new BadInputException(
                    "cannot read as video: %s. Replace or remove each.".formatted(Figures.some(broken)));
        }
        return new Folder(videos, List.copyOf(others));
    }

    /** The name without a video's extension. */
    public static String stem(String title) {
        return VIDEO_NAME.matcher(title).matches() ? title.substring(0, title.lastIndexOf('.')) : title;
    }

    private static VideoFile probe(Path file) throws IOException, InterruptedException {
        var json = new StringBuilder();
        Ffmpeg.run(
                "ffprobe",
                List.of(
                        "-of",
                        "json",
                        "-show_entries",
                        "format=duration:stream=index,codec_type,codec_name,pix_fmt,profile,channels:stream_disposition=default,attached_pic"),
                file,
                List.of(),
                json::append);
        JsonNode found = new ObjectMapper().readTree(json.toString());
        JsonNode picture = first(found, "video").orElseThrow(() -> new Ffmpeg.Failed("it has no picture"));
        var video = new VideoFile(
                file,
                found.at("/format/duration").asDouble(),
                new Track(
                        picture.path("index").asInt(),
                        picture.path("codec_name").asText().equals("h264")
                                && picture.path("pix_fmt").asText().matches("yuvj?420p")),
                first(found, "audio")
                        .map(sound -> new Track(
                                sound.path("index").asInt(),
                                sound.path("codec_name").asText().equals("aac")
                                        && sound.path("profile").asText().equals("LC")
                                        && sound.path("channels").asInt() <= 6))
                        .orElse(null));
        // A recording that was streamed to disk has no length in its header.
        double seconds = video.seconds > 0 ? video.seconds : video.scan().longest();
        if (seconds <= 0) {
            throw new Ffmpeg.Failed("it has no running time");
        }
        return new VideoFile(file, seconds, video.picture, video.sound);
    }

    private static Optional<JsonNode> first(JsonNode probed, String type) {
        return probed.path("streams")
                .valueStream()
                .filter(stream -> stream.path("codec_type").asText().equals(type)
                        && stream.at("/disposition/attached_pic").asInt() == 0)
                .min(Comparator.comparingInt(
                        stream -> -stream.at("/disposition/default").asInt()));
    }

    /** What the tracks really hold. */
    record Extent(double pictureSeconds, double soundSeconds, long pictureBytes, long soundBytes, long packets) {
        double longest() {
            return Math.max(pictureSeconds, soundSeconds);
        }

        /** A browser waits for ever on a track that ends before the other. */
        boolean endsEarly(double trackSeconds) {
            return trackSeconds < longest() - SLACK_SECONDS;
        }
    }

    /** Reads every packet, and fails if the file is damaged or cut short. */
    Extent scan() throws IOException, InterruptedException {
        var ends = new HashMap<Integer, Double>();
        var bytes = new HashMap<Integer, LongSummaryStatistics>();
        var first = new DoubleSummaryStatistics();
        Optional<String> complaint = Ffmpeg.run(
                "ffprobe",
                List.of("-of", "csv=p=0", "-show_entries", "packet=stream_index,pts_time,duration_time,size"),
                file,
                List.of(),
                line -> {
                    String[] fields = line.replace("N/A", "NaN").split(",", -1);
                    if (fields.length >= 4 && Quantity.isNumber(fields[0])) {
                        int track = Integer.parseInt(fields[0]);
                        double start = Double.parseDouble(fields[1]);
                        double length = Double.parseDouble(fields[2]);
                        bytes.computeIfAbsent(track, index -> new LongSummaryStatistics())
                                .accept(Long.parseLong(fields[3]));
                        if (!Double.isNaN(start)) {
                            first.accept(start);
                            ends.merge(track, start + (Double.isNaN(length) ? 0 : length), Math::max);
                        }
                    }
                });
        if (complaint.isPresent()) {
            throw new Ffmpeg.Failed(complaint.get());
        }
        if (!bytes.containsKey(picture.index())) {
            throw new Ffmpeg.Failed("it has no frames");
        }
        double last = ends.values().stream().max(Double::compare).orElse(seconds);
        if (last < 0.98 * seconds - SLACK_SECONDS) {
            throw new Ffmpeg.Failed(
                    "it stops after %s of %s".formatted(Durations.format(last), Durations.format(seconds)));
        }
        double origin = first.getCount() == 0 ? 0 : Math.max(0, first.getMin());
        LongSummaryStatistics frames = bytes.get(picture.index());
        LongSummaryStatistics heard =
                bytes.getOrDefault(sound == null ? -1 : sound.index(), new LongSummaryStatistics());
        return new Extent(
                ends.getOrDefault(picture.index(), last) - origin,
                sound == null ? 0 : ends.getOrDefault(sound.index(), origin) - origin,
                frames.getSum(),
                heard.getSum(),
                frames.getCount() + heard.getCount());
    }
}
