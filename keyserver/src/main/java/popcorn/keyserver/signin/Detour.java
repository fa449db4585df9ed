package popcorn.keyserver.signin;

import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import popcorn.core.protocol.Pkce;
import popcorn.core.protocol.Routes;
import popcorn.core.protocol.TokenFault;
import popcorn.server.auth.Envelopes;
import popcorn.server.http.Refusal;

/**
 * A browser's way to the provider and back, by the authorization code flow. The device makes the PKCE verifier and keeps it, and all
 * else travels in envelopes, so the key server remembers nothing.
 *
 * @param ownAddress where browsers reach this key server
 * @param page the one page that a browser may be sent back to
 */
record Detour(Provider provider, TokenIssuer issuer, Supplier<URI> ownAddress, Supplier<Optional<URI>> page) {
    private static final Envelopes.Kind<Begun> BEGUN = new Envelopes.Kind<>("sign-in begun", Begun.class);
    private static final Envelopes.Kind<Returned> RETURNED = new Envelopes.Kind<>("sign-in returned", Returned.class);

    private static final Duration TO_SIGN_IN = Duration.ofMinutes(15);
    private static final Duration TO_REDEEM = Duration.ofMinutes(2);

    /** Where the program waits, on any port, as in RFC 8252. */
    private static final Pattern PROGRAM = Pattern.compile("http://127\\.0\\.0\\.1:\\d{1,5}/signed-in");

    record Begun(int formatVersion, String device, String challenge, URI keyServer, long expires) {}

    record Returned(int formatVersion, String code, String challenge, URI keyServer, long expires) {}

    /** Returns where to send the browser. {@code device} is where it is to end. */
    URI begin(String device, String challenge) {
        if (!Pkce.FORM.matcher(challenge).matches()
                || !(PROGRAM.matcher(device).matches()
                        || page.get().filter(address -> isAt(address, device)).isPresent())) {
            throw new Refusal(
                    400,
                    "malformed",
                    "This service signs nobody in from that page. Open the link that you were given.");
        }
        URI back = ownAddress.get().resolve(Routes.SIGN_IN_RETURN);
        var begun = new Begun(Envelopes.FORMAT_VERSION, device, challenge, back, issuer.now() + TO_SIGN_IN.toSeconds());
        return provider.signInAddress(back, issuer.envelopes().seal(BEGUN, begun), challenge);
    }

    /** A browser leaves out a port that is the usual one, and adds a slash to a bare host. */
    private static boolean isAt(URI page, String device) {
        UnaryOperator<String> plain =
                address -> StringUtils.stripEnd(address.replaceFirst("^(https://[^/]+):443(/|$)", "$1$2"), "/");
        return plain.apply(page.toString()).equalsIgnoreCase(plain.apply(device));
    }

    /** Likewise. A page gets its code after the #, which its host does not see. With no code, the person has declined or was turned away. */
    URI goOn(String state, Optional<String> issuerNamed, Optional<String> code) {
        Begun begun = issuer.envelopes()
                .open(BEGUN, state)
                .filter(found -> found.expires > issuer.now())
                .orElseThrow(() ->
                        new Refusal(400, "malformed", "This sign-in has expired. Open your link, and sign in again."));
        String outcome = code.filter(any -> provider.mayHaveSent(issuerNamed))
                .map(given -> new Returned(
                        Envelopes.FORMAT_VERSION,
                        given,
                        begun.challenge,
                        begun.keyServer,
                        issuer.now() + TO_REDEEM.toSeconds()))
                .map(returned -> issuer.envelopes().seal(RETURNED, returned))
                .orElse("");
        return URI.create(begun.device + (PROGRAM.matcher(begun.device).matches() ? "?" : "#") + "code=" + outcome);
    }

    /** The provider takes a code once. */
    Provider.Account end(String code, Pkce proof) {
        Returned returned = issuer.envelopes()
                .open(RETURNED, code)
                .filter(found -> found.expires > issuer.now() && found.challenge.equals(proof.challenge()))
                .orElseThrow(() -> Refusal.of(TokenFault.UNCONFIRMED));
        return provider.redeem(returned.code, returned.keyServer, proof);
    }
}
