package popcorn.client;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.io.InputFiles;
import popcorn.client.internal.download.Downloader;
import popcorn.client.internal.player.PlayerModel;
import popcorn.client.internal.store.PlayerFolder;
import popcorn.client.internal.web.HomeNetwork;
import popcorn.client.internal.web.PlayerSite;

/**
 * A catalog and player for a browser, served on loopback. The page is this library's own and loads nothing from elsewhere.
 * Its data and keys need the secret at the end of its address, so other sites and other users cannot have them.
 */
public final class Player implements AutoCloseable {
    /** Requests from the home network beyond so many at once are dropped. */
    private static final int HOME_NETWORK_THREADS = 64;

    private static final ThreadFactory THREADS =
            Thread.ofPlatform().name("popcorn-player").daemon().factory();

    private final PlayerModel model;
    private final PlayerSite site;
    private final @Nullable String warning;
    private final ExecutorService threads = Executors.newCachedThreadPool(THREADS);
    private final ExecutorService homeThreads =
            new ThreadPoolExecutor(0, HOME_NETWORK_THREADS, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), THREADS);
    private @Nullable HomeNetwork homeNetwork;

    Player(Downloader downloader, PlayerFolder.@Nullable Location location) throws IOException {
        PlayerModel opened = null;
        String obstacle = null;
        try {
            opened = location == null
                    ? null
                    : over(
                            downloader,
                            PlayerFolder.open(
                                    location.of(downloader.deployment().config()), location.keyFile()));
        } catch (IOException e) {
            obstacle = InputFiles.describe(e) + ".";
        } catch (BadInputException e) {
            obstacle = e.getMessage();
        }
        warning = obstacle == null ? null : "history and downloads will not be kept. " + obstacle;
        model = opened != null ? opened : over(downloader, PlayerFolder.temporary());
        site = new PlayerSite(model, threads);
    }

    private static PlayerModel over(Downloader downloader, PlayerFolder folder) throws IOException {
        try {
            return new PlayerModel(downloader, folder);
        } catch (IOException | RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    /** {@return the page} Whoever has this address can see what you watch. */
    public URI address() {
        return site.address();
    }

    /**
     * {@return whatever is showing, as HLS for a media player on this computer} The address is as secret as the page's.
     */
    public URI streamAddress() {
        return site.streamAddress();
    }

    /** {@return why the client's folder could not be used, so that nothing will be kept} */
    public Optional<String> warning() {
        return Optional.ofNullable(warning);
    }

    /**
     * Shows a video in the page, and begins to fetch it unless the client's folder has it. If the last fetch began over
     * two minutes ago and its class has not played out, this one waits its turn, and the page offers to start it
     * sooner.
     *
     * @param title one that this client has listed or found
     * @throws IllegalArgumentException if the title is not a fitted video
     * @throws IOException if its download cannot begin, as a {@link PopcornException}
     * @throws InterruptedException if this thread is interrupted
     */
    public void play(Title title) throws IOException, InterruptedException {
        PopcornException.translating(() -> {
            model.play(title.entry);
            return this;
        });
    }

    /**
     * Goes on with what an earlier player left in the client's folder: an unfinished download, and a title that waited.
     *
     * @return whether there was such a download
     */
    public boolean resume() {
        return model.resumeUnfinished();
    }

    /**
     * From now on, the viewer may keep downloads of so many bytes in all. Until then it is 20 GB. None that is kept or
     * part watched is deleted unless the viewer agrees.
     *
     * @param bytes the most, padding included
     */
    public void keepAtMost(long bytes) {
        model.viewings.setQuota(bytes);
    }

    /**
     * Offers whatever is showing to {@linkplain #pair paired} devices, as HLS. It goes unencrypted, so whoever can
     * listen on that network can see it.
     *
     * @param address one of this computer's private IPv4 addresses
     * @return where a device types its code
     * @throws IOException if that address cannot be listened on
     */
    public synchronized URI serveHomeNetwork(InetSocketAddress address) throws IOException {
        if (homeNetwork != null) {
            throw new IllegalStateException("the home network is being served already");
        }
        homeNetwork = new HomeNetwork(model, address, homeThreads);
        site.offer(homeNetwork);
        return homeNetwork.address();
    }

    /**
     * Returns a link that ends in a new code. It pairs one device, within five minutes and five wrong guesses.
     *
     * @return the link
     */
    public synchronized URI pair() {
        if (homeNetwork == null) {
            throw new IllegalStateException("the home network is not being served");
        }
        return homeNetwork.pair();
    }

    /**
     * Waits until the service has been reached, after which the client lists its current titles.
     *
     * @throws InterruptedException if this thread is interrupted
     */
    public void awaitService() throws InterruptedException {
        model.awaitService();
    }

    /** {@return whether servers would see it if this program stopped now} */
    public boolean downloading() {
        return model.downloading();
    }

    /**
     * Stops the download, which servers see, so that a later player can {@link #resume} it. This one then fetches no
     * more.
     */
    public void suspend() {
        model.suspend();
    }

    /** Stops serving the page. A download goes on to its end. */
    @Override
    public synchronized void close() {
        site.close();
        if (homeNetwork != null) {
            homeNetwork.close();
        }
        threads.shutdownNow();
        homeThreads.shutdownNow();
        model.close();
    }

    void awaitRelease() {
        model.awaitRelease();
    }
}
