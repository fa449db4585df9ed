package popcorn.system.rig;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.core.library.LibraryFolder;

/** Makes and examines videos with ffmpeg. */
public record Clips(Workbench bench, Path tools) {
    public static final String H264 = "-c:v libx264 -preset ultrafast -crf 38 -g 25 -pix_fmt yuv420p";

    public static Clips on(Workbench bench) throws IOException, InterruptedException {
        return new Clips(
                bench,
                Path.of(bench.exec(Map.of(), Cli.ROOT.resolve("libexec/ffmpeg"))
                        .succeeded()
                        .out()
                        .strip()));
    }

    /** A test card and a tone. */
    public Path make(String name, double seconds, String options) throws IOException, InterruptedException {
        Path file = bench.folder.resolve("films").resolve(name);
        Files.createDirectories(file.getParent());
        ffmpeg(
                "-f lavfi -i testsrc2=s=320x180:r=25:d=%s -f lavfi -i sine=r=48000:d=%<s -b:a 48k %s"
                        .formatted(seconds, options),
                "file:" + file);
        return file;
    }

    /** A library of a short silent title and a long loud one, whose objects last so long. */
    public LibraryFolder packSilentAndLoud(int seconds) throws IOException, InterruptedException {
        make("Loud.mp4", seconds - 0.4, H264);
        make("Silent.mp4", 2, H264 + " -an");
        return bench.pack(
                "library={media: films, bitrate: 500 kbps, object_duration: %d s}".formatted(seconds),
                "workload.startup_delay=3 s",
                "workload.playback_buffer=1 s");
    }

    public String ffmpeg(String options, Object... more) throws IOException, InterruptedException {
        CommandResult outcome = bench.exec(
                        Map.of(),
                        Stream.of(
                                        Stream.of(tools.resolve("ffmpeg"), "-v", "error", "-y"),
                                        Stream.of(options.split(" ", -1)),
                                        Stream.of(more))
                                .flatMap(words -> words)
                                .toArray())
                .succeeded();
        assertThat(outcome.err()).isEmpty();
        return outcome.out();
    }

    /** A digest of every decoded picture, the right way up. */
    public String pictures(Path file) throws IOException, InterruptedException {
        return ffmpeg("-xerror -i", "file:" + file, "-an", "-fps_mode", "passthrough", "-f", "md5", "-");
    }

    public JsonNode probe(Path file) throws IOException, InterruptedException {
        return new ObjectMapper()
                .readTree(bench.exec(
                                Map.of(),
                                tools.resolve("ffprobe"),
                                "-v",
                                "error",
                                "-of",
                                "json",
                                "-show_streams",
                                "-show_format",
                                "file:" + file)
                        .succeeded()
                        .out());
    }
}
