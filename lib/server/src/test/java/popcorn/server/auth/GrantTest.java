package popcorn.server.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.base.io.Json;
import popcorn.core.config.RevocationList;
import popcorn.core.crypto.SigningKey;
import popcorn.core.protocol.Routes;
import popcorn.server.http.Refusal;

class GrantTest {
    private static final SigningKey KEY = SigningKey.fresh();
    private static final Instant EXPIRY = Instant.ofEpochSecond(1000);
    private static final Grant HOLDER = new Grant("sample", 3, 5);

    private static String encoded(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    private static String signed(String header, String claims) {
        String text = Stream.of(header, claims)
                .map(json -> encoded(json.replace('\'', '"').getBytes(UTF_8)))
                .collect(Collectors.joining("."));
        return text + "." + encoded(KEY.sign(text.getBytes(UTF_8)));
    }

    private static void assertRefused(String token, Instant now, String why) {
        assertThatThrownBy(() -> Grant.of(token, List.of(KEY.verifyingKey()), "a", now, RevocationList.EMPTY))
                .hasMessageContaining(why)
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.status()).isEqualTo(401));
    }

    @Test
    void aTokenAdmitsItsHolderAtOneOperatorUntilItExpires() {
        for (Grant holder : List.of(HOLDER, new Grant("no.quota@example", 1, Long.MAX_VALUE))) {
            assertThat(Grant.of(
                            holder.token(KEY, "a", Instant.EPOCH, EXPIRY),
                            List.of(KEY.verifyingKey()),
                            "a",
                            EXPIRY,
                            RevocationList.EMPTY))
                    .isEqualTo(holder);
        }
        assertRefused(HOLDER.token(KEY, "a", Instant.EPOCH, EXPIRY), EXPIRY.plusSeconds(6), "expired");
        assertRefused(HOLDER.token(KEY, "b", Instant.EPOCH, EXPIRY), Instant.EPOCH, "another domain");
        assertRefused(HOLDER.token(SigningKey.fresh(), "a", Instant.EPOCH, EXPIRY), Instant.EPOCH, "not signed");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{'alg':'none'}|{'sub':'x','aud':'a','exp':9}|malformed",
                "{'alg':'EdDSA'}|{'sub':'x','aud':'a'}|malformed",
                "{'alg':'EdDSA'}|{'aud':'a','exp':9}|malformed",
                "{'alg':'EdDSA'}|{'sub':'x','aud':['a','b'],'exp':9}|another domain",
                "{'alg':'EdDSA'}|{'sub':'x\\ny','aud':'a','exp':9}|malformed",
                "{'alg':'EdDSA'}|{'sub':'x','aud':'a','exp':9,'quota':'many'}|malformed",
                "{'alg':'EdDSA'}|[|malformed"
            })
    void aSignedTokenWithUnsoundClaimsIsRefused(String header, String claims, String why) {
        assertRefused(signed(header, claims), Instant.EPOCH, why);
    }

    @Test
    void aRevocationEndsTheTokensIssuedUpToItAndNoOthers() {
        RevocationList revoked =
                RevocationList.EMPTY.with(Map.of("sample", 100L)).with(Map.of("sample", 50L));
        Function<String, Grant> check =
                token -> Grant.of(token, List.of(KEY.verifyingKey()), "a", Instant.ofEpochSecond(200), revoked);

        for (String token : List.of(
                HOLDER.token(KEY, "a", Instant.ofEpochSecond(100), EXPIRY),
                signed("{'alg':'EdDSA'}", "{'sub':'sample','aud':'a','exp':999}"))) {
            assertThatThrownBy(() -> check.apply(token)).hasMessage("the token has been revoked");
        }
        assertThat(check.apply(HOLDER.token(KEY, "a", Instant.ofEpochSecond(101), EXPIRY)))
                .isEqualTo(HOLDER);
        assertThat(check.apply(new Grant("other", 1, 1).token(KEY, "a", Instant.EPOCH, EXPIRY))
                        .holder())
                .isEqualTo("other");
    }

    @Test
    void eachDomainKnowsASubscriberByAPseudonymThatLastsAndThatARevocationFinds() {
        var ann = new Grant("ann", 2, 7);
        Map<String, String> tokens =
                ann.tokens(KEY, List.of("a", "b"), Instant.EPOCH, EXPIRY).tokens();
        BiFunction<String, RevocationList, Grant> at = (operator, revoked) ->
                Grant.of(tokens.get(operator), List.of(KEY.verifyingKey()), operator, Instant.EPOCH, revoked);

        assertThat(at.apply(Routes.KEY_OPERATOR, RevocationList.EMPTY)).isEqualTo(ann);
        assertThat(at.apply("a", RevocationList.EMPTY))
                .isEqualTo(new Grant(KEY.pseudonym("ann", "a"), 2, Long.MAX_VALUE));
        assertThat(List.of(
                        KEY.pseudonym("ann", "a"),
                        KEY.pseudonym("ann", "b"),
                        KEY.pseudonym("bob", "a"),
                        SigningKey.fresh().pseudonym("ann", "a")))
                .doesNotHaveDuplicates();
        RevocationList forA = RevocationList.EMPTY
                .with(Map.of("ann", 0L))
                .withPseudonyms(List.of("a", "b"), KEY)
                .forDomain("a");
        assertThat(Json.write(forA)).doesNotContain("ann", KEY.pseudonym("ann", "b"));
        assertThatThrownBy(() -> at.apply("a", forA)).hasMessageContaining("revoked");
    }
}
