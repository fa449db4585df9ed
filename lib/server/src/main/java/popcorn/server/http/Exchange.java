package popcorn.server.http;

import io.vertx.core.Future;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One request and its answer. It is used only on its {@link #loop}. */
public interface Exchange {
    int PIECE_BYTES = 64 << 10;

    /** A {@code :name} in the route's pattern. */
    String parameter(String name);

    /** A parameter after the question mark. */
    Optional<String> query(String name);

    @Nullable
    String header(String name);

    String remoteAddress();

    /** Reads a body of at most so many bytes, and hands it over. Whatever the handler throws goes to {@link #fail}. */
    void readBody(int maxBytes, Consumer<byte[]> handler);

    /** Adds a header to the answer, which must not have begun. */
    void putHeader(String name, String value);

    /** The whole answer, in plain text. */
    void answer(int status, String text);

    /** The whole answer, with status 200. It goes a piece at a time, so that a reader who stalls holds no copy of the whole. */
    default void answer(byte[] bytes) {
        begin(bytes.length);
        writeFrom(0, bytes);
    }

    private void writeFrom(int offset, byte[] bytes) {
        int end = Math.min(bytes.length, offset + PIECE_BYTES);
        write(ByteBuffer.wrap(bytes, offset, end - offset), end == bytes.length).onSuccess(sent -> {
            if (end < bytes.length) {
                loop().execute(() -> writeFrom(end, bytes));
            }
        });
    }

    /** Begins an answer of so many bytes, with status 200. Unless it has been given a type, it is plain bytes. */
    void begin(long length);

    /** Completes once the connection has taken the piece. It is not copied, and must not change until then. */
    Future<Void> write(ByteBuffer piece, boolean last);

    /** Answers as {@link Refusal#of} says or, if an answer has begun, closes the connection. */
    void fail(Throwable cause);

    /** Runs the action when the answer has ended or the connection is lost. */
    void onEnd(Runnable action);

    EventLoop loop();
}
