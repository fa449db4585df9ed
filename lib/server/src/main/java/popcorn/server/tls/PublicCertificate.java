package popcorn.server.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.util.IPAddress;
import org.shredzone.acme4j.AccountBuilder;
import org.shredzone.acme4j.Authorization;
import org.shredzone.acme4j.Identifier;
import org.shredzone.acme4j.Login;
import org.shredzone.acme4j.Order;
import org.shredzone.acme4j.OrderBuilder;
import org.shredzone.acme4j.RenewalInfo;
import org.shredzone.acme4j.Session;
import org.shredzone.acme4j.Status;
import org.shredzone.acme4j.challenge.Http01Challenge;
import org.shredzone.acme4j.exception.AcmeException;
import org.shredzone.acme4j.exception.AcmeLazyLoadingException;
import org.shredzone.acme4j.exception.AcmeNotSupportedException;
import org.shredzone.acme4j.exception.AcmeProtocolException;
import popcorn.base.io.Staged;

/**
 * One machine's publicly trusted certificate, from an authority that speaks ACME (RFC 8555). Each machine has an account and a key of its
 * own, and proves its name or address on port 80, which is open only meanwhile.
 *
 * @param folder for the account's key, and for {@link #FILE_NAME}
 * @param directory the authority's address
 * @param name a host name, or an IP address
 */
public record PublicCertificate(
        Path folder, URI directory, String name, Optional<String> email, InetSocketAddress challenges) {
    /** The key and the chain, in one file so that they are replaced at once. */
    public static final String FILE_NAME = "web.pem";

    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Let's Encrypt certifies an address only under this profile. */
    private static final String PROFILE_FOR_ADDRESSES = "shortlived";

    private Path file() {
        return folder.resolve(FILE_NAME);
    }

    /** Whether there is none for this name, or half of its life is gone, or the authority asks for it to be replaced (RFC 9773). */
    @SuppressWarnings("JavaUtilDate") // Certificates give nothing else.
    public boolean isDue(Instant now) throws IOException {
        Optional<X509CertificateHolder> held =
                Files.exists(file()) ? Pem.firstIn(file(), X509CertificateHolder.class) : Optional.empty();
        if (held.isEmpty()
                || !namesOf(held.get())
                        .contains(new GeneralName(isAddress() ? GeneralName.iPAddress : GeneralName.dNSName, name))) {
            return true;
        }
        Instant begins = held.get().getNotBefore().toInstant();
        return now.isAfter(begins.plus(
                        Duration.between(begins, held.get().getNotAfter().toInstant())
                                .dividedBy(2)))
                || isRecalled(held.get(), now);
    }

    private boolean isAddress() {
        return IPAddress.isValid(name);
    }

    private static List<GeneralName> namesOf(X509CertificateHolder certificate) {
        GeneralNames names = GeneralNames.fromExtensions(certificate.getExtensions(), Extension.subjectAlternativeName);
        return names == null ? List.of() : List.of(names.getNames());
    }

    private boolean isRecalled(X509CertificateHolder certificate, Instant now) throws IOException {
        try {
            RenewalInfo advice = login().bindRenewalInfo(new JcaX509CertificateConverter().getCertificate(certificate));
            advice.fetch();
            return !advice.renewalIsNotRequired(now);
        } catch (AcmeException | AcmeNotSupportedException | CertificateException noAdvice) {
            return false;
        }
    }

    private Login login() throws IOException, AcmeException {
        Path file = folder.resolve("account.key");
        if (!Files.exists(file)) {
            KeyPair keys = Pem.freshKeys();
            Staged.writeSecret(file, Pem.of(List.of(keys.getPrivate(), keys.getPublic())));
        }
        var converter = new JcaPEMKeyConverter();
        Supplier<IOException> damaged =
                () -> new IOException("%s is damaged. Delete it, and a new account is made.".formatted(file));
        var account = new AccountBuilder()
                .agreeToTermsOfService()
                .useKeyPair(new KeyPair(
                        converter.getPublicKey(
                                Pem.firstIn(file, SubjectPublicKeyInfo.class).orElseThrow(damaged)),
                        converter.getPrivateKey(
                                Pem.firstIn(file, PrivateKeyInfo.class).orElseThrow(damaged))));
        email.ifPresent(account::addEmail);
        return account.createLogin(new Session(directory));
    }

    /** Gets a new one, under a new key, and returns when it expires. If that fails, the last one stays. */
    @SuppressWarnings("JavaUtilDate") // Certificates give nothing else.
    public Instant renew() throws IOException, InterruptedException {
        try {
            Login login = login();
            OrderBuilder wanted = login.newOrder().identifier(isAddress() ? Identifier.ip(name) : Identifier.dns(name));
            if (isAddress() && login.getSession().getMetadata().isProfileAllowed(PROFILE_FOR_ADDRESSES)) {
                wanted = wanted.profile(PROFILE_FOR_ADDRESSES);
            }
            Order order = wanted.create();
            for (Authorization authorization : order.getAuthorizations()) {
                if (authorization.getStatus() != Status.VALID) {
                    prove(authorization);
                }
            }
            KeyPair keys = Pem.freshKeys();
            order.waitUntilReady(PATIENCE);
            order.execute(keys);
            if (order.waitForCompletion(PATIENCE) != Status.VALID) {
                throw new AcmeException(order.getError().map(Object::toString).orElse("it refused the order"));
            }
            List<X509Certificate> chain = order.getCertificate().getCertificateChain();
            try (Staged staged = Staged.file(file())) {
                // The servers read it as members of its group.
                Files.setPosixFilePermissions(staged.path(), PosixFilePermissions.fromString("rw-r-----"));
                staged.commit(Pem.of(List.of(keys.getPrivate())) + Pem.of(chain));
            }
            return chain.getFirst().getNotAfter().toInstant();
        } catch (AcmeException | AcmeProtocolException | AcmeLazyLoadingException e) {
            throw new IOException(
                    "%s gave no certificate for %s: %s"
                            .formatted(
                                    directory.getHost(),
                                    name,
                                    ExceptionUtils.getRootCauseMessage(e).replaceFirst("^\\w+: ", "")),
                    e);
        }
    }

    private void prove(Authorization authorization) throws IOException, AcmeException, InterruptedException {
        Http01Challenge challenge = authorization
                .findChallenge(Http01Challenge.class)
                .orElseThrow(() -> new AcmeException("it offers no challenge over HTTP"));
        byte[] proof = challenge.getAuthorization().getBytes(UTF_8);
        HttpServer server;
        try {
            server = HttpServer.create(challenges, 0);
        } catch (SocketException e) {
            throw new IOException(
                    "cannot listen on port %d, where the authority looks for its proof: %s."
                            .formatted(challenges.getPort(), e.getMessage()),
                    e);
        }
        // A stranger who sends half a request must not hold the authority up.
        server.setExecutor(Thread::startVirtualThread);
        server.createContext("/.well-known/acme-challenge/" + challenge.getToken(), exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, proof.length);
                exchange.getResponseBody().write(proof);
            }
        });
        server.start();
        try {
            challenge.trigger();
            if (challenge.waitForCompletion(PATIENCE) != Status.VALID) {
                throw new AcmeException("%s. Port 80 must be open to anyone, and the name must lead to this machine."
                        .formatted(challenge.getError().map(Object::toString).orElse("its challenge failed")));
            }
        } finally {
            server.stop(0);
        }
    }
}
