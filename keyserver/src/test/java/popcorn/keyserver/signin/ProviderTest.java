package popcorn.keyserver.signin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.ParseException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import popcorn.base.io.Json;
import popcorn.core.protocol.Pkce;
import popcorn.core.protocol.TokenFault;
import popcorn.server.auth.Grant;

/** What a provider, or someone in its place, could answer with. A real one is in SignInTest. */
class ProviderTest {
    private static final URI BACK = URI.create("https://keys.invalid/v2/sign-in/return");
    private static final Pkce PROOF = new Pkce("v".repeat(43));

    private HttpServer server;
    private String issuer;
    private ECKey key;
    private String named;
    private String idToken;

    @BeforeEach
    void listen() throws Exception {
        key = new ECKeyGenerator(Curve.P_256).generate();
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        issuer = "http://127.0.0.1:" + server.getAddress().getPort();
        named = issuer;
        answer(
                "/.well-known/openid-configuration",
                () -> Map.of(
                        "issuer",
                        named,
                        "authorization_endpoint",
                        issuer + "/auth",
                        "token_endpoint",
                        issuer + "/token",
                        "jwks_uri",
                        issuer + "/keys",
                        "subject_types_supported",
                        List.of("public"),
                        "authorization_response_iss_parameter_supported",
                        true));
        answer("/keys", () -> new JWKSet(key).toJSONObject());
        answer(
                "/token",
                () -> Map.of("access_token", "a", "token_type", "Bearer", "refresh_token", "r", "id_token", idToken));
        server.start();
    }

    private void answer(String path, Supplier<Object> document) {
        server.createContext(path, exchange -> {
            try (exchange) {
                byte[] body = Json.writeCompact(document.get()).getBytes(UTF_8);
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private Provider provider() {
        return new Provider(new ProviderSettings(
                1,
                URI.create(issuer),
                "popcorn",
                "secret",
                null,
                List.of(),
                Map.of(),
                List.of(new ProviderSettings.Rule("sub", "*", null, null)),
                null));
    }

    private JWTClaimsSet claims(Map<String, Object> changes) throws ParseException {
        long now = Instant.now().getEpochSecond();
        var claims = new HashMap<String, Object>(Map.of(
                "iss",
                issuer,
                "sub",
                "s1",
                "aud",
                "popcorn",
                "nonce",
                PROOF.challenge(),
                "iat",
                now,
                "exp",
                now + 600));
        claims.putAll(changes);
        return JWTClaimsSet.parse(claims);
    }

    private void issue(Map<String, Object> changes, ECKey signer) throws Exception {
        var token = new SignedJWT(new JWSHeader(JWSAlgorithm.ES256), claims(changes));
        token.sign(new ECDSASigner(signer));
        idToken = token.serialize();
    }

    private void assertUnconfirmed(ThrowingCallable step) {
        assertThatThrownBy(step).hasMessage(TokenFault.UNCONFIRMED.sentence());
    }

    @Test
    void anIdTokenCountsOnlyIfItIsFromThisIssuerForThisClientAndThisSignIn() throws Exception {
        Provider provider = provider();
        issue(Map.of(), key);
        assertThat(provider.redeem("code", BACK, PROOF).subject()).isEqualTo("s1");

        for (Map<String, Object> change : List.<Map<String, Object>>of(
                Map.of("iss", "https://other.invalid"),
                Map.of("aud", "other"),
                Map.of("nonce", "other"),
                Map.of("exp", 1))) {
            issue(change, key);
            assertUnconfirmed(() -> provider.redeem("code", BACK, PROOF));
        }
        issue(Map.of(), new ECKeyGenerator(Curve.P_256).generate());
        assertUnconfirmed(() -> provider.redeem("code", BACK, PROOF));
        idToken = new PlainJWT(claims(Map.of())).serialize();
        assertUnconfirmed(() -> provider.redeem("code", BACK, PROOF));
    }

    @Test
    void aRenewalMustBeAboutTheSameAccount() throws Exception {
        issue(Map.of(), key);
        assertThat(provider().renew("s1", "old").refreshToken()).isEqualTo("r");
        assertUnconfirmed(() -> provider().renew("s2", "old"));
    }

    @Test
    void neitherDiscoveryNorABrowserMayNameAnotherIssuer() {
        assertThat(Stream.of(Optional.of(issuer), Optional.of("https://other.invalid"), Optional.<String>empty())
                        .map(provider()::mayHaveSent))
                .containsExactly(true, false, false);
        named = "https://other.invalid";
        assertThatThrownBy(() -> provider().signInAddress(BACK, "state", PROOF.challenge()))
                .hasMessageContaining("cannot be used");
    }

    @Test
    void theFirstRuleThatFitsGivesTheLimits(@TempDir Path folder) throws IOException {
        String text = """
                {"format_version": 1, "issuer": "https://id.invalid", "client_id": "popcorn", "name_claim": "email", "admit": [
                  {"claim": "realm.roles", "value": "staff", "streams": 5},
                  {"claim": "https://id.invalid/groups", "value": "students", "quota": 40}]}""";
        ProviderSettings settings = ProviderSettings.read(Files.writeString(folder.resolve("a.json"), text));
        Map<String, Object> student =
                Map.of("email", "s1@id.invalid", "https://id.invalid/groups", List.of("choir", "students"));
        BiFunction<String, Object, Optional<Grant>> with = (claim, value) -> {
            var claims = new HashMap<>(student);
            claims.put(claim, value);
            return settings.grantFor(claims);
        };

        assertThat(settings.grantFor(student)).contains(new Grant("s1@id.invalid", 3, 40));
        assertThat(with.apply("realm", Map.of("roles", List.of("staff"))))
                .contains(new Grant("s1@id.invalid", 5, Long.MAX_VALUE));
        assertThat(with.apply("https://id.invalid/groups", "former students")).isEmpty();
        assertThat(with.apply("email_verified", false)).isEmpty();
        assertThatThrownBy(() -> ProviderSettings.read(
                        Files.writeString(folder.resolve("b.json"), text.replace("quota", "qouta"))))
                .hasMessageContaining("no key admit[1].qouta");
    }
}
