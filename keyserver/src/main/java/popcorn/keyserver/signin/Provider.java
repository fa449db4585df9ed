package popcorn.keyserver.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.OAuth2Error;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.TokenRevocationRequest;
import com.nimbusds.oauth2.sdk.auth.ClientAuthentication;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.http.HTTPRequestConfigurator;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.OIDCScopeValue;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.UserInfoRequest;
import com.nimbusds.openid.connect.sdk.UserInfoResponse;
import com.nimbusds.openid.connect.sdk.UserInfoSuccessResponse;
import com.nimbusds.openid.connect.sdk.claims.IDTokenClaimsSet;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.token.OIDCTokens;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import popcorn.base.io.InputFiles;
import popcorn.core.address.AddressScope;
import popcorn.core.config.PinnedCa;
import popcorn.core.protocol.Pkce;
import popcorn.core.protocol.Routes;
import popcorn.core.protocol.TokenFault;
import popcorn.server.http.Refusal;

/** An OpenID Connect provider, as its client sees it. Every method may wait for it, and throws a {@link Refusal}. Safe for concurrent use. */
final class Provider {
    private static final System.Logger LOG = System.getLogger(Provider.class.getName());
    private static final int WAIT_MILLIS = 10_000;
    private static final int MAX_KEY_SET_BYTES = 1 << 20;
    private static final Duration DISCOVERY_LIFE = Duration.ofHours(1);

    final ProviderSettings settings;
    private final ClientID client;
    private final SSLSocketFactory tls;
    private final LoadingCache<URI, Discovered> discovered;

    private record Discovered(OIDCProviderMetadata metadata, IDTokenValidator validator) {}

    /** Who it says that someone is, and what to ask it again with. */
    record Account(String subject, Map<String, Object> claims, String refreshToken) {}

    private interface Step<T> {
        T take() throws IOException, GeneralException, JOSEException, BadJOSEException;
    }

    Provider(ProviderSettings settings) {
        this.settings = settings;
        client = new ClientID(settings.clientId());
        String ca = settings.ca();
        tls = ca == null
                ? HttpsURLConnection.getDefaultSSLSocketFactory()
                : PinnedCa.context(new String(InputFiles.read(Path.of(ca), 1 << 20), UTF_8))
                        .getSocketFactory();
        discovered =
                Caffeine.newBuilder().refreshAfterWrite(DISCOVERY_LIFE).build(issuer -> asking(() -> discover(issuer)));
    }

    /** The library refuses a document that names another issuer. */
    private Discovered discover(URI issuer) throws IOException, GeneralException {
        OIDCProviderMetadata metadata =
                OIDCProviderMetadata.resolve(new Issuer(issuer), (HTTPRequestConfigurator) this::bounded);
        if (!Stream.of(metadata.getAuthorizationEndpointURI(), metadata.getTokenEndpointURI(), metadata.getJWKSetURI())
                .allMatch(address -> address != null && AddressScope.isSecure(address))) {
            throw new IOException("it lacks an endpoint, or has one without https");
        }
        JWKSource<SecurityContext> keys = JWKSourceBuilder.<SecurityContext>create(
                        metadata.getJWKSetURI().toURL(),
                        new DefaultResourceRetriever(WAIT_MILLIS, WAIT_MILLIS, MAX_KEY_SET_BYTES, true, tls))
                .refreshAheadCache(false)
                .build();
        var selector = new JWSVerificationKeySelector<>(
                Stream.concat(JWSAlgorithm.Family.RSA.stream(), JWSAlgorithm.Family.EC.stream())
                        .collect(Collectors.toSet()),
                keys);
        return new Discovered(metadata, new IDTokenValidator(metadata.getIssuer(), client, selector, null));
    }

    private HTTPRequest bounded(HTTPRequest request) {
        request.setConnectTimeout(WAIT_MILLIS);
        request.setReadTimeout(WAIT_MILLIS);
        request.setFollowRedirects(false);
        request.setSSLSocketFactory(tls);
        return request;
    }

    private Discovered discovered() {
        return discovered.get(settings.issuer());
    }

    private <T> T asking(Step<T> step) {
        try {
            return step.take();
        } catch (BadJOSEException e) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "an ID token from %s was refused: %s".formatted(settings.issuer(), e.getMessage()));
            throw Refusal.of(TokenFault.UNCONFIRMED);
        } catch (IOException | GeneralException | JOSEException e) {
            LOG.log(
                    System.Logger.Level.ERROR,
                    "cannot use the provider %s: %s".formatted(settings.issuer(), e.getMessage()));
            throw new Refusal(502, Routes.SIGN_IN_REASON, "the provider cannot be used just now");
        }
    }

    /**
     * Where a browser signs in. It must give its password each time, or whoever came next to a shared computer would be let in as the
     * last. The standard grants a refresh token only with consent.
     */
    URI signInAddress(URI returnTo, String state, String challenge) {
        OIDCProviderMetadata metadata = discovered().metadata;
        var scope = new Scope(OIDCScopeValue.OPENID);
        settings.scopes().forEach(scope::add);
        if (metadata.getScopes() == null || metadata.getScopes().contains(OIDCScopeValue.OFFLINE_ACCESS)) {
            scope.add(OIDCScopeValue.OFFLINE_ACCESS);
        }
        var parameters = new TreeMap<>(Map.of("prompt", "consent", "max_age", "0"));
        parameters.putAll(settings.parameters());
        var request = new AuthenticationRequest.Builder(ResponseType.CODE, scope, client, returnTo)
                .endpointURI(metadata.getAuthorizationEndpointURI())
                .state(new State(state))
                .nonce(nonceOf(challenge))
                .customParameter("code_challenge", challenge)
                .customParameter("code_challenge_method", "S256");
        parameters.forEach(request::customParameter);
        return request.build().toURI();
    }

    /** A challenge is random, and belongs to one sign-in. */
    private static Nonce nonceOf(String challenge) {
        return new Nonce(challenge);
    }

    /** Whether a browser that names this issuer, or none, can have come from here (RFC 9207). */
    boolean mayHaveSent(Optional<String> issuer) {
        OIDCProviderMetadata metadata = discovered().metadata;
        return issuer.map(metadata.getIssuer().getValue()::equals)
                .orElse(!metadata.supportsAuthorizationResponseIssuerParam());
    }

    Account redeem(String code, URI returnedTo, Pkce proof) {
        return asking(() -> {
            OIDCTokens tokens = tokensFor(
                    new AuthorizationCodeGrant(
                            new AuthorizationCode(code), returnedTo, new CodeVerifier(proof.verifier())),
                    TokenFault.UNCONFIRMED);
            if (tokens.getIDToken() == null || tokens.getRefreshToken() == null) {
                throw new IOException("it gave no ID token or no refresh token. Let this client have offline access");
            }
            IDTokenClaimsSet said = discovered().validator.validate(tokens.getIDToken(), nonceOf(proof.challenge()));
            return accountOf(
                    said.getSubject().getValue(),
                    said.toJSONObject(),
                    tokens,
                    tokens.getRefreshToken().getValue());
        });
    }

    /** Asks whether the account is still there, and what it now claims. */
    Account renew(String subject, String refreshToken) {
        return asking(() -> {
            OIDCTokens tokens = tokensFor(new RefreshTokenGrant(new RefreshToken(refreshToken)), TokenFault.ENDED);
            return accountOf(
                    subject,
                    tokens.getIDToken() == null
                            ? Map.of()
                            : discovered()
                                    .validator
                                    .validate(tokens.getIDToken(), null)
                                    .toJSONObject(),
                    tokens,
                    tokens.getRefreshToken() == null
                            ? refreshToken
                            : tokens.getRefreshToken().getValue());
        });
    }

    private OIDCTokens tokensFor(AuthorizationGrant grant, TokenFault ifInvalid) throws IOException, GeneralException {
        URI endpoint = discovered().metadata.getTokenEndpointURI();
        TokenRequest request = authentication()
                .map(secret -> new TokenRequest.Builder(endpoint, secret, grant))
                .orElseGet(() -> new TokenRequest.Builder(endpoint, client, grant))
                .build();
        TokenResponse response =
                OIDCTokenResponseParser.parse(bounded(request.toHTTPRequest()).send());
        if (response instanceof OIDCTokenResponse granted) {
            return granted.getOIDCTokens();
        }
        ErrorObject error = response.toErrorResponse().getErrorObject();
        if (OAuth2Error.INVALID_GRANT.equals(error)) {
            throw Refusal.of(ifInvalid);
        }
        throw new IOException(
                "it answered with status %d and the error %s".formatted(error.getHTTPStatusCode(), error.getCode()));
    }

    private Optional<ClientAuthentication> authentication() {
        List<ClientAuthenticationMethod> methods = discovered().metadata.getTokenEndpointAuthMethods();
        return Optional.ofNullable(settings.clientSecret())
                .map(Secret::new)
                .map(secret -> methods == null || methods.contains(ClientAuthenticationMethod.CLIENT_SECRET_BASIC)
                        ? new ClientSecretBasic(client, secret)
                        : new ClientSecretPost(client, secret));
    }

    /** Some providers put claims in the ID token, and others give them only when they are asked. */
    private Account accountOf(String subject, Map<String, Object> inToken, OIDCTokens tokens, String refreshToken)
            throws IOException, GeneralException, BadJOSEException {
        var claims = new HashMap<>(inToken);
        URI endpoint = discovered().metadata.getUserInfoEndpointURI();
        if (endpoint != null && !settings.isAnsweredBy(inToken)) {
            UserInfoResponse response = UserInfoResponse.parse(
                    bounded(new UserInfoRequest(endpoint, tokens.getAccessToken()).toHTTPRequest())
                            .send());
            if (!(response instanceof UserInfoSuccessResponse success) || success.getUserInfo() == null) {
                throw new IOException("it gave no claims as JSON");
            }
            claims.putAll(success.getUserInfo().toJSONObject());
        }
        if (!subject.equals(claims.get("sub")) || !subject.equals(inToken.getOrDefault("sub", subject))) {
            throw new BadJOSEException("it is about another account");
        }
        return new Account(subject, claims, refreshToken);
    }

    /** Has it forget a refresh token, if it can be told to. */
    void revoke(String refreshToken) {
        URI endpoint = discovered().metadata.getRevocationEndpointURI();
        if (endpoint != null) {
            var token = new RefreshToken(refreshToken);
            TokenRevocationRequest request = authentication()
                    .map(secret -> new TokenRevocationRequest(endpoint, secret, token))
                    .orElseGet(() -> new TokenRevocationRequest(endpoint, client, token));
            HTTPResponse unused = asking(() -> bounded(request.toHTTPRequest()).send());
        }
    }
}
