package popcorn.server.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import popcorn.base.BadInputException;
import popcorn.base.io.OutputFiles;
import popcorn.server.vertx.ListenerConfig;

/** A certificate with the kind of key that a deployed server has. It names 127.0.0.1 and lasts a day, which a peer's viewers ignore. */
public final class SelfSignedCertificate {
    private SelfSignedCertificate() {}

    public static ListenerConfig.Tls filesIn(Path folder) {
        return new ListenerConfig.Tls(folder.resolve("tls.pem"), folder.resolve("tls.key"));
    }

    /** The certificate is written last. */
    @SuppressWarnings("JavaUtilDate") // The certificate library takes nothing else.
    public static ListenerConfig.Tls write(Path folder) throws IOException {
        ListenerConfig.Tls files = filesIn(folder);
        try {
            KeyPair keys = Pem.freshKeys();
            var name = new X500Name("CN=Popcorn");
            Instant now = Instant.now();
            X509CertificateHolder certificate = new JcaX509v3CertificateBuilder(
                            name,
                            BigInteger.ONE,
                            Date.from(now),
                            Date.from(now.plus(Duration.ofDays(1))),
                            name,
                            keys.getPublic())
                    .addExtension(
                            Extension.subjectAlternativeName,
                            false,
                            new GeneralNames(new GeneralName(GeneralName.iPAddress, ListenerConfig.LOOPBACK.host())))
                    .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()));
            OutputFiles.writeSecret(
                    files.key(), Pem.of(List.of(keys.getPrivate())).getBytes(UTF_8));
            OutputFiles.writeNew(
                    files.certificate(), Pem.of(List.of(certificate)).getBytes(UTF_8));
        } catch (OperatorCreationException e) {
            throw new IllegalStateException(e);
        }
        return files;
    }

    /** The key that {@link #write} made. */
    public static PrivateKey readKey(ListenerConfig.Tls files) throws IOException {
        return new JcaPEMKeyConverter()
                .getPrivateKey(Pem.firstIn(files.key(), PrivateKeyInfo.class)
                        .orElseThrow(() -> new BadInputException(
                                "%s is not a private key. Delete it and the certificate, and new ones are made."
                                        .formatted(files.key()))));
    }
}
