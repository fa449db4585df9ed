package popcorn.client.internal.transport;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** What carries requests: HTTP, or in tests memory. */
public interface Transport {
    /** A set of connections that is shared with nothing else. */
    Connections open();

    /** Connections that are made as they are needed, and closed together. Safe for concurrent use. */
    interface Connections extends AutoCloseable {
        /**
         * One exchange. The body goes to {@code sink} as it comes.
         *
         * @throws IOException with a message that completes "cannot reach the server: "
         */
        Head send(Trust trust, URI server, Request request, Consumer<ByteBuffer> sink)
                throws IOException, InterruptedException;

        /** Closes those to one peer, none of which is in use. */
        default void close(Trust.Exactly peer) {}

        /** Returns once every connection is closed. */
        @Override
        void close();
    }

    /** The status of an answer, and a way to look up its headers. */
    record Head(int status, Function<String, Optional<String>> header) {}
}
