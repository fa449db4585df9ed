package popcorn.server.vertx;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.impl.KeyStoreHelper;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Duration;
import popcorn.base.BadInputException;
import popcorn.base.io.InputFiles;

/** A certificate and its key, which are taken up again when their files change. Until a new pair is whole and sound, the last holds. */
final class WatchedCertificate {
    static final Duration PERIOD = Duration.ofSeconds(2);

    private static final System.Logger LOG = System.getLogger(WatchedCertificate.class.getName());
    private static final int MAX_BYTES = 1 << 20;

    private final Vertx vertx;
    private final ListenerConfig.Tls files;
    private volatile Loaded loaded;
    private String complaint = "";

    private record Loaded(PemKeyCertOptions pem, X509Certificate leaf) {}

    /** Throws a {@link BadInputException} unless the pair is sound now. */
    WatchedCertificate(Vertx vertx, ListenerConfig.Tls files) {
        this.vertx = vertx;
        this.files = files;
        loaded = checked(read());
    }

    PemKeyCertOptions current() {
        return loaded.pem;
    }

    /** For an alert to compare with the time. */
    @SuppressWarnings("JavaUtilDate") // Certificates give nothing else.
    void report(MeterRegistry meters, String port) {
        Gauge.builder(
                        "popcorn.certificate.begins.seconds",
                        () -> loaded.leaf.getNotBefore().getTime() / 1000)
                .tag("port", port)
                .register(meters);
        Gauge.builder(
                        "popcorn.certificate.expires.seconds",
                        () -> loaded.leaf.getNotAfter().getTime() / 1000)
                .tag("port", port)
                .register(meters);
    }

    /** Reads the files, and says whether they hold a new pair. */
    synchronized boolean changed() {
        try {
            PemKeyCertOptions pem = read();
            if (pem.getCertValue().equals(current().getCertValue())) {
                return false;
            }
            loaded = checked(pem);
            complaint = "";
            LOG.log(System.Logger.Level.INFO, "%s is in use".formatted(files.certificate()));
            return true;
        } catch (BadInputException e) {
            if (!complaint.equals(e.getMessage())) {
                complaint = String.valueOf(e.getMessage());
                LOG.log(System.Logger.Level.ERROR, complaint);
            }
            return false;
        }
    }

    private PemKeyCertOptions read() {
        return new PemKeyCertOptions()
                .setCertValue(Buffer.buffer(InputFiles.read(files.certificate(), MAX_BYTES)))
                .setKeyValue(Buffer.buffer(InputFiles.read(files.key(), MAX_BYTES)));
    }

    /** A server would take a key that is another certificate's, and then fail every handshake. */
    private Loaded checked(PemKeyCertOptions pem) {
        try {
            KeyStore store = pem.copy().loadKeyStore(vertx);
            String alias = store.aliases().nextElement();
            var leaf = (X509Certificate) store.getCertificate(alias);
            var key = (PrivateKey) store.getKey(alias, KeyStoreHelper.DUMMY_PASSWORD.toCharArray());
            Signature signature = Signature.getInstance(
                    "SHA256with" + (key.getAlgorithm().equals("EC") ? "ECDSA" : key.getAlgorithm()));
            signature.initSign(key);
            byte[] signed = signature.sign();
            signature.initVerify(leaf.getPublicKey());
            if (!signature.verify(signed)) {
                throw new GeneralSecurityException("the key is another certificate's");
            }
            return new Loaded(pem, leaf);
        } catch (Exception e) {
            throw new BadInputException(
                    "%s and %s are not a certificate and its key, in PEM: %s."
                            .formatted(files.certificate(), files.key(), e.getMessage()),
                    e);
        }
    }
}
