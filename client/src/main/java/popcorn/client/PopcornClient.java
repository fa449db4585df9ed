package popcorn.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import popcorn.base.io.Staged;
import popcorn.base.text.TextSearch;
import popcorn.base.units.Durations;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.download.AnonymityFloor;
import popcorn.client.internal.download.Download;
import popcorn.client.internal.download.Downloader;
import popcorn.client.internal.download.Environment;
import popcorn.client.internal.fetch.Purpose;
import popcorn.client.internal.manifest.Deployment;
import popcorn.client.internal.manifest.SignedCatalog;
import popcorn.client.internal.manifest.StatedDescriptions;
import popcorn.client.internal.store.CatalogCache;
import popcorn.client.internal.store.PlayerFolder;
import popcorn.client.internal.transport.Credentials;
import popcorn.core.details.Details;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.schedule.Pace;

/**
 * Fetches titles so that no server learns which.
 *
 * <p>What is sent, in what order, at what size and when is the same for every title of a {@linkplain Title#anonymity
 * class}. That holds on the terms of {@link #guarantee}. It does not hide that you are watching, or when, or that you
 * cancel a download.
 *
 * <p>Safe for concurrent use. It needs Microsoft SEAL's C library to download, though not to list.
 */
public final class PopcornClient implements AutoCloseable {
    private static final Duration BRIEFLY = Duration.ofSeconds(4);

    final Downloader downloader;
    private final Deployment deployment;
    private final PlayerFolder.@Nullable Location location;
    private final Queue<Runnable> renewals = new ConcurrentLinkedQueue<>();
    private final Queue<Player> players = new ConcurrentLinkedQueue<>();

    private volatile StatedDescriptions stated = StatedDescriptions.NONE;
    private volatile @Nullable VideoIndex videoIndex;
    private Optional<Details.Reference> detailsFetched = Optional.empty();

    /** Hears how a download is going. It is called on the waiting thread, and cannot delay a request. */
    public interface Progress {
        /**
         * Says that so many chunks have arrived.
         *
         * @param chunks how many have arrived
         * @param ofChunks how many there are, padding included
         */
        void update(int chunks, int ofChunks);

        /**
         * Says that the service cannot be reached and the download is waiting for it or, with false, that it goes on.
         *
         * @param begun whether the outage has begun, or has ended
         */
        default void outage(boolean begun) {}

        /**
         * Says in a sentence or two why the download is waiting: for an {@link #outage} to end, or for its turn to begin.
         *
         * @param why the text to show
         */
        default void waiting(String why) {}
    }

    private PopcornClient(Environment environment, Deployment deployment, PlayerFolder.@Nullable Location location) {
        this.location = location;
        this.deployment = deployment;
        downloader = new Downloader(environment, deployment);
    }

    /**
     * Reads a client.json, fetches and verifies the signed manifest, and has every domain confirm it. One from {@link
     * Login} keeps its tokens fresh.
     *
     * @param config the service's client.json
     * @return a client, which you must close
     * @throws IOException if the configuration cannot be used, or the service cannot be reached or trusted, as a {@link
     *     PopcornException}
     * @throws InterruptedException if this thread is interrupted
     */
    public static PopcornClient connect(Path config) throws IOException, InterruptedException {
        return connect(config, null, Environment.real());
    }

    /**
     * The same, with tokens from a file. After a {@link Login} there is no need for one.
     *
     * @param config the service's client.json
     * @param tokenFile gives the text of a file from {@code popcorn token}. It is called whenever a token is needed, in
     *     mid-film too, so it should be quick and may return a fresher one.
     * @return a client, which you must close
     * @throws IOException if the configuration cannot be used, or the service cannot be reached or trusted, as a {@link
     *     PopcornException}
     * @throws InterruptedException if this thread is interrupted
     */
    public static PopcornClient connect(Path config, Supplier<String> tokenFile)
            throws IOException, InterruptedException {
        return connect(config, tokenFile, Environment.real());
    }

    /**
     * The same, for a client whose {@link #player} keeps its history and downloads. If the service cannot be reached,
     * this one lists the titles that the player last saw, and plays what it has kept.
     *
     * @param config the service's client.json
     * @param tokenFile null after a {@link Login}, or if the service wants no tokens
     * @param folder where the player's data goes, encrypted
     * @param keyFile the key to it, which is made if it does not exist
     * @return a client, which you must close
     * @throws IOException if the configuration cannot be used, or the service cannot be reached or trusted, as a {@link
     *     PopcornException}
     * @throws InterruptedException if this thread is interrupted
     */
    public static PopcornClient connect(Path config, @Nullable Supplier<String> tokenFile, Path folder, Path keyFile)
            throws IOException, InterruptedException {
        return connect(config, tokenFile, new PlayerFolder.Location(folder, keyFile), Environment.real());
    }

    static PopcornClient connect(Path config, @Nullable Supplier<String> tokenFile, Environment environment)
            throws IOException, InterruptedException {
        return connect(config, tokenFile, null, environment);
    }

    /**
     * For a program that only shows the {@link #player}, and should do so within seconds whatever the service does.
     * Until that answers, the client lists the titles that the player last saw, or none, and the page says what is
     * wrong.
     *
     * @param config the service's client.json
     * @param tokenFile gives the text of a token file, or null to use none
     * @param folder null, like {@code keyFile}, to keep nothing
     * @param keyFile the key to it, which is made if it does not exist
     * @return a client, which you must close
     * @throws IOException if the configuration cannot be used, or the service cannot be trusted, as a {@link
     *     PopcornException}
     * @throws InterruptedException if this thread is interrupted
     */
    public static PopcornClient connectForPlayer(
            Path config, @Nullable Supplier<String> tokenFile, @Nullable Path folder, @Nullable Path keyFile)
            throws IOException, InterruptedException {
        PlayerFolder.Location location =
                folder == null ? null : new PlayerFolder.Location(folder, requireNonNull(keyFile));
        return PopcornException.translating(() -> {
            PopcornClient client = unconnected(config, tokenFile, location, Environment.real());
            client.deployment.connectWithin(BRIEFLY);
            client.recall();
            return client.keptSignedIn();
        });
    }

    private static PopcornClient unconnected(
            Path config,
            @Nullable Supplier<String> tokenFile,
            PlayerFolder.@Nullable Location location,
            Environment environment) {
        return new PopcornClient(
                environment,
                new Deployment(
                        config,
                        new Credentials(
                                Credentials.Source.of(tokenFile, config),
                                environment.random().get()),
                        environment.transport(),
                        environment.clock(),
                        environment.random().get()),
                location);
    }

    private PopcornClient keptSignedIn() {
        renewals.add(deployment.keepSignedIn());
        return this;
    }

    /** Falls back on the catalog that the player last saw, unless there is one already. Returns whether there is one now. */
    private boolean recall() {
        if (location != null && deployment.known().isEmpty()) {
            new CatalogCache(location.of(deployment.config()))
                    .newest(deployment)
                    .ifPresent(deployment::fallBackOn);
        }
        return deployment.known().isPresent();
    }

    static PopcornClient connect(
            Path config,
            @Nullable Supplier<String> tokenFile,
            PlayerFolder.@Nullable Location location,
            Environment environment)
            throws IOException, InterruptedException {
        return PopcornException.translating(() -> {
            PopcornClient client = unconnected(config, tokenFile, location, environment);
            try {
                client.deployment.connect();
            } catch (ClientFailure e) {
                if (e.kind() != ClientFailure.Kind.UNAVAILABLE || !client.recall()) {
                    throw e;
                }
            }
            return client.keptSignedIn();
        });
    }

    /**
     * {@return whether the service has been reached} If not, only the {@link #player} and the lists of titles can be
     * used.
     */
    public boolean connected() {
        return deployment.connected();
    }

    /**
     * From now on, refuses a title whose {@linkplain Title#anonymity anonymity} is below so many, before anything is
     * sent. It never lowers an earlier limit, or those that {@link #acceptSmallClasses} lifts.
     *
     * @param titles the least anonymity to accept
     */
    public void requireAnonymity(int titles) {
        downloader.anonymity().require(titles);
    }

    /**
     * From now on, fetches a title even if it hides among fewer than the {@code min_anonymity} of client.json, or among
     * fewer than ten that are not the whole library. Until then such a title is refused. Call it only once the viewer
     * has been told, and insists.
     */
    public void acceptSmallClasses() {
        downloader.anonymity().waive();
    }

    /**
     * {@return whether the library has hashes, so that what is fetched can be {@linkplain Delivery#verified verified}}
     */
    public boolean verifies() {
        return deployment.catalog().manifest().hasHashes();
    }

    /**
     * {@return the SHA-256 of the manifest that the titles are listed from} With one domain, viewers can compare it to
     * see that they are shown the same library.
     */
    public String manifestDigest() {
        return deployment.catalog().signed().digest();
    }

    /** {@return the bitrates at which every title can be had, in bits a second, lowest first} */
    public List<Long> bitrates() {
        return deployment.catalog().manifest().ladder().stream()
                .map(collection -> Math.round(collection.bitrateBps()))
                .toList();
    }

    /**
     * From now on, fetches at the highest of the {@link #bitrates} that is within so many bits a second, or else the
     * lowest. Until then, each download first times the link. Servers see the bitrate, so do not choose it by the
     * title.
     *
     * @param bitsPerSecond the most that a film may take
     */
    public void useBitrate(long bitsPerSecond) {
        downloader.useBitrate(bitsPerSecond);
    }

    /**
     * From now on, fetches from the service's own machines alone. Peers are used only if client.json allows them. They
     * learn no title, but they do see your address.
     */
    public void avoidPeers() {
        downloader.avoidPeers();
    }

    /**
     * From now on, fetches at no more than so many times the plan's rate. Until then it is 16, as far as the link, the
     * service and this computer have room. At 1, a download lasts as long as the longest title of its class plays.
     * Servers see the pace, so do not choose it by the title.
     *
     * @param times 1, 2, 4, 8 or 16; any other number is rounded down to one of those
     */
    public void limitPace(int times) {
        if (times < 1) {
            throw new IllegalArgumentException("the pace must be at least 1");
        }
        downloader.limitPace(Pace.atMost(times));
    }

    /**
     * From now on, a download gives up once the network or the service has failed for so long. Until then it is 15
     * minutes. One that has not yet begun keeps trying for 30 seconds at most, and tells no {@link Progress} of that.
     *
     * @param outage how long to wait
     */
    public void giveUpAfter(Duration outage) {
        downloader.giveUpAfter(outage);
    }

    /**
     * From now on, has downloads left out of the service's usage, as a monitor's should be. They still count against a
     * quota.
     */
    public void markAsChecks() {
        downloader.fetchFor(Purpose.CHECK);
    }

    /**
     * {@return the whole catalog, as of the last connection or download} Looking through it tells nobody anything.
     */
    public List<Title> titles() {
        return deployment.known().stream()
                .flatMap(catalog -> catalog.entries().stream())
                .map(entry -> new Title(entry, stated))
                .toList();
    }

    /**
     * Fetches the descriptions and posters of the whole catalog, for the titles that are listed or found from now on.
     * They are one file of up to 64 MiB, which is the same for every viewer. Nothing is sent if they have not changed
     * since the last call, or if the library has none. The key server sees the request, so do not time it by what is
     * watched.
     *
     * @throws PopcornException if they could not be had
     * @throws IOException if a file cannot be read or written
     * @throws InterruptedException if this thread is interrupted
     */
    public synchronized void fetchDetails() throws IOException, InterruptedException {
        Optional<Manifest> manifest = deployment
                .known()
                .map(SignedCatalog::manifest)
                .filter(known -> !known.keyservers().isEmpty());
        Optional<Details.Reference> wanted = manifest.flatMap(Manifest::details);
        if (wanted.isEmpty()) {
            stated = StatedDescriptions.NONE;
        } else if (!wanted.equals(detailsFetched)) {
            stated = PopcornException.translating(
                    () -> read(deployment.fetchDetails(manifest.orElseThrow(), wanted.orElseThrow())));
        }
        detailsFetched = wanted;
    }

    private static StatedDescriptions read(byte[] details) throws ClientFailure {
        try {
            return new StatedDescriptions(Details.read(details));
        } catch (IllegalArgumentException e) {
            throw new ClientFailure(ClientFailure.Kind.VERIFICATION, "the library's details are malformed.", e);
        }
    }

    /**
     * {@return the one title that {@link #findAll} finds, or nothing if it finds none or several}
     *
     * @param name a name or an id, as a person would type it
     */
    public Optional<Title> find(String name) {
        return Optional.of(findAll(name)).filter(found -> found.size() == 1).map(List::getFirst);
    }

    /**
     * {@return the titles that {@code popcorn get} would take this for} Those with just this name come first. If there
     * are none, case and a video's extension are ignored, then a number is taken for an {@linkplain Title#id id}, and
     * then any extension is ignored. Last come the videos that are called so, whatever the accents and punctuation: by
     * {@linkplain Title#displayName display name}, with or without the year, or like "Dark S01E02". {@code "#12"} is
     * always an id.
     *
     * @param name a name or an id, as a person would type it
     */
    public List<Title> findAll(String name) {
        List<Title> named = deployment.known().stream()
                .flatMap(catalog -> catalog.meantBy(name).stream())
                .map(entry -> new Title(entry, stated))
                .toList();
        // Looked for in any case, so that the time before a download does not show how its title is named.
        List<Title> called = deployment
                .known()
                .map(catalog -> videoIndex(catalog).called(name))
                .orElse(List.of());
        return named.isEmpty() ? called : named;
    }

    /**
     * {@return the titles that {@code popcorn list} would show for these words, the best first} Each has all of them in
     * its name or display name, whatever the case, accents and punctuation. No server hears of it.
     *
     * @param words whole words or parts of them, such as "spiderman" or "dark s1e2"
     */
    public List<Title> search(String words) {
        return words.isBlank() ? titles() : new TextSearch<>(titles(), VideoIndex::searched).find(words);
    }

    private VideoIndex videoIndex(SignedCatalog catalog) {
        VideoIndex known = videoIndex;
        if (known == null || !known.isOf(catalog, stated)) {
            known = new VideoIndex(catalog, stated);
            videoIndex = known;
        }
        return known;
    }

    /**
     * {@return who would have to collude to learn what is fetched and, if titles differ in class, how small the
     * smallest is}
     */
    public String guarantee() {
        return deployment.catalog().guarantee();
    }

    /** {@return how long after the start of a download a player can begin, and expect no stall} */
    public Duration startupDelay() {
        return Durations.ofSeconds(longest(collection -> collection.timetable().startupDelaySeconds()));
    }

    /** {@return about how long the download of one part takes, at most} See {@link Title#downloadTime}. */
    public Duration downloadTime() {
        return Durations.ofSeconds(longest(PackedCollection::downloadSeconds));
    }

    private double longest(ToDoubleFunction<PackedCollection> seconds) {
        return deployment.catalog().manifest().collections().stream()
                .mapToDouble(seconds)
                .max()
                .orElseThrow();
    }

    /**
     * Begins to fetch a title, from the library's current generation, and returns once the service has admitted it. The
     * spool is in /var/tmp, or the folder in the system property {@code popcorn.spool}.
     *
     * @param title one that this client has listed or found
     * @return its bytes, as they arrive
     * @throws PopcornException if the service refuses
     * @throws IOException if a file cannot be read or written
     * @throws InterruptedException if this thread is interrupted
     */
    public TitleStream open(Title title) throws IOException, InterruptedException {
        return new TitleStream(
                PopcornException.translating(() -> downloader.start(List.of(title.entry), Staged.diskForScratch())));
    }

    /**
     * As {@link #open}, but if the subscriber has begun too many titles of late, it tells {@code progress} and waits
     * until one more is allowed.
     *
     * @param title one that this client has listed or found
     * @param progress hears how it goes
     * @return its bytes, as they arrive
     * @throws IOException if the service refuses for any other reason, as a {@link PopcornException}
     * @throws InterruptedException if this thread is interrupted
     */
    public TitleStream openWhenAllowed(Title title, Progress progress) throws IOException, InterruptedException {
        return new TitleStream(start(List.of(title), Staged.diskForScratch(), progress));
    }

    Download start(List<Title> titles, Path spoolFolder, Progress progress) throws IOException, InterruptedException {
        return PopcornException.translating(() -> downloader.startWhenAllowed(
                entriesOf(titles),
                spoolFolder,
                wait -> progress.waiting("This subscription has begun many titles of late. The download begins in %s."
                        .formatted(Durations.format(Durations.seconds(wait))))));
    }

    private static List<SignedCatalog.Entry> entriesOf(Collection<Title> titles) {
        return titles.stream().map(title -> title.entry).toList();
    }

    /**
     * As {@link #download(Title, Path, Progress)}, in silence.
     *
     * @param title one that this client has listed or found
     * @param file where to save it
     * @return how it went
     * @throws IOException if the title could not be had, as a {@link PopcornException}
     * @throws InterruptedException if this thread is interrupted, which cancels the download
     */
    public Delivery download(Title title, Path file) throws IOException, InterruptedException {
        return download(title, file, (chunks, ofChunks) -> {});
    }

    /**
     * Fetches, verifies and decrypts a title. A failed check is reported only after the last request. The file appears,
     * or is replaced, only if all went well.
     *
     * @param title one that this client has listed or found
     * @param file where to save it
     * @param progress hears how it goes
     * @return how it went
     * @throws PopcornException if the title could not be had
     * @throws IOException if a file cannot be read or written
     * @throws InterruptedException if this thread is interrupted, which cancels the download
     */
    public Delivery download(Title title, Path file, Progress progress) throws IOException, InterruptedException {
        return PopcornException.translating(() -> {
            try (Staged staged = Staged.file(file);
                    var stream = new TitleStream(
                            start(List.of(title), requireNonNull(staged.path().getParent()), progress))) {
                try {
                    Delivery delivery = stream.await(progress);
                    staged.commit(stream);
                    return delivery;
                } catch (InterruptedException e) {
                    stream.cancel();
                    throw e;
                }
            }
        });
    }

    /**
     * Fetches a set of titles, as an upgrade does. From a library of blocks they come in one round, or in several if
     * they have more than 1,024 parts, and servers see only the sum of their parts, rounded up to a power of two.
     * Streams come one after another. No file appears, or is replaced, unless every title was right.
     *
     * @param files where to save each title
     * @return how each round went
     * @throws PopcornException if any title could not be had
     * @throws IOException if a file cannot be read or written
     * @throws InterruptedException if this thread is interrupted, which cancels the download
     */
    public List<Delivery> downloadAll(Map<Title, Path> files) throws IOException, InterruptedException {
        return PopcornException.translating(() -> {
            downloader.anonymity().check(entriesOf(files.keySet()), AnonymityFloor.Consent.NOT_ASKED);
            try (var set = new SetDownload(this, files)) {
                return set.run();
            }
        });
    }

    /**
     * Serves a catalog and a player to a browser on this computer.
     *
     * @return a player, which you must close
     * @throws IOException if no port on loopback can be opened
     */
    public Player player() throws IOException {
        var player = new Player(downloader, location);
        players.add(player);
        return player;
    }

    /**
     * Stops every download, and returns once the servers have been told. They see when you stop, which can hint at what
     * you were watching.
     */
    public void cancel() {
        downloader.cancelAll();
    }

    /** Waits for every download that has not been cancelled to end, however long that takes. */
    @Override
    public void close() {
        downloader.close();
        renewals.forEach(Runnable::run);
        players.forEach(Player::awaitRelease);
    }
}
