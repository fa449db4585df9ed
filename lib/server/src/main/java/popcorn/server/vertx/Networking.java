package popcorn.server.vertx;

import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.net.OpenSSLEngineOptions;
import io.vertx.core.net.SSLEngineOptions;

/** How Vert.x is set up, for servers and their clients alike. docs/reference/performance.md has what each choice is worth. */
public final class Networking {
    static {
        // The system's resolver. Netty's own falls back on a public DNS service.
        System.getProperties().putIfAbsent("vertx.disableDnsResolver", "true");
    }

    private Networking() {}

    public static VertxOptions options(int loops) {
        return new VertxOptions()
                .setEventLoopPoolSize(loops)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false));
    }

    /** BoringSSL on the platforms that it is shipped for, and elsewhere the JDK's. */
    public static SSLEngineOptions tlsEngine() {
        return OpenSSLEngineOptions.isAvailable() ? new OpenSSLEngineOptions() : new JdkSSLEngineOptions();
    }
}
