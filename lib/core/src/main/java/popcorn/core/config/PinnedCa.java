package popcorn.core.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import popcorn.core.crypto.Sha256;

/** TLS that trusts one operator's authority and no other, so that no public authority can stand in for a domain. */
public final class PinnedCa {
    private PinnedCa() {}

    /** Throws {@link IllegalArgumentException} unless the text holds certificates in PEM. */
    public static TrustManager[] trust(String pem) {
        try {
            KeyStore anchors = KeyStore.getInstance(KeyStore.getDefaultType());
            anchors.load(null, null);
            for (Certificate certificate : CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))) {
                anchors.setCertificateEntry(Integer.toString(anchors.size()), certificate);
            }
            if (anchors.size() == 0) {
                throw new CertificateException("there is none");
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(anchors);
            return trust.getTrustManagers();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalArgumentException("an authority's certificate is not in PEM", e);
        }
    }

    /** What a link knows an authority by: the SHA-256 of its PEM without white space, in base64url. */
    public static String digest(String pem) {
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(Sha256.digest().digest(pem.replaceAll("\\s", "").getBytes(UTF_8)));
    }

    public static SSLContext context(String pem) {
        return context(trust(pem));
    }

    static SSLContext context(TrustManager... trust) {
        try {
            SSLContext context = SSLContext.getInstance("TLSv1.3");
            context.init(null, trust, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
