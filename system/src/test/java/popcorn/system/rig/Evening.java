package popcorn.system.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import popcorn.base.concurrent.Clock;
import popcorn.client.Player;
import popcorn.client.PopcornClient;
import popcorn.client.internal.store.Agenda;
import popcorn.client.internal.store.History;
import popcorn.client.internal.store.LastFetch;
import popcorn.client.internal.store.PlayerFolder;
import popcorn.core.library.LibraryFolder;

/** A viewer with a browser and a player, which can be stopped and started as 'popcorn play' is. Downloads keep to the plan's rate. */
public final class Evening implements AutoCloseable {
    public static final String LONG = "Alpha (1999).mp4";

    public final Wiretap tap;
    public final Browser browser;
    public PopcornClient client;
    public Player player;
    public Duration patience = Duration.ofMinutes(5);
    private final Path data;

    /** Alpha lasts 24 s, like an object, and every other title 6 s or less. */
    public static LibraryFolder pack(Workbench bench) throws IOException, InterruptedException {
        Clips clips = Clips.on(bench);
        clips.make(LONG, 23.6, Clips.H264);
        for (String name : List.of(
                "Beta (2004)",
                "Holiday 4K Beach",
                "2019/Birthday",
                "Dark/Season 1/Dark S01E01 Secrets",
                "Dark/Season 1/Dark S01E02 Lies",
                "Doctor Who (1963)/Season 1/Doctor Who S01E01 An Unearthly Child",
                "Doctor Who (2005)/Season 1/Doctor Who S01E02 The End of the World")) {
            clips.make(name + ".mp4", name.matches("Beta.*|.*Secrets") ? 6 : 2, Clips.H264);
        }
        Path films = bench.folder.resolve("films");
        Files.writeString(
                films.resolve("Alpha (1999).nfo"),
                "<movie><plot>A test card runs for a while, and a tone sounds.</plot><genre>Drama / Crime</genre></movie>");
        Files.writeString(
                films.resolve("Dark/tvshow.nfo"),
                "<tvshow><title>Dark</title><genre>crime</genre><genre>Mystery</genre></tvshow>");
        clips.ffmpeg("-f lavfi -i testsrc2=s=200x300 -frames:v 1", films.resolve("Alpha (1999)-poster.png"));
        clips.ffmpeg("-f lavfi -i smptebars=s=200x300 -frames:v 1", films.resolve("Dark/poster.jpg"));
        return bench.pack(
                "library={media: films, bitrate: 500 kbps, object_duration: 24 s}",
                "workload.startup_delay=3 s",
                "workload.playback_buffer=1 s");
    }

    public Evening(LibraryFolder library, Browser browser) throws IOException, InterruptedException {
        this.browser = browser;
        data = Files.createTempDirectory(library.root().getParent(), "viewer");
        tap = new Wiretap(library, data.resolve("client.json"));
        start();
    }

    public void start() throws IOException, InterruptedException {
        client = PopcornClient.connect(tap.config, null, data.resolve("data"), data.resolve("key"));
        client.limitPace(1);
        client.giveUpAfter(patience);
        player = client.player();
        player.resume();
        browser.open(player.address());
    }

    public void quit() {
        player.suspend();
        player.close();
        client.close();
    }

    /** Starts the player again, as if the last fetch had begun three minutes ago and its class played out so many seconds from now. */
    public void restartLater(int heldSeconds) throws IOException, InterruptedException {
        browser.driver.get("about:blank");
        quit();
        var location = new PlayerFolder.Location(data.resolve("data"), data.resolve("key"));
        try (PlayerFolder folder = PlayerFolder.open(location.services().getFirst(), location.keyFile())) {
            var history = new History(folder, Clock.system());
            Agenda was = history.agenda();
            long now = System.currentTimeMillis();
            history.keepTo(new Agenda(
                    new LastFetch(was.lastFetch().download(), now - 180_000, now + 1000L * heldSeconds),
                    was.waiting(),
                    was.showing(),
                    was.offered(),
                    was.removed()));
        }
        start();
    }

    /** From wherever the viewer is, by way of the list of all titles. */
    public void choose(String... names) throws InterruptedException {
        browser.click("Titles");
        for (String name : names) {
            browser.await(
                    name,
                    () -> Boolean.TRUE.equals(browser.driver.executeScript(
                            "const found = [...document.querySelectorAll('#titles button')].find((each) => each.checkVisibility() && each.textContent.includes(arguments[0])); found?.click(); return found !== undefined;",
                            name)));
        }
    }

    /** Pauses at a place, and waits until the player has noted it. */
    public void pauseAt(double seconds) throws InterruptedException {
        browser.value("video.pause(), video.currentTime = " + seconds);
        browser.await(
                "the pause",
                () -> browser.driver
                        .executeAsyncScript(
                                "fetch('/api/status', {headers: {Authorization: 'Bearer ' + location.hash.slice(1)}}).then((answer) => answer.json()).then(({showing}) => arguments[1](showing.paused && showing.position === arguments[0]))",
                                seconds)
                        .equals(true));
    }

    @Override
    public void close() throws IOException {
        browser.driver.get("about:blank");
        quit();
        tap.close();
    }
}
