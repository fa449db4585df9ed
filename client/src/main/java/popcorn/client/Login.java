package popcorn.client;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import popcorn.base.BadInputException;
import popcorn.base.io.Json;
import popcorn.base.io.Staged;
import popcorn.client.internal.download.Environment;
import popcorn.client.internal.transport.Authorities;
import popcorn.client.internal.transport.Credentials;
import popcorn.client.internal.transport.Directory;
import popcorn.client.internal.transport.ServerPool;
import popcorn.client.internal.transport.SessionFile;
import popcorn.client.internal.transport.Sessions;
import popcorn.client.internal.web.SignInReturn;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.Link;
import popcorn.core.protocol.Pkce;
import popcorn.core.protocol.Routes;

/**
 * Turns a link into a configuration for {@link PopcornClient#connect(Path)}, and signs this device in. The client then renews its
 * tokens by the clock. The device's credential is kept beside the configuration, in a hidden file for its owner alone.
 */
public final class Login {
    private static final Duration TO_SIGN_IN = Duration.ofMinutes(15);

    private Login() {}

    /**
     * Accepts an invitation, or signs in at the service's provider. If that fails, nothing is changed.
     *
     * @param link as the distributor gave it
     * @param config where to write the configuration. One that is there must be for the same service, and promise no
     *     more.
     * @param browser is given an address to open in a browser on this computer, if a provider must be visited
     * @return the subscriber's name; nothing if the link has no invitation and the service no provider
     * @throws PopcornException if the link is damaged or refused, or the service cannot be reached
     * @throws IOException if a file cannot be read or written
     * @throws InterruptedException if this thread is interrupted
     */
    public static Optional<String> withLink(String link, Path config, Consumer<URI> browser)
            throws IOException, InterruptedException {
        return PopcornException.translating(() -> {
            Environment environment = Environment.real();
            Link parsed = Link.parse(link);
            ClientConfig service = Authorities.configOf(parsed, environment.transport());
            if (Files.exists(config) && !service.keepsPinsOf(ClientConfig.read(config))) {
                throw new BadInputException(
                        "%s is for another service than this link, or promises more. Name another file, or delete that one if you accept the change."
                                .formatted(config));
            }
            try (Staged staged = Staged.file(config);
                    ServerPool servers = serversOf(
                            new Directory(
                                    service,
                                    config,
                                    environment.clock(),
                                    environment.random().get()),
                            environment)) {
                var sessions = new Sessions(new SessionFile(config), servers);
                Optional<String> subscriber = switch (parsed.entry()) {
                    case Link.Entry.Invitation invitation ->
                        Optional.of(sessions.begin(Routes.SESSION_BY_INVITATION, invitation.secret()));
                    case Link.Entry.None none -> signIn(sessions, service, browser);
                    case Link.Entry.TokenFile file ->
                        throw new BadInputException(
                                "this link holds a token file, which only a page takes from it. Ask for an invitation.");
                };
                staged.commit(Json.write(service));
                return subscriber;
            }
        });
    }

    private static ServerPool serversOf(Directory directory, Environment environment) {
        return new ServerPool(
                directory,
                new Credentials(
                        new Credentials.Source.None(), environment.random().get()),
                environment.transport(),
                environment.clock());
    }

    private static Optional<String> signIn(Sessions sessions, ClientConfig service, Consumer<URI> browser)
            throws IOException, InterruptedException {
        Optional<URI> address = sessions.signInAddress(service.keyEndpoints());
        if (address.isEmpty()) {
            return Optional.empty();
        }
        Pkce proof = Pkce.fresh(new SecureRandom());
        try (var back = new SignInReturn()) {
            browser.accept(back.from(address.get(), proof));
            return Optional.of(
                    sessions.begin(Routes.SESSION_BY_CODE, back.awaitCode(TO_SIGN_IN) + " " + proof.verifier()));
        }
    }

    /**
     * Signs this device out: it deletes the credential and the tokens, and has a provider forget them. The
     * configuration stays.
     *
     * @param config the service's client.json
     * @return whether it was signed in
     * @throws PopcornException if the service could not be told. The device is signed out all the same.
     * @throws IOException if a file cannot be read or written
     * @throws InterruptedException if this thread is interrupted
     */
    public static boolean signOut(Path config) throws IOException, InterruptedException {
        var file = new SessionFile(config);
        return file.exists()
                && PopcornException.translating(() -> {
                    Environment environment = Environment.real();
                    try (ServerPool servers = serversOf(
                            new Directory(
                                    config,
                                    environment.clock(),
                                    environment.random().get()),
                            environment)) {
                        new Sessions(file, servers).end();
                    }
                    return true;
                });
    }
}
