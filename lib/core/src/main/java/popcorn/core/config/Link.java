package popcorn.core.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.io.Json;
import popcorn.core.address.AddressScope;
import popcorn.core.protocol.Routes;

/**
 * The address that opens a service, in a web page or with 'popcorn login'. All that either needs follows the #, which no request carries.
 *
 * @param page where the page is hosted, or {@link #NO_PAGE}
 */
public record Link(URI page, Service service, Program program, Entry entry) {
    /** What a link begins with if only the program can use the service. */
    public static final URI NO_PAGE = URI.create("popcorn:login");

    /** Each operator lists the rest of its own. */
    private static final int MACHINES_NAMED = 3;

    private static final int FORMAT_VERSION = 1;
    private static final int MAX_CHARACTERS = 1 << 16;

    /** The service as a browser reaches it. */
    public record Service(
            int formatVersion,
            String manifestKey,
            Map<String, URI> keyservers,
            List<Domain> domains,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Integer collusionTolerance,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Integer minAnonymity) {}

    public record Domain(
            String name,
            Map<String, URI> machines,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String shareKey) {}

    /** What else the program pins. Its operators are the key server and then the domains. */
    public record Program(int formatVersion, boolean peers, List<Operator> operators) {}

    /**
     * An authority is too long for a link, so the program asks the operator for it.
     *
     * @param machines null if they are where a browser finds them
     * @param authority its {@linkplain PinnedCa#digest digest}; null on loopback
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Operator(
            @Nullable Map<String, URI> machines,
            @Nullable String authority,
            @Nullable String receiptKey) {}

    /** What lets its holder in. */
    public sealed interface Entry {
        /** Nothing: its holder signs in at a provider, or the service wants no tokens. */
        record None() implements Entry {}

        record Invitation(String secret) implements Entry {}

        record TokenFile(Tokens tokens) implements Entry {}
    }

    /** Throws a {@link BadInputException} if a page could not use the service, or could not be trusted at that address. */
    public static Link to(URI page, ClientConfig config, Entry entry) {
        if (config.keyservers().isEmpty()) {
            throw new BadInputException(
                    "this service has only files in blocks, which a page cannot fetch. Use 'popcorn get'.");
        }
        if (!page.equals(NO_PAGE)) {
            requireForBrowsers(page, config);
        }
        var service = new Service(
                FORMAT_VERSION,
                config.manifestKey(),
                some(config.keyEndpoints().forBrowsers()),
                config.domains().stream()
                        .map(domain -> new Domain(domain.name(), some(domain.forBrowsers()), domain.shareKey()))
                        .toList(),
                config.collusionTolerance(),
                config.minAnonymity());
        List<Operator> operators = config.operators().stream()
                .map(operator -> new Operator(
                        operator.web() == null ? null : some(operator.machines()),
                        operator.ca() == null ? null : PinnedCa.digest(operator.ca()),
                        operator.receiptKey()))
                .toList();
        return new Link(page, service, new Program(FORMAT_VERSION, config.peers(), operators), entry);
    }

    private static void requireForBrowsers(URI page, ClientConfig config) {
        if (!AddressScope.isSecure(page) || page.getFragment() != null) {
            throw new BadInputException(
                    "%s cannot be the page's address. Give one that begins with https:// and has no #."
                            .formatted(page));
        }
        for (ClientConfig.Endpoints domain : config.domains()) {
            if (domain.shareKey() == null) {
                throw new BadInputException(
                        "domain %s has no share_key, so a page cannot use it. Its operator makes one with 'popcorn keygen --shares' (docs/operating/web.md)."
                                .formatted(domain.name()));
            }
        }
    }

    private static Map<String, URI> some(Map<String, URI> machines) {
        var first = new TreeMap<>(machines);
        while (first.size() > MACHINES_NAMED) {
            first.pollLastEntry();
        }
        return first;
    }

    public Link with(Entry other) {
        return new Link(page, service, program, other);
    }

    /** As mail programs leave it, it may be broken over lines or stand between angle brackets. */
    public static Link parse(String text) {
        try {
            String[] halves = StringUtils.left(text, MAX_CHARACTERS)
                    .replaceAll("[\\s<>]", "")
                    .split("#", 2);
            Map<String, String> fields = Stream.of(halves[1].split("&", -1))
                    .map(field -> field.split("=", 2))
                    .collect(Collectors.toMap(field -> field[0], field -> field[1]));
            var link = new Link(
                    URI.create(halves[0]),
                    decoded(fields.get("service"), Service.class),
                    decoded(fields.get("program"), Program.class),
                    fields.containsKey("invitation")
                            ? new Entry.Invitation(fields.get("invitation"))
                            : fields.containsKey("tokens")
                                    ? new Entry.TokenFile(decoded(fields.get("tokens"), Tokens.class))
                                    : new Entry.None());
            ClientConfig.Endpoints unused = link.operators().getLast();
            return link;
        } catch (BadInputException | IllegalArgumentException | IllegalStateException | IndexOutOfBoundsException e) {
            // The cause could quote a secret.
            throw new BadInputException(
                    "the link is damaged or cut short, or is of a later release. Give all of it, in quotes.");
        }
    }

    private static <T extends Record> T decoded(@Nullable String field, Class<T> type) {
        return Json.read(
                Base64.getUrlDecoder().decode(Objects.requireNonNullElse(field, "")),
                "the link",
                type,
                "link",
                FORMAT_VERSION);
    }

    /** The key server and then the domains, as yet without their authorities. */
    public List<ClientConfig.Endpoints> operators() {
        List<Domain> all = Stream.concat(
                        Stream.of(new Domain(Routes.KEY_OPERATOR, service.keyservers, null)), service.domains.stream())
                .toList();
        return IntStream.range(0, all.size())
                .mapToObj(number -> {
                    Domain named = all.get(number);
                    Operator pinned = program.operators.get(number);
                    return new ClientConfig.Endpoints(
                            named.name,
                            Objects.requireNonNullElse(pinned.machines, named.machines),
                            null,
                            pinned.receiptKey,
                            named.shareKey,
                            pinned.machines == null ? null : named.machines);
                })
                .toList();
    }

    /** The configuration that it stands for, given its {@link #operators} with their authorities. */
    public ClientConfig config(List<ClientConfig.Endpoints> operators) {
        return ClientConfig.join(
                        operators.stream()
                                .map(operator -> new ClientConfig.EndpointFile(
                                        ClientConfig.FORMAT_VERSION,
                                        service.manifestKey,
                                        operator,
                                        null,
                                        null,
                                        program.peers,
                                        null))
                                .toList(),
                        service.collusionTolerance,
                        service.minAnonymity)
                .withPage(page.equals(NO_PAGE) ? null : page);
    }

    /** It is as secret as its entry. */
    public String text() {
        return page + "#service=" + encoded(service) + "&program=" + encoded(program)
                + switch (entry) {
                    case Entry.None none -> "";
                    case Entry.Invitation invitation -> "&invitation=" + invitation.secret();
                    case Entry.TokenFile file -> "&tokens=" + encoded(file.tokens());
                };
    }

    private static String encoded(Record value) {
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(Json.writeCompact(value).getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return "Link";
    }
}
