package popcorn.cli.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import javax.net.ssl.SSLHandshakeException;
import org.apache.commons.lang3.StringUtils;
import popcorn.base.BadInputException;
import popcorn.core.address.AddressScope;
import popcorn.server.http.BoundedClient;
import popcorn.server.http.RouteTable;

/** This release's page, which is the same bytes for every service. */
public final class PageFiles {
    private static final String SUMS = "SHA256SUMS";
    private static final Duration FETCH_LIMIT = Duration.ofSeconds(60);

    private static final Map<String, String> TYPES = Map.of(
            "html",
            "text/html; charset=utf-8",
            "js",
            "text/javascript; charset=utf-8",
            "css",
            "text/css; charset=utf-8",
            "wasm",
            "application/wasm",
            "png",
            "image/png",
            "json",
            "application/json",
            "webmanifest",
            "application/manifest+json");

    private PageFiles() {}

    private static byte[] read(String name) throws IOException {
        try (InputStream in = requireNonNull(PageFiles.class.getResourceAsStream("/popcorn/page/site/" + name), name)) {
            return in.readAllBytes();
        }
    }

    /** By name, with the list of their hashes. */
    public static SortedMap<String, byte[]> files() throws IOException {
        var files = new TreeMap<>(Map.of(SUMS, read(SUMS)));
        for (String line : new String(read(SUMS), UTF_8).lines().toList()) {
            String name = StringUtils.substringAfterLast(line, " ");
            files.put(name, read(name));
        }
        return files;
    }

    /** By the name of each file that has one, the content security policy to send with it. */
    public static Map<String, String> policies() throws IOException {
        return new ObjectMapper().readValue(read("policies.json"), new TypeReference<>() {});
    }

    /** One file, with the headers that a host should send. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Served(byte[] content, Map<String, String> headers) {}

    /** By path. */
    static Map<String, Served> served() throws IOException {
        Map<String, String> policies = policies();
        var served = new TreeMap<String, Served>();
        files().forEach((name, content) -> served.put(
                "/" + name,
                new Served(
                        content,
                        Map.of(
                                "Content-Type",
                                TYPES.getOrDefault(
                                        StringUtils.substringAfterLast(name, "."), "text/plain; charset=utf-8"),
                                "Content-Security-Policy",
                                policies.getOrDefault(name, "default-src 'none'"),
                                "X-Content-Type-Options",
                                "nosniff",
                                "Cache-Control",
                                "no-cache"))));
        served.put("/", served.get("/index.html"));
        return served;
    }

    /** What serves the page from one of the service's own servers. */
    public static Consumer<RouteTable> routes() throws IOException {
        Map<String, Served> served = served();
        return routes -> served.forEach((path, file) -> routes.add("GET", path, exchange -> {
            file.headers.forEach(exchange::putHeader);
            exchange.answer(file.content);
        }));
    }

    /** The files that a host serves otherwise than this release has them, or not at all. The page itself is asked for as a link names it. */
    public static List<String> differencesAt(URI page) throws IOException {
        if (!AddressScope.isSecure(page)) {
            throw new BadInputException(
                    "%s is not a page's address. Give one that begins with https://.".formatted(page));
        }
        var differing = new ArrayList<String>();
        try (var host = new BoundedClient(page, null, FETCH_LIMIT)) {
            for (Map.Entry<String, byte[]> file : files().entrySet()) {
                String address = file.getKey().equals("index.html") ? page.toString() : file.getKey();
                BoundedClient.Answer answer =
                        host.send("GET", address, Map.of(), new byte[0], file.getValue().length + 1);
                if (answer.status() != 200) {
                    differing.add("%s (status %d)".formatted(file.getKey(), answer.status()));
                } else if (!Arrays.equals(answer.body(), file.getValue())) {
                    differing.add(file.getKey());
                }
            }
        } catch (SSLHandshakeException e) {
            throw new IOException(
                    "%s did not prove itself under an authority that this computer's Java trusts. Check the address, and the host's certificate."
                            .formatted(page.getAuthority()),
                    e);
        } catch (IOException e) {
            throw new IOException(
                    "cannot fetch the page from %s: %s.".formatted(page.getAuthority(), e.getMessage()), e);
        }
        return differing;
    }
}
