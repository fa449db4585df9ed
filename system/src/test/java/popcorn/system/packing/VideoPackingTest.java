package popcorn.system.packing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.base.concurrent.Tasks;
import popcorn.base.io.Staged;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.client.Player;
import popcorn.client.PopcornClient;
import popcorn.client.Title;
import popcorn.core.library.LibraryFolder;
import popcorn.plan.Plan;
import popcorn.plan.Update;
import popcorn.system.rig.Browser;
import popcorn.system.rig.Clips;
import popcorn.system.rig.Fleet;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** Videos as people have them, from a folder to a playable file. */
@Tag("viewer")
@Timeout(400)
class VideoPackingTest {
    private static final String[] MEDIA = {"library={media: films, bitrate: 600 kbps}"};

    @TempDir
    Path folder;

    private Workbench bench;
    private Clips clips;

    @BeforeEach
    void findTools() throws Exception {
        bench = new Workbench(folder);
        clips = Clips.on(bench);
    }

    @Test
    void ordinaryVideosComeBackPlayableAndWhatFitsIsNotEncodedAgain() throws Exception {
        Path plain = clips.make("-i %d 'it's' é:.mp4", 2, Clips.H264);
        Path rotated = folder.resolve("films/rotated.mov");
        boolean old = !clips.ffmpeg("-h full").contains("-display_rotation");
        clips.ffmpeg(
                old ? "-i" : "-display_rotation 90 -i",
                "file:" + plain,
                "-metadata:s:v",
                old ? "rotate=90" : "title=x",
                "-c",
                "copy",
                rotated);
        assertThat(clips.pictures(rotated)).isNotEqualTo(clips.pictures(plain));
        List<Path> kept = List.of(
                plain,
                rotated,
                clips.make("silent", 2, "-an -f matroska " + Clips.H264),
                clips.make("more/surround.mkv", 2, "-ac 6 -c:a ac3 -b:a 192k " + Clips.H264),
                clips.make("variable.mp4", 2, "-vf select=lt(n\\,10)+not(mod(n\\,7)) -fps_mode vfr " + Clips.H264));
        List<Path> encoded = List.of(
                clips.make("odd.webm", 2, "-vf scale=321:181 -c:v libvpx -deadline realtime -c:a libopus"),
                clips.make(
                        "busy start.mp4",
                        3,
                        "-vf noise=alls=60:allf=t:enable=lt(t\\,0.3) " + Clips.H264.replace("38", "36")),
                clips.make("short sound.mp4", 3, "-af atrim=0:0.5 -c:v mpeg4"));
        Files.writeString(folder.resolve("films/notes.srt"), "1\n00:00:00,000 --> 00:00:01,000\nhello\n");

        assertThat(Cli.popcorn("pack", bench.plan(MEDIA), "-o", folder.resolve("library"))
                        .succeeded()
                        .err())
                .contains("no video has their name: notes.srt", "kept as it was: 5", "Encoded again: 3");

        try (var tap = new Wiretap(new LibraryFolder(folder.resolve("library")));
                PopcornClient client = PopcornClient.connect(tap.config)) {
            Tasks.limited(
                    client.titles(),
                    8,
                    done -> {},
                    title -> client.download(title, folder.resolve(title.id() + ".mp4")));
            for (Title title : client.titles()) {
                Path original = folder.resolve("films").resolve(title.name());
                Path copy = folder.resolve(title.id() + ".mp4");
                JsonNode found = clips.probe(copy);

                assertThat(Files.size(copy)).isBetween(title.bytes() * 8 / 10, title.bytes());
                assertThat(clips.pictures(copy).equals(clips.pictures(original)))
                        .as(title.name())
                        .isEqualTo(kept.contains(original))
                        .isEqualTo(!encoded.contains(original));
                assertThat(found.findValuesAsText("codec_name"))
                        .isEqualTo(title.name().equals("silent") ? List.of("h264") : List.of("h264", "aac"));
                assertThat(found.path("streams").findValuesAsText("duration"))
                        .allSatisfy(seconds -> assertThat(Double.parseDouble(seconds))
                                .isCloseTo(
                                        clips.probe(original)
                                                .at("/format/duration")
                                                .asDouble(),
                                        within(0.35)));
                assertThat(clips.ffmpeg("-xerror -i", copy, "-f", "null", "-")).isEmpty();
            }
            CommandResult piped = bench.exec(
                    Map.of(),
                    "bash",
                    "-o",
                    "pipefail",
                    "-c",
                    "\"$0\" get rotated -o - | \"$1\" -v error -i - -an -fps_mode passthrough -f md5 -",
                    Workbench.POPCORN,
                    clips.tools().resolve("ffmpeg"));
            assertThat(piped.succeeded().out()).isEqualTo(clips.pictures(rotated));
        }
    }

    @Test
    void aPlanFromACatalogIsFilledByNameAndLength() throws Exception {
        clips.make("heat (1986).mp4", 1, Clips.H264);
        clips.make("Heat (1995).mp4", 2, Clips.H264);
        clips.make("stray.mp4", 1, Clips.H264);
        Path plan = bench.plan(
                "library={bitrate: 600 kbps, catalog: [{title: Heat, duration: 2 s}, {title: Heat, duration: 1 s}, {title: 'Amélie: Two', duration: 2 s}]}");
        Object[] pack = {"pack", plan, "--media", folder.resolve("films"), "-o", folder.resolve("library")};

        assertThat(Cli.popcorn(pack).err()).contains("lacks Amélie: Two", "Not in the plan: stray.mp4");
        clips.make("amelie two.mkv", 2, Clips.H264);
        assertThat(Cli.popcorn(pack).succeeded().err()).contains("no room for them: stray.mp4");

        try (var tap = new Wiretap(new LibraryFolder(folder.resolve("library")))) {
            assertThat(Cli.popcorn("get", "heat", "--config", tap.config, "-o", folder.resolve("copy"))
                            .err())
                    .contains("2 titles have that name", "'#1' (2", "'#2' (1");
            assertThat(Cli.popcorn("list", "AMELIE", "--config", tap.config).out())
                    .contains("Amélie: Two")
                    .doesNotContain("Heat");
            Cli.popcorn("get", "2", "--config", tap.config, "-o", folder.resolve("copy"))
                    .succeeded();
            assertThat(clips.pictures(folder.resolve("copy")))
                    .isEqualTo(clips.pictures(folder.resolve("films/heat (1986).mp4")));
        }
    }

    @Test
    void allBrokenVideosAreNamedTogetherAndCanBeSkippedAtNoFurtherCost() throws Exception {
        for (String name : List.of("good.mp4", "good too.mkv", "emptied.mp4", "scrambled.mkv")) {
            clips.make(name, 3, Clips.H264);
        }
        Path plan = bench.plan(MEDIA);
        // One fails as soon as it is opened, and one only when it is decoded.
        Files.write(folder.resolve("films/emptied.mp4"), new byte[0]);
        clips.make("scrambled.mkv", 3, Clips.H264 + " -bsf:v noise=amount=1");
        Files.createSymbolicLink(folder.resolve("films/moved.avi"), Path.of("elsewhere"));

        CommandResult refused = Cli.popcorn("pack", plan, "-o", folder.resolve("library"));
        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err().substring(refused.err().indexOf("error:")).lines())
                .satisfiesExactly(
                        line -> assertThat(line).contains("3 videos are broken", "--skip-broken"),
                        line -> assertThat(line).contains("emptied.mp4: "),
                        line -> assertThat(line).contains("moved.avi: it is a link to nothing"),
                        line -> assertThat(line).contains("scrambled.mkv: "));
        assertThat(Cli.popcorn("pack", plan, "-o", folder.resolve("library"), "--skip-broken")
                        .succeeded()
                        .err())
                .contains("Resuming: 2 of", "Skipped", "scrambled.mkv", "Packed 2 titles");

        Object[] planning = {"plan", folder.resolve("spec.yaml"), "--set", MEDIA[0], "--skip-broken"};
        assertThat(Cli.planner(Arrays.copyOf(planning, 4)).err()).contains("error: ", "emptied.mp4: ", "moved.avi: ");
        assertThat(Cli.planner(planning).succeeded().err()).containsOnlyOnce("emptied.mp4");
    }

    @Test
    void aBrokenVideoIsNamedAndAKilledPackResumes() throws Exception {
        clips.make("quick.mp4", 11, "-s 64x36 " + Clips.H264);
        Path slow = clips.make("slow.mkv", 10, "-c:v mpeg4");
        byte[] whole = Files.readAllBytes(slow);
        Path plan = bench.plan(MEDIA);
        Object[] pack = {"pack", plan, "-o", folder.resolve("library")};

        Files.writeString(slow, "not a video");
        assertThat(Cli.popcorn(pack).err()).contains("1 video is broken", "slow.mkv: ");
        Files.write(slow, Arrays.copyOf(whole, whole.length / 2));
        assertThat(Cli.popcorn(pack).err()).contains("slow.mkv: it holds");
        assertThat(folder.resolve("library")).doesNotExist();

        Files.write(slow, whole);
        Staged.deleteTree(folder.resolve(".library.packing"));
        // The slow video's encoder never starts, so the kill cannot come too late.
        Path stuck = Files.createDirectory(folder.resolve("stuck"));
        Files.createSymbolicLink(stuck.resolve("ffprobe"), clips.tools().resolve("ffprobe"));
        Files.writeString(stuck.resolve("ffmpeg"), """
                #!/bin/sh
                case "$*" in *slow.mkv*) while echo waiting; do sleep 0.1; done; exit 1 ;; esac
                exec '%s' "$@"
                """.formatted(clips.tools().resolve("ffmpeg")))
                .toFile()
                .setExecutable(true);
        ProcessBuilder packing = bench.program(Stream.concat(Stream.of(Workbench.POPCORN), Stream.of(pack))
                        .toArray())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        packing.environment().put("POPCORN_FFMPEG", stuck.toString());
        Process killed = packing.start();
        Workbench.until(() -> Stream.ofNullable(
                        folder.resolve(".library.packing/fitted").toFile().list())
                .flatMap(Stream::of)
                .anyMatch(name -> name.endsWith(".done")));
        killed.destroyForcibly().waitFor();
        assertThat(folder.resolve("library")).doesNotExist();

        assertThat(Cli.popcorn(pack).succeeded().err()).contains("Resuming: 1 of 2 videos");
        Path before = Files.move(plan, folder.resolve("before.json"));
        bench.plan(
                MEDIA[0],
                "library.chunk=" + Plan.read(before).library().extent().chunkBytes() + " B",
                "workload.playback_buffer=0.1 s");
        assertThat(List.of(
                        Cli.planner("diff", before, plan).out(),
                        Cli.popcorn("pack", plan, "--reuse", folder.resolve("library"), "-o", folder.resolve("hurried"))
                                .err()))
                .allMatch(text -> text.contains("fitted to a longer playback buffer"));
        Cli.popcorn("verify", folder.resolve("library")).succeeded();
        assertThat(folder.resolve(".library.packing")).doesNotExist();
    }

    @Test
    @Tag("viewer")
    void clipsOfThreeLengthsPlayAtTwoBitratesFromOneDeploymentAndEachEndsWithItsClass() throws Exception {
        for (int seconds : List.of(1, 3, 6)) {
            Files.copy(
                    clips.make(seconds + " s.mp4", seconds, Clips.H264),
                    folder.resolve("films/" + seconds + " s again.mp4"));
        }
        LibraryFolder library = bench.pack(
                "library={media: films, bitrate: [150 kbps, 600 kbps], min_anonymity: 2}",
                "workload.concurrent_viewers=4");

        try (Fleet fleet = Fleet.started(bench, library)) {
            String tokens = fleet.tokenFile("family", "--streams", 6);
            Tasks.limited(IntStream.range(0, 6).boxed().toList(), 6, done -> {}, collection -> {
                try (PopcornClient client = PopcornClient.connect(fleet.config, () -> tokens)) {
                    int seconds = List.of(1, 3, 6).get(collection / 2);
                    long bitrate = client.bitrates().get(collection % 2);
                    client.useBitrate(bitrate);
                    client.acceptSmallClasses();
                    Title title = client.find(seconds + " s.mp4").orElseThrow();
                    Path copy = folder.resolve(collection + ".mp4");

                    assertThat(title.anonymity()).isEqualTo(2);
                    assertThat((double) client.download(title, copy).bytesReceived())
                            .as("two copies of an object of its own length")
                            .isBetween(2.0 * seconds * bitrate / 8, 2.3 * seconds * bitrate / 8);
                    assertThat(clips.probe(copy).at("/format/duration").asDouble())
                            .isCloseTo(seconds, within(0.2));
                    assertThat(clips.pictures(copy)
                                    .equals(clips.pictures(
                                            folder.resolve("films").resolve(title.name()))))
                            .as("only the lower rung is encoded again")
                            .isEqualTo(bitrate == 600_000);
                }
            });

            try (PopcornClient client = PopcornClient.connect(fleet.config, () -> tokens);
                    Player player = client.player();
                    var browser = new Browser(bench)) {
                client.acceptSmallClasses();
                player.play(client.find("1 s again.mp4").orElseThrow());
                browser.driver.get(player.address().toString());
                browser.until("video.ended && video.webkitDecodedFrameCount > 0");
                assertThat(browser.text()).contains("hidden among 2 of the library's 6 titles");
            }
        }
    }

    @Test
    void aSecondWeekSealsOnlyWhatChangedAndATitleTooLongEncodesNothingTwice() throws Exception {
        clips.make("Talk.mp4", 2, Clips.H264);
        clips.make("Old.avi", 2, "-c:v mpeg4");
        Path subtitles =
                Files.writeString(folder.resolve("films/Talk.en.srt"), "1\n00:00:00,500 --> 00:00:01,500\nteh end\n");
        String videos = "library={media: films, bitrate: 600 kbps}";
        LibraryFolder first = bench.pack(videos);
        Files.writeString(subtitles, Files.readString(subtitles).replace("teh", "the"));
        Files.move(folder.resolve("films/Old.avi"), folder.resolve("films/New.avi"));

        LibraryFolder second = bench.update(first, "second", "--set", videos);

        Update update = Plan.read(bench.planOf(second)).library().update();
        assertThat(List.of(update.replaced(), update.visiblyRenamed(), update.added(), update.withdrawn()))
                .containsExactly(List.of("Talk.mp4"), List.of("New.avi"), List.of(), List.of());

        clips.make("Long.mp4", 6, Clips.H264);
        String refusal = Cli.planner(
                        "plan", folder.resolve("spec.yaml"), "--set", videos, "--from", bench.planOf(second))
                .err();
        assertThat(refusal).contains("Long.mp4", "--fitted");
        Path afresh = bench.plan(videos, StringUtils.substringBetween(refusal, "--set '", "'"));
        var third = new LibraryFolder(folder.resolve("third"));
        assertThat(Cli.popcorn("pack", afresh, "--fitted", second.root(), "-o", third.root())
                        .succeeded()
                        .err())
                .contains("Took 2 fitted videos from the earlier library.", "Encoded again: 0");
        assertThat(third.readManifestKey()).isEqualTo(first.readManifestKey());
        try (var tap = new Wiretap(third)) {
            Cli.popcorn("get", "talk", "--config", tap.config, "-o", folder.resolve("copy.mp4"))
                    .succeeded();
            assertThat(Files.readString(folder.resolve("copy.mp4"), ISO_8859_1)).contains("the end");
        }
    }
}
