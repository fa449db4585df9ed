package popcorn.plan;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.net.URI;

/** Who serves the web page, and so must be trusted not to change it. */
public sealed interface PageHost {
    String KEY_SERVER = "keyserver";

    /** The distributor, from the key server. */
    record KeyServer() implements PageHost {}

    record Elsewhere(URI address) implements PageHost {}

    /** Throws {@link IllegalArgumentException} unless it is the word {@code keyserver} or a page's address. It goes into bundles, so it holds only plain characters. */
    @JsonCreator
    static PageHost of(String text) {
        if (text.equalsIgnoreCase(KEY_SERVER)) {
            return new KeyServer();
        }
        if (!text.matches("https://[A-Za-z0-9][A-Za-z0-9.-]*(:\\d{1,5})?(/[A-Za-z0-9._~/-]*)?")) {
            throw new IllegalArgumentException(
                    "'%s' is not where a page can be. Give an address like https://watch.example/, or keyserver."
                            .formatted(text));
        }
        // A page finds its scripts beside itself.
        return new Elsewhere(URI.create(text.endsWith("/") || text.endsWith(".html") ? text : text + "/"));
    }

    @JsonValue
    default String text() {
        return switch (this) {
            case KeyServer own -> KEY_SERVER;
            case Elsewhere elsewhere -> elsewhere.address.toString();
        };
    }

    default String sentence() {
        return switch (this) {
            case KeyServer own ->
                "The key server serves the web page, so viewers who use that must trust the distributor not to change it. Another party's address under 'web' would spare them that.";
            case Elsewhere elsewhere ->
                "The web page is at %s. Viewers who use it must trust whoever runs that host, who is best not the distributor."
                        .formatted(elsewhere.address);
        };
    }
}
