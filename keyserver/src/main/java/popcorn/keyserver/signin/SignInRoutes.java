package popcorn.keyserver.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import popcorn.base.io.Json;
import popcorn.core.config.Session;
import popcorn.core.protocol.Pkce;
import popcorn.core.protocol.Routes;
import popcorn.core.protocol.TokenFault;
import popcorn.server.auth.Allowances;
import popcorn.server.auth.Envelopes;
import popcorn.server.auth.Grant;
import popcorn.server.auth.Invitation;
import popcorn.server.http.Exchange;
import popcorn.server.http.Refusal;
import popcorn.server.http.RouteTable;

/** Gives devices their sessions. It works on threads of its own, so that no rush to sign in, and no slow provider, holds up a key. */
public final class SignInRoutes implements AutoCloseable {
    private static final int MAX_WAITING = 512;

    /** Failures, for one address. A whole campus may have one, so what succeeds is not counted. */
    private static final Allowances.Rate GUESSES = new Allowances.Rate(30, Duration.ofMinutes(1));

    /** Likewise, and those that are still under way at the provider. */
    private static final Allowances.Rate CODES = new Allowances.Rate(240, Duration.ofMinutes(1));

    /** For all of one subscriber's devices, since each may be a request to the provider. */
    private static final Allowances.Rate SESSIONS = new Allowances.Rate(60, Duration.ofMinutes(1));

    private final TokenIssuer issuer;
    private final Optional<Detour> detour;
    private final Allowances allowances;
    private final MeterRegistry meters;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Semaphore room = new Semaphore(MAX_WAITING);

    /** {@code ownAddress} and {@code page} matter only with a provider. */
    public SignInRoutes(
            TokenIssuer issuer,
            Optional<ProviderSettings> settings,
            Supplier<URI> ownAddress,
            Supplier<Optional<URI>> page,
            MeterRegistry meters) {
        this.issuer = issuer;
        this.meters = meters;
        detour = settings.map(found -> new Detour(new Provider(found), issuer, ownAddress, page));
        allowances = new Allowances(issuer.clock()::nanoTime);
    }

    /** For a key server that has no token key. */
    public static void mountRefusals(RouteTable routes) {
        routes.add("GET", Routes.SIGN_IN_PROVIDER, exchange -> exchange.answer(200, ""));
        for (String path : List.of(Routes.SESSION_BY_INVITATION, Routes.SESSION_RENEWAL, Routes.SESSION_END)) {
            routes.add(
                    "POST",
                    path,
                    exchange ->
                            exchange.fail(new Refusal(501, Routes.SIGN_IN_REASON, "this server has no token keys")));
        }
    }

    public void mount(RouteTable routes) {
        routes.add(
                "GET",
                Routes.SIGN_IN_PROVIDER,
                exchange -> exchange.answer(
                        200,
                        detour.map(way -> way.provider().settings.issuer().getHost())
                                .orElse("")));
        addSession(routes, Routes.SESSION_BY_INVITATION, this::accept);
        addSession(routes, Routes.SESSION_RENEWAL, this::renew);
        routes.add(
                "POST",
                Routes.SESSION_END,
                exchange -> withSecret(exchange, this::end, done -> exchange.answer(200, "")));
        detour.ifPresent(way -> {
            addSession(routes, Routes.SESSION_BY_CODE, (address, secret) -> signIn(way, address, secret));

            routes.add("GET", Routes.SIGN_IN, exchange -> {
                String device = exchange.query("return").orElse("");
                String challenge = exchange.query("challenge").orElse("");
                redirect(exchange, () -> way.begin(device, challenge));
            });
            routes.add("GET", Routes.SIGN_IN_RETURN, exchange -> {
                String state = exchange.query("state").orElse("");
                Optional<String> named = exchange.query("iss");
                Optional<String> code = exchange.query("code").filter(given -> !given.isBlank());
                redirect(exchange, () -> way.goOn(state, named, code));
            });
        });
    }

    private void redirect(Exchange exchange, Supplier<URI> where) {
        aside(exchange, where, address -> {
            exchange.putHeader("Location", address.toASCIIString());
            exchange.putHeader("Cache-Control", "no-store");
            exchange.putHeader("Referrer-Policy", "no-referrer");
            exchange.answer(303, "");
        });
    }

    private void addSession(RouteTable routes, String path, BiFunction<String, String, Session> work) {
        Counter given = meters.counter("popcorn.sessions", "by", StringUtils.substringAfterLast(path, "/"));
        routes.add(
                "POST",
                path,
                exchange -> withSecret(exchange, work, session -> {
                    given.increment();
                    exchange.answer(Json.writeCompact(session).getBytes(UTF_8));
                }));
    }

    /** The work is given the address that asks, and the request's body. */
    private <T> void withSecret(Exchange exchange, BiFunction<String, String, T> work, Consumer<T> answer) {
        String address = exchange.remoteAddress();
        exchange.readBody(
                Session.MAX_BYTES, body -> aside(exchange, () -> work.apply(address, new String(body, UTF_8)), answer));
    }

    private <T> void aside(Exchange exchange, Supplier<T> work, Consumer<T> answer) {
        if (!room.tryAcquire()) {
            throw Refusal.tooMany(Routes.SIGN_IN_REASON, "too many are signing in", 5);
        }
        threads.execute(() -> {
            try {
                T result = work.get();
                exchange.loop().execute(() -> answer.accept(result));
            } catch (RuntimeException e) {
                exchange.loop().execute(() -> exchange.fail(e));
            } finally {
                room.release();
            }
        });
    }

    private void take(Object party, Allowances.Rate rate) {
        allowances.take(party, rate, 1, Routes.SIGN_IN_REASON, "too many attempts");
    }

    private Session accept(String address, String secret) {
        Invitation invitation = opened(address, secret);
        if (invitation.acceptBy() <= issuer.now()) {
            throw Refusal.of(TokenFault.UNINVITED);
        }
        return sessionOf(new Credential.Invited(Envelopes.FORMAT_VERSION, invitation));
    }

    /** An address that has guessed too often is not told whether the next is right. One at a time, so that only failures hold the allowance. */
    private synchronized Invitation opened(String address, String secret) {
        Envelopes envelopes = issuer.envelopes();
        take(address, GUESSES);
        Invitation invitation =
                envelopes.open(Invitation.KIND, secret).orElseThrow(() -> Refusal.of(TokenFault.UNINVITED));
        allowances.giveBack(address, GUESSES, 1);
        return invitation;
    }

    private Session sessionOf(Credential.Invited credential) {
        Invitation invitation = credential.invitation();
        take(List.of("invited", invitation.subscriber()), SESSIONS);
        return issuer.issue(
                invitation.grant(),
                credential,
                invitation.issued(),
                Objects.requireNonNullElse(invitation.until(), Long.MAX_VALUE));
    }

    /** The secret is the code that the browser brought, a space, and the verifier. */
    private Session signIn(Detour way, String address, String secret) {
        take(address, CODES);
        Provider.Account account =
                way.end(StringUtils.substringBefore(secret, " "), new Pkce(StringUtils.substringAfter(secret, " ")));
        allowances.giveBack(address, CODES, 1);
        return sessionOf(way.provider(), account, issuer.now());
    }

    private Session sessionOf(Provider provider, Provider.Account account, long since) {
        Grant grant = provider.settings.grantFor(account.claims()).orElseThrow(() -> Refusal.of(TokenFault.INELIGIBLE));
        if (issuer.revoked().bars(grant.holder())) {
            throw Refusal.of(TokenFault.REVOKED);
        }
        var credential = new Credential.SignedIn(
                Envelopes.FORMAT_VERSION,
                provider.settings.issuer().toString(),
                account.subject(),
                account.refreshToken(),
                since);
        return issuer.issue(grant, credential, since, Long.MAX_VALUE);
    }

    /** A sound one is always taken, so that nobody can lock out those who share an address. */
    private Credential credentialIn(String address, String secret) {
        return Credential.open(secret, issuer.envelopes()).orElseThrow(() -> {
            take(address, GUESSES);
            return Refusal.of(TokenFault.ENDED);
        });
    }

    /** A refresh token goes to no provider but the one that gave it. */
    private Provider providerOf(Credential.SignedIn credential) {
        take(List.of("signed in", credential.subject()), SESSIONS);
        return detour.map(Detour::provider)
                .filter(provider -> provider.settings.issuer().toString().equals(credential.issuer()))
                .orElseThrow(() -> Refusal.of(TokenFault.ENDED));
    }

    private Session renew(String address, String secret) {
        return switch (credentialIn(address, secret)) {
            case Credential.Invited invited -> sessionOf(invited);
            case Credential.SignedIn signedIn -> {
                Provider provider = providerOf(signedIn);
                yield sessionOf(
                        provider, provider.renew(signedIn.subject(), signedIn.refreshToken()), signedIn.since());
            }
        };
    }

    private Credential end(String address, String secret) {
        Credential credential = credentialIn(address, secret);
        if (credential instanceof Credential.SignedIn signedIn) {
            providerOf(signedIn).revoke(signedIn.refreshToken());
        }
        return credential;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
