package popcorn.cli.pack;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import popcorn.cli.terminal.Arguments;
import popcorn.server.auth.Grant;

/** What a subscriber may ask for. */
final class LimitOptions {
    @Option(
            names = "--streams",
            defaultValue = "" + Grant.USUAL_STREAMS,
            paramLabel = "N",
            description = "Titles at once (default: ${DEFAULT-VALUE}).")
    private int streams;

    @Option(
            names = "--quota",
            paramLabel = "N",
            description = "Objects that a subscriber may ever have opened (default: no limit).")
    private @Nullable Integer quota;

    Grant grantTo(String subscriber) {
        return new Grant(
                subscriber,
                Arguments.within("--streams", streams, 1, Grant.MOST_STREAMS),
                quota == null ? Long.MAX_VALUE : Arguments.within("--quota", quota, 0, Integer.MAX_VALUE));
    }
}
