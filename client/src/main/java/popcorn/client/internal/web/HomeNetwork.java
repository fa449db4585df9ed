package popcorn.client.internal.web;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import popcorn.client.internal.player.PlayerModel;
import popcorn.client.internal.store.Devices;

/** Offers the film to paired devices. One that is not paired can only guess at the code, and only while one is open. */
public final class HomeNetwork implements AutoCloseable {
    /** What the viewer is told before any device is paired. */
    public static final String EXPOSURE =
            "The film goes to paired devices unencrypted. Whoever can listen on your home network, or runs its router, can see what you watch, and copy it. The service still learns nothing.";

    private static final Pattern OF_DEVICE = Pattern.compile("/watch/([0-9a-f]{32})/(.*)");
    private static final Pattern PAIRING = Pattern.compile("/pair(?:/(\\d{1,16}))?");

    private final PlayerModel model;
    private final WebServer server;

    /**
     * What the page shows of it.
     *
     * @param code null unless one is open, and so are {@code link} and {@code qr}
     * @param guessedAt whether wrong guesses closed the last code
     */
    record State(
            String address,
            List<Devices.Device> devices,
            @Nullable String code,
            @Nullable String link,
            @Nullable List<String> qr,
            long secondsLeft,
            boolean guessedAt) {}

    public HomeNetwork(PlayerModel model, InetSocketAddress address, Executor threads) throws IOException {
        InetAddress host = address.getAddress();
        if (!(host instanceof Inet4Address) || !(host.isSiteLocalAddress() || host.isLoopbackAddress())) {
            throw new IllegalArgumentException(
                    "%s is not a home network's address, which begins with 10, 172.16 to 172.31, or 192.168."
                            .formatted(address.getHostString()));
        }
        this.model = model;
        server = new WebServer(address, threads, this::answer);
    }

    /** Where a device types the code. */
    public URI address() {
        return server.resolve("/");
    }

    /** Opens a new code, and returns the link that holds it. */
    public URI pair() {
        return link(model.devices.newCode());
    }

    private URI link(Devices.Code code) {
        return server.resolve("/pair/" + code.digits());
    }

    State state() {
        Optional<Devices.Code> code = model.devices.code();
        Optional<String> link = code.map(open -> link(open).toString());
        return new State(
                address().toString(),
                model.devices.all(),
                code.map(Devices.Code::digits).orElse(null),
                link.orElse(null),
                link.map(QrCode::rows).orElse(null),
                code.map(open -> Duration.between(model.clock.instant(), open.expiry())
                                .toSeconds())
                        .orElse(0L),
                model.devices.guessedAt());
    }

    private Reply answer(Call call) throws IOException {
        Matcher device = OF_DEVICE.matcher(call.path());
        Matcher pairing = PAIRING.matcher(call.path());
        if (!call.method().equals("GET")) {
            return Reply.NOT_FOUND;
        }
        if (device.matches() && model.devices.admits(device.group(1), call.from())) {
            return new HlsRoutes(model).answer(device.group(2), call);
        }
        if (List.of("/player.css", "/device.js").contains(call.path())) {
            return Reply.ofPage(call.path().substring(1));
        }
        if (pairing.matches()) {
            return pair(pairing.group(1) != null ? pairing.group(1) : StringUtils.getDigits(call.text("code")), call);
        }
        return call.path().equals("/")
                ? prompt(false)
                : Reply.html(404, model.devices.code().isPresent() ? DevicePages.pairing(false) : DevicePages.closed());
    }

    /** A browser is led to its page, and a media player straight to the film. */
    private Reply pair(String guess, Call call) throws IOException {
        return model.devices
                .pair(guess, call.from())
                .map(secret -> Reply.redirect("/watch/%s/%s"
                        .formatted(secret, call.header("Accept").contains("text/html") ? "" : HlsRoutes.PLAYLIST)))
                .orElseGet(() -> prompt(true));
    }

    private Reply prompt(boolean wrong) {
        return model.devices.code().isPresent()
                ? Reply.html(wrong ? 403 : 200, DevicePages.pairing(wrong))
                : Reply.html(403, DevicePages.closed());
    }

    @Override
    public void close() {
        server.close();
    }
}
