package popcorn.system.packing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.base.io.Staged;
import popcorn.cli.Cli;
import popcorn.client.PopcornClient;
import popcorn.client.Title;
import popcorn.core.details.Details;
import popcorn.core.library.LibraryFolder;
import popcorn.system.rig.Clips;
import popcorn.system.rig.Wiretap;
import popcorn.system.rig.Workbench;

/** Descriptions and posters, from one generation to the next. */
@Timeout(240)
class DetailsPackingTest {
    @TempDir
    Path folder;

    /** Each title's name, its synopsis, and whether its poster is there. */
    private static List<String> detailsOf(LibraryFolder library) {
        Details details = Details.read(
                library.readDetails(library.readManifest().manifest().details().orElseThrow()));
        return details.titles().stream()
                .map(title -> "%s: %s, %s"
                        .formatted(
                                title.name(),
                                title.description().synopsis(),
                                Optional.ofNullable(title.description().poster())
                                        .flatMap(details::poster)
                                        .isPresent()))
                .toList();
    }

    private void describe(String film, String plot) throws IOException {
        Files.writeString(folder.resolve("films/" + film + ".nfo"), "<movie><plot>%s</plot></movie>".formatted(plot));
    }

    @Test
    void theyComeThroughShardsAnUpdateAndAReuseWithoutTheOriginals() throws Exception {
        var bench = new Workbench(folder);
        Clips clips = Clips.on(bench);
        Path heat = clips.make("Heat.mp4", 1, Clips.H264);
        describe("Heat", "Robbers");
        clips.ffmpeg("-f lavfi -i smptebars=s=200x300 -frames:v 1", folder.resolve("films/Heat-poster.png"));
        String spec = "library={media: films, languages: all, bitrate: 500 kbps}";
        Path plan = bench.plan(spec);
        var first = new LibraryFolder(folder.resolve("library"));
        Cli.popcorn("pack", plan, "-o", first.root(), "--shard", "1/1").succeeded();
        Cli.popcorn("pack", plan, "-o", first.root(), "--finish").succeeded();
        assertThat(detailsOf(first)).containsExactly("Heat.mp4: Robbers, true");

        Files.copy(heat, heat.resolveSibling("Alien.mp4"));
        describe("Alien", "A stowaway");
        describe("Heat", "Robbers and police");
        LibraryFolder second = bench.update(first, "second", "--set", spec);
        assertThat(detailsOf(second))
                .containsExactlyInAnyOrder("Heat.mp4: Robbers and police, true", "Alien.mp4: A stowaway, false");

        Staged.deleteTree(folder.resolve("films"));
        var third = new LibraryFolder(folder.resolve("third"));
        Cli.popcorn("pack", bench.planOf(second), "--reuse", second.root(), "-o", third.root())
                .succeeded();
        assertThat(detailsOf(third)).isEqualTo(detailsOf(second));

        Files.write(third.details(), new byte[1]);
        assertThat(Cli.popcorn("verify", third.root()).status()).isNotZero();
        assertThat(detailsOf(second)).hasSize(2);
    }

    @Test
    void aProgramIsToldWhatThePageShowsAndFindsTitlesAsTheCommandLineDoes() throws Exception {
        var bench = new Workbench(folder);
        Clips clips = Clips.on(bench);
        Path heat = clips.make("Heat (1995).mp4", 1, Clips.H264);
        Files.copy(
                heat,
                Files.createDirectories(folder.resolve("films/Dark/Season 1")).resolve("02 - Lies.mp4"));
        Files.writeString(
                folder.resolve("films/Heat (1995).nfo"), "<movie><plot>Robbers</plot><genre>Crime</genre></movie>");
        Files.writeString(folder.resolve("films/Heat (1995).fr.srt"), "1\n00:00:00,100 --> 00:00:00,600\nSalut\n");
        clips.ffmpeg("-f lavfi -i smptebars=s=200x300 -frames:v 1", folder.resolve("films/Heat (1995)-poster.png"));
        try (var tap = new Wiretap(bench.pack("library={media: films, languages: all, bitrate: 500 kbps}"));
                PopcornClient client = PopcornClient.connect(tap.config)) {
            assertThat(client.find("#0").orElseThrow())
                    .extracting(Title::displayName, Title::series, Title::season, Title::episode)
                    .containsExactly("Lies", Optional.of("Dark"), Optional.of(1), Optional.of(2));
            Title bare = client.find("heat (1995)").orElseThrow();
            assertThat(bare.synopsis()).isEmpty();
            assertThat(List.of("heat", " HÉAT ", "Heat 1995"))
                    .allSatisfy(typed -> assertThat(client.find(typed)).contains(bare));
            assertThat(List.of("lies", "dark s01e02", "Dark S1 E2", "Dark S01E02 - Lies", "02 - Lies"))
                    .allSatisfy(typed -> assertThat(client.find(typed)).isEqualTo(client.find("#0")));
            assertThat(List.of("", "?", "hea", "heat 1986", "1995", "dark", "dark s01e01"))
                    .allSatisfy(typed -> assertThat(client.findAll(typed)).isEmpty());
            assertThat(List.of("dark", "lie dark", "s1e2", "dark s01e02"))
                    .allSatisfy(typed -> assertThat(client.search(typed)).isEqualTo(client.findAll("#0")));
            assertThat(client.search("dark heat")).isEmpty();
            assertThat(Cli.popcorn("get", "ea", "--config", tap.config, "-o", folder.resolve("copy"))
                            .err())
                    .contains("Did you mean one of 'Dark/Season 1/02 - Lies.mp4', 'Heat (1995).mp4'?");

            client.fetchDetails();
            Title film = client.find("1").orElseThrow();
            assertThat(film)
                    .isEqualTo(bare)
                    .extracting(
                            Title::displayName,
                            Title::year,
                            Title::synopsis,
                            Title::genres,
                            Title::subtitleLanguages,
                            Title::series)
                    .containsExactly(
                            "Heat",
                            Optional.of(1995),
                            Optional.of("Robbers"),
                            List.of("Crime"),
                            List.of("fr"),
                            Optional.empty());
            assertThat(film.poster().orElseThrow()).startsWith(0xff, 0xd8);
        }
    }

    @Test
    void otherLanguagesNeedAnotherPack() throws Exception {
        var bench = new Workbench(folder);
        Clips.on(bench).make("Heat.mp4", 1, Clips.H264);
        String spec = "library={media: films, languages: [en], bitrate: 500 kbps}";
        LibraryFolder old = bench.pack(spec);
        Path before = Files.move(bench.planOf(old), folder.resolve("before.json"));
        Path after = bench.plan(spec, "library.languages=[en, fr]");
        assertThat(Cli.planner("diff", before, after).out()).contains("the languages differ");
        assertThat(Cli.popcorn("pack", after, "--reuse", old.root(), "-o", folder.resolve("new"))
                        .err())
                .contains("the languages differ");
        assertThat(folder.resolve("new")).doesNotExist();
    }
}
