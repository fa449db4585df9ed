package popcorn.system.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.lang3.ArrayUtils;
import popcorn.client.PopcornClient;
import popcorn.core.library.LibraryFolder;

/** A library as a household has it: a series, and a film with languages, a poster and a description. An object lasts 10 s. */
public record HomeLibrary(Workbench bench, Clips clips, LibraryFolder library) {
    public static final String FILM = "\u0141\u00f3d\u017a (2001).mkv";
    public static final String PILOT = "Dark/Season 1/Dark S01E01 Secrets.mp4";
    public static final String SECOND = "Dark/Season 1/Dark S01E02 Lies.mp4";

    /** The film's English sound is a tone of 1,000 Hz, and its French one of 440 Hz. */
    public static HomeLibrary in(Path folder, String... overrides) throws IOException, InterruptedException {
        var bench = new Workbench(folder);
        Clips clips = Clips.on(bench);
        Path films = folder.resolve("films");
        clips.make(PILOT, 9.6, Clips.H264);
        clips.make(SECOND, 2, Clips.H264);
        Files.writeString(folder.resolve("en.srt"), "1\n00:00:01,000 --> 00:00:05,000\nHello <i>there</i>\n");
        clips.ffmpeg(
                "-f lavfi -i testsrc2=s=320x180:r=25:d=6 -f lavfi -i sine=1000:r=48000:d=6 -f lavfi -i sine=440:r=48000:d=6 -i en.srt -map 0 -map 1 -map 2 -map 3 -c:a aac -b:a 48k -c:s srt"
                        + " -metadata:s:a:0 language=eng -metadata:s:a:1 language=fra -metadata:s:s:0 language=eng "
                        + Clips.H264,
                films.resolve(FILM));
        String stem = FILM.replace(".mkv", "");
        Files.writeString(
                films.resolve(stem + ".de.vtt"), "WEBVTT\n\n00:01.000 --> 00:05.000\nGr\u00fc\u00df dich &lt;b&gt;\n");
        Files.writeString(
                films.resolve(stem + ".nfo"),
                "<movie><plot>Looms &amp; &lt;script&gt;alert(1)&lt;/script&gt;</plot></movie>\nhttps://films.invalid/1");
        clips.ffmpeg("-f lavfi -i testsrc2=s=600x900 -frames:v 1", films.resolve(stem + "-poster.png"));
        clips.ffmpeg("-f lavfi -i smptebars=s=200x300 -frames:v 1", films.resolve("Dark/poster.jpg"));
        return new HomeLibrary(
                bench,
                clips,
                bench.pack(ArrayUtils.addAll(
                        new String[] {
                            "library={media: films, languages: [en, fr, de], bitrate: 500 kbps, object_duration: 10 s}",
                            "workload.startup_delay=3 s",
                            "workload.playback_buffer=1 s"
                        },
                        overrides)));
    }

    /** A client whose player keeps its data under this name, and whose downloads last as long as an object. */
    public PopcornClient viewer(Path config, String name) throws IOException, InterruptedException {
        PopcornClient client =
                PopcornClient.connect(config, null, bench.folder.resolve(name), bench.folder.resolve(name + ".key"));
        client.limitPace(1);
        return client;
    }
}
