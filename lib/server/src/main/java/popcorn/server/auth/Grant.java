package popcorn.server.auth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.ExpiredJWTException;
import java.text.Normalizer;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import popcorn.core.config.RevocationList;
import popcorn.core.config.Tokens;
import popcorn.core.crypto.SigningKey;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.protocol.Routes;
import popcorn.core.protocol.TokenFault;
import popcorn.server.http.Refusal;

/**
 * What a token entitles its holder to. A token is a JWT, signed with Ed25519, whose audience claim names one operator.
 *
 * @param holder what limits are counted by: at the key server the subscriber's name, and anywhere else a pseudonym
 * @param streams how many titles at once
 * @param quota how many objects in all
 */
public record Grant(String holder, int streams, long quota) {
    public static final int USUAL_STREAMS = 3;
    public static final int MOST_STREAMS = 10_000;

    private static final Pattern NAME = Pattern.compile("[^\\p{C}\\p{Zl}\\p{Zp}]{1,128}");

    /** Whoever asks a server that wants no tokens. */
    public static final Grant ANYONE = new Grant("", Integer.MAX_VALUE, Long.MAX_VALUE);

    private static final int MAX_TOKEN_LENGTH = 2048;

    /** How far a server's clock may run ahead of the issuer's. */
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(5);

    /** A subscriber's name in the one form that it is counted and revoked under; nothing if it cannot be one. */
    public static Optional<String> nameOf(String text) {
        return Optional.of(Normalizer.normalize(text, Normalizer.Form.NFC).strip())
                .filter(NAME.asMatchPredicate());
    }

    public boolean hasQuota() {
        return quota != Long.MAX_VALUE;
    }

    /** A subscriber's token file. A domain's token has a pseudonym for the name, and no quota, which only the key server counts. */
    public Tokens tokens(SigningKey key, List<String> domains, Instant issued, Instant expiry) {
        var tokens = new LinkedHashMap<String, String>();
        for (String domain : domains) {
            tokens.put(
                    domain,
                    new Grant(key.pseudonym(holder, domain), streams, Long.MAX_VALUE)
                            .token(key, domain, issued, expiry));
        }
        tokens.put(Routes.KEY_OPERATOR, token(key, Routes.KEY_OPERATOR, issued, expiry));
        return new Tokens(Tokens.FORMAT_VERSION, holder, tokens);
    }

    @SuppressWarnings("JavaUtilDate") // The JWT library takes nothing else.
    public String token(SigningKey key, String operator, Instant issued, Instant expiry) {
        var claims = new JWTClaimsSet.Builder()
                .subject(holder)
                .audience(operator)
                .issueTime(Date.from(issued))
                .expirationTime(Date.from(expiry))
                .claim("streams", streams);
        var jwt = new SignedJWT(
                new JWSHeader(JWSAlgorithm.EdDSA),
                claims.claim("quota", hasQuota() ? quota : null).build());
        try {
            jwt.sign(new Ed25519Jws.Signer(key));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return jwt.serialize();
    }

    /** Throws a {@link Refusal} that says why not. The claims are read only once the signature has been checked. */
    public static Grant of(
            String token, List<VerifyingKey> keys, String operator, Instant now, RevocationList revoked) {
        try {
            if (token.length() > MAX_TOKEN_LENGTH) {
                throw Refusal.of(TokenFault.MALFORMED);
            }
            SignedJWT jwt = SignedJWT.parse(token);
            if (!isSignedByAny(jwt, keys)) {
                throw Refusal.of(TokenFault.FOREIGN);
            }
            JWTClaimsSet claims = jwt.getJWTClaimsSet();
            if (!claims.getAudience().equals(List.of(operator))) {
                throw Refusal.of(TokenFault.MISDIRECTED);
            }
            new ClaimRules(now).verify(claims, null);
            if (!NAME.matcher(claims.getSubject()).matches()) {
                throw Refusal.of(TokenFault.MALFORMED);
            }
            // The first release's tokens do not say when they were issued.
            if (revoked.ends(
                    claims.getSubject(),
                    claims.getIssueTime() == null
                            ? Instant.EPOCH
                            : claims.getIssueTime().toInstant())) {
                throw Refusal.of(TokenFault.REVOKED);
            }
            return new Grant(
                    claims.getSubject(),
                    Objects.requireNonNullElse(claims.getIntegerClaim("streams"), 1),
                    Objects.requireNonNullElse(claims.getLongClaim("quota"), Long.MAX_VALUE));
        } catch (Refusal e) {
            throw e;
        } catch (ExpiredJWTException e) {
            throw Refusal.of(TokenFault.EXPIRED);
        } catch (BadJWTException | ParseException | JOSEException | RuntimeException e) {
            throw Refusal.of(TokenFault.MALFORMED);
        }
    }

    private static boolean isSignedByAny(SignedJWT jwt, List<VerifyingKey> keys) throws JOSEException {
        for (VerifyingKey key : keys) {
            if (jwt.verify(new Ed25519Jws.Verifier(key))) {
                return true;
            }
        }
        return false;
    }

    private static final class ClaimRules extends DefaultJWTClaimsVerifier<SecurityContext> {
        private final Instant now;

        ClaimRules(Instant now) {
            super(null, Set.of("sub", "exp"));
            this.now = now;
            setMaxClockSkew((int) CLOCK_SKEW.toSeconds());
        }

        @Override
        @SuppressWarnings("JavaUtilDate") // The JWT library takes nothing else.
        protected Date currentTime() {
            return Date.from(now);
        }
    }
}
