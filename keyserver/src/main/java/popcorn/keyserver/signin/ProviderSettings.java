package popcorn.keyserver.signin;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.net.URI;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.io.Json;
import popcorn.core.address.AddressScope;
import popcorn.server.auth.Grant;

/**
 * The file that says which OpenID Connect provider signs subscribers in, and whom of them to admit.
 *
 * @param clientSecret null for a public client
 * @param nameClaim what a subscriber is counted and revoked under; null for {@code sub}
 * @param scopes those to ask for beside {@code openid} and {@code offline_access}
 * @param parameters more for the request to sign in, or others than the usual
 * @param admit the first rule that fits an account gives its limits
 * @param ca a file with the authority of a provider whose certificate is not publicly trusted
 */
public record ProviderSettings(
        int formatVersion,
        URI issuer,
        String clientId,
        @Nullable String clientSecret,
        @Nullable String nameClaim,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> scopes,
        @JsonSetter(nulls = Nulls.AS_EMPTY) Map<String, String> parameters,
        List<Rule> admit,
        @Nullable String ca) {
    private static final int FORMAT_VERSION = 1;
    private static final String ANY = "*";

    /**
     * Admits those who have a claim.
     *
     * @param claim its name, or a path such as {@code realm_access.roles}
     * @param value what it must be, or hold if it is a list; {@code *} for anything
     */
    public record Rule(
            String claim,
            String value,
            @Nullable Integer streams,
            @Nullable Long quota) {
        boolean fits(Map<String, Object> claims) {
            return valuesOf(claim, claims)
                    .anyMatch(each -> value.equals(ANY) || nfc(value).equals(nfc(each)));
        }
    }

    public static ProviderSettings read(Path file) {
        ProviderSettings settings =
                Json.readExactly(file, ProviderSettings.class, "file of sign-in settings", FORMAT_VERSION);
        settings.fault().ifPresent(fault -> {
            throw new BadInputException("%s: %s.".formatted(file, fault));
        });
        return settings.ca == null
                ? settings
                : new ProviderSettings(
                        settings.formatVersion,
                        settings.issuer,
                        settings.clientId,
                        settings.clientSecret,
                        settings.nameClaim,
                        settings.scopes,
                        settings.parameters,
                        settings.admit,
                        file.resolveSibling(settings.ca).toString());
    }

    private static String nfc(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
    }

    private Optional<String> fault() {
        if (!AddressScope.isSecure(issuer)) {
            return Optional.of("the issuer must begin with https://");
        }
        if (admit.isEmpty()) {
            return Optional.of(
                    "'admit' has no rule. To admit every account, give one with the claim \"sub\" and the value \"*\"");
        }
        if (!admit.stream()
                .allMatch(rule -> (rule.streams == null || (rule.streams >= 1 && rule.streams <= Grant.MOST_STREAMS))
                        && (rule.quota == null || rule.quota >= 0))) {
            return Optional.of(
                    "a rule's streams are from 1 to %d, and its quota is not negative".formatted(Grant.MOST_STREAMS));
        }
        return Stream.of(
                        "client_id",
                        "redirect_uri",
                        "response_type",
                        "response_mode",
                        "scope",
                        "state",
                        "nonce",
                        "code_challenge",
                        "code_challenge_method")
                .filter(parameters::containsKey)
                .findFirst()
                .map("the key server sets the parameter %s itself"::formatted);
    }

    /** What an account with these claims may ask for; nothing if it is not admitted. */
    Optional<Grant> grantFor(Map<String, Object> claims) {
        // Some providers let people write any address in their profile.
        boolean unverified =
                "email".equals(nameClaim) && valuesOf("email_verified", claims).anyMatch("false"::equals);
        return valuesOf(Objects.requireNonNullElse(nameClaim, "sub"), claims)
                .findFirst()
                .filter(name -> !unverified)
                .flatMap(Grant::nameOf)
                .flatMap(name -> admit.stream()
                        .filter(rule -> rule.fits(claims))
                        .findFirst()
                        .map(rule -> new Grant(
                                name,
                                Objects.requireNonNullElse(rule.streams, Grant.USUAL_STREAMS),
                                Objects.requireNonNullElse(rule.quota, Long.MAX_VALUE))));
    }

    /** Whether these hold every claim that a name or a rule depends on. */
    boolean isAnsweredBy(Map<String, Object> claims) {
        return Stream.concat(
                        Stream.of(Objects.requireNonNullElse(nameClaim, "sub")),
                        admit.stream().map(Rule::claim))
                .allMatch(claim ->
                        claims.containsKey(claim) || claims.containsKey(StringUtils.substringBefore(claim, ".")));
    }

    /** A name with dots in it is first taken whole, since some are addresses. */
    private static Stream<String> valuesOf(String path, Map<?, ?> claims) {
        Object found = claims.get(path);
        if (found == null && claims.get(StringUtils.substringBefore(path, ".")) instanceof Map<?, ?> within) {
            return valuesOf(StringUtils.substringAfter(path, "."), within);
        }
        return (found instanceof List<?> list ? list.stream() : Stream.of(found))
                .filter(Objects::nonNull)
                .map(String::valueOf);
    }

    @Override
    public String toString() {
        return "ProviderSettings";
    }
}
