package popcorn.client;

import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import popcorn.client.internal.download.Downloader;
import popcorn.client.internal.download.Environment;

/** Lets tests in other packages connect a client to an environment of their own. */
public final class Clients {
    private Clients() {}

    public static PopcornClient connect(Path config, Supplier<String> tokenFile, Environment environment)
            throws IOException, InterruptedException {
        return PopcornClient.connect(config, tokenFile, environment);
    }

    public static Downloader downloaderOf(PopcornClient client) {
        return client.downloader;
    }
}
