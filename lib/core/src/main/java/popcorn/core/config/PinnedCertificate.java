package popcorn.core.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.security.PublicKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import popcorn.core.crypto.Sha256;

/** TLS that trusts one certificate, at whatever address. A peer signs its own, and does not know where it is seen from. */
public final class PinnedCertificate extends ServerTrust {
    private static final int MAX_PEM_LENGTH = 4096;

    private final Certificate pinned;

    private PinnedCertificate(Certificate pinned) {
        this.pinned = pinned;
    }

    private static Optional<Certificate> parse(String pem) {
        try {
            return pem.length() > MAX_PEM_LENGTH
                    ? Optional.empty()
                    : Optional.of(CertificateFactory.getInstance("X.509")
                            .generateCertificate(new ByteArrayInputStream(pem.getBytes(UTF_8))));
        } catch (CertificateException e) {
            return Optional.empty();
        }
    }

    /** What a peer is known and approved by: the SHA-256 of its public key. Nothing if the text is not a certificate. */
    public static Optional<String> fingerprint(String pem) {
        return publicKey(pem).map(key -> Sha256.hex(key.getEncoded()));
    }

    public static Optional<PublicKey> publicKey(String pem) {
        return parse(pem).map(Certificate::getPublicKey);
    }

    /** Of a certificate that has a {@link #fingerprint}. */
    public static SSLContext context(String pem) {
        return PinnedCa.context(new PinnedCertificate(parse(pem).orElseThrow()));
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
        if (chain.length == 0 || !chain[0].equals(pinned)) {
            throw new CertificateException("it is not the certificate that was listed");
        }
    }
}
