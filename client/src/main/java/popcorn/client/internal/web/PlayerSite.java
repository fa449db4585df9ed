package popcorn.client.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import popcorn.client.internal.download.AnonymityFloor;
import popcorn.client.internal.player.PageCatalog;
import popcorn.client.internal.player.PlayerModel;
import popcorn.client.internal.player.Status;
import popcorn.core.protocol.ViewerSecret;
import popcorn.mp4.Movie;
import popcorn.mp4.TrackLabel;

/**
 * The page and its routes, on loopback. Data and keys need the secret at the end of the page's address. Posters and HLS, which
 * are fetched with no header, lie under a second secret that gives nothing else.
 */
public final class PlayerSite implements AutoCloseable {
    private static final Pattern FILE = Pattern.compile("/([a-z]+\\.(?:js|css|png))");
    private static final Pattern MEDIA = Pattern.compile("/watch/([0-9a-f]{32})/(posters/)?(.*)");

    private final PlayerModel model;
    private final WebServer server;
    private final String secret = ViewerSecret.fresh(new SecureRandom()).toHeader();
    private final String mediaSecret = ViewerSecret.fresh(new SecureRandom()).toHeader();
    private volatile @Nullable HomeNetwork homeNetwork;

    public PlayerSite(PlayerModel model, Executor threads) throws IOException {
        this.model = model;
        server = new WebServer(
                new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), threads, this::answer);
    }

    public URI address() {
        return server.resolve("/#" + secret);
    }

    public URI streamAddress() {
        return server.resolve(media() + HlsRoutes.PLAYLIST);
    }

    private String media() {
        return "/watch/%s/".formatted(mediaSecret);
    }

    /** Lets the page pair and remove devices. */
    public void offer(HomeNetwork network) {
        homeNetwork = network;
    }

    private static boolean same(String expected, String given) {
        return MessageDigest.isEqual(expected.getBytes(UTF_8), given.getBytes(UTF_8));
    }

    private Reply answer(Call call) throws IOException {
        Matcher file = FILE.matcher(call.path());
        Matcher media = MEDIA.matcher(call.path());
        if (call.path().equals("/") || file.matches()) {
            return Reply.ofPage(file.matches() ? file.group(1) : "index.html");
        }
        if (media.matches() && same(mediaSecret, media.group(1))) {
            return media.group(2) == null
                    ? new HlsRoutes(model).answer(media.group(3), call)
                    : Reply.orNotFound("image/jpeg", model.poster(media.group(3)));
        }
        if (!same("Bearer " + secret, call.header("Authorization"))) {
            return Reply.text(401, "open the whole address that 'popcorn play' printed.");
        }
        String route = call.method() + " " + call.path();
        return route.contains(" /api/film/") ? new FilmRoutes(model).answer(route, call) : api(route, call);
    }

    private Reply api(String route, Call call) throws IOException {
        HomeNetwork network = homeNetwork;
        return switch (route) {
            case "GET /api/media" -> Reply.json(media());
            case "GET /api/status" -> Reply.json(Status.of(model));
            case "GET /api/library" -> Reply.json(PageCatalog.of(model));
            case "GET /api/history" -> Reply.json(model.lists());
            case "GET /api/devices" ->
                network == null ? Reply.of("application/json", "null".getBytes(UTF_8)) : Reply.json(network.state());
            default -> act(route, call) ? Reply.NOTHING : Reply.NOT_FOUND;
        };
    }

    /** Returns false if the route is no action. */
    private boolean act(String route, Call call) throws IOException {
        switch (route) {
            case "POST /api/choose" ->
                model.choose(
                        call.text("version"),
                        call.whole("id"),
                        call.flag("insists") ? AnonymityFloor.Consent.INSISTS : AnonymityFloor.Consent.NOT_ASKED);
            case "POST /api/stop" -> model.stop();
            case "POST /api/unqueue" -> model.unqueue();
            case "POST /api/start" -> model.startQueued();
            case "POST /api/later" -> model.setForLater(call.text("version"), call.whole("id"), call.flag("wanted"));
            case "POST /api/history/forget" -> model.forget(call.text("version"), call.whole("id"));
            case "POST /api/prefer" ->
                model.prefer(
                        Movie.Kind.valueOf(call.text("kind")),
                        Optional.of(call.text("language"))
                                .filter(tag -> !tag.isEmpty())
                                .map(tag -> new TrackLabel(tag, TrackLabel.Role.valueOf(call.text("role")))));
            case "POST /api/retry" -> model.retry();
            case "POST /api/failure/retry" -> model.retryFailure();
            case "POST /api/failure/dismiss" -> model.dismissFailure();
            case "POST /api/lead" -> model.tabs.lead(call.text("tab"));
            case "POST /api/leave" -> model.tabs.leave(call.text("tab"));
            case "POST /api/downloads/show" -> model.show(call.text("viewing"));
            case "POST /api/downloads/undo" -> model.undoRemoval(call.text("viewing"));
            case "POST /api/downloads/keep" -> model.keep(call.text("viewing"), call.flag("kept"));
            case "POST /api/downloads/remove" -> model.remove(call.text("viewing")::equals);
            case "POST /api/downloads/clear" -> model.remove(id -> true);
            case "POST /api/history/clear" -> model.clearHistory();
            case "POST /api/devices/pair" -> Optional.ofNullable(homeNetwork).ifPresent(HomeNetwork::pair);
            case "POST /api/devices/remove" ->
                model.devices.revoke(device -> device.id().equals(call.text("id")));
            default -> {
                return false;
            }
        }
        return true;
    }

    @Override
    public void close() {
        server.close();
    }
}
