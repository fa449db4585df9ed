package popcorn.core.config;

import java.security.cert.X509Certificate;
import javax.net.ssl.SSLContext;

/** TLS that proves nothing. It is only for asking a server for its authority, which sends no secret and is then checked by its {@linkplain PinnedCa#digest digest}. */
public final class AnyCertificate extends ServerTrust {
    private AnyCertificate() {}

    public static SSLContext context() {
        return PinnedCa.context(new AnyCertificate());
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) {}
}
