package popcorn.client.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import popcorn.client.internal.transport.Request;
import popcorn.client.internal.transport.Transport;
import popcorn.core.protocol.Routes;
import popcorn.server.http.EventLoop;
import popcorn.server.http.Exchange;
import popcorn.server.http.Refusal;

/** One request in flight. A server sees it as an exchange, and its sender waits for {@link #head} or {@link #failure}. */
final class Call implements Exchange {
    final String machine;
    final Request request;
    final long sentNanos;
    final Map<String, String> parameters = new HashMap<>();

    Transport.Head head;
    IOException failure;
    long answerBytes;
    boolean ended;

    /** Changes each piece of a 200 on its way. */
    UnaryOperator<byte[]> tamper = piece -> piece;

    /** Whether the connection breaks as the answer begins, when the server has already acted. */
    boolean answerLost;

    /** How long a piece of so many bytes waits for the viewer's link, and takes to cross it. */
    IntFunction<Duration> link = bytes -> Duration.ZERO;

    private final VirtualClock clock;
    private final Duration latency;
    private final Consumer<ByteBuffer> sink;
    private final Consumer<Call> onDone;
    private final List<Runnable> onEnd = new ArrayList<>();
    private final Map<String, String> answerHeaders = new HashMap<>();
    private boolean serverDone;

    Call(
            VirtualClock clock,
            String machine,
            Request request,
            Duration latency,
            Consumer<ByteBuffer> sink,
            Consumer<Call> onDone) {
        this.clock = clock;
        this.machine = machine;
        this.request = request;
        this.latency = latency;
        this.sink = sink;
        this.onDone = onDone;
        sentNanos = clock.nanoTime();
        clock.after(request.headLimit(), () -> {
            if (head == null) {
                cut("it took too long to answer");
            }
        });
    }

    boolean is(String method, String leaf) {
        return request.method().equals(method) && request.path().endsWith("/" + leaf);
    }

    /** The one that a request for a reply wants. */
    int slice() {
        return ByteBuffer.wrap(request.body()).getInt();
    }

    boolean asksFor(int slice) {
        return is("POST", Routes.REPLY) && slice() == slice;
    }

    int status() {
        return head == null ? 0 : head.status();
    }

    /** Breaks the connection. */
    void cut(String why) {
        if (!ended) {
            failure = new IOException(why);
            finish();
        }
    }

    private void finish() {
        ended = true;
        endOnServer();
        onDone.accept(this);
    }

    private void endOnServer() {
        if (!serverDone) {
            serverDone = true;
            onEnd.forEach(Runnable::run);
        }
    }

    private void begin(int status, Map<String, String> headers) {
        head = new Transport.Head(status, name -> Optional.ofNullable(headers.get(name)));
        clock.after(request.bodyLimit(), () -> cut("it took too long to send"));
        if (answerLost) {
            cut("the connection was reset");
        }
    }

    private Future<Void> send(byte[] piece, boolean last) {
        Promise<Void> taken = Promise.promise();
        clock.after(latency.plus(link.apply(piece.length)), () -> {
            if (ended) {
                taken.fail("the connection is closed");
                return;
            }
            answerBytes += piece.length;
            sink.accept(ByteBuffer.wrap(piece));
            taken.complete();
            if (last) {
                finish();
            }
        });
        return taken.future();
    }

    @Override
    public Optional<String> query(String name) {
        return Optional.empty();
    }

    @Override
    public String parameter(String name) {
        return parameters.get(name);
    }

    @Override
    public String header(String name) {
        return request.headers().get(name);
    }

    @Override
    public String remoteAddress() {
        return "127.0.0.1";
    }

    @Override
    public void readBody(int maxBytes, Consumer<byte[]> handler) {
        if (request.body().length > maxBytes) {
            throw new Refusal(413, "malformed", "the body is too long");
        }
        handler.accept(request.body());
    }

    @Override
    public void putHeader(String name, String value) {
        answerHeaders.put(name, value);
    }

    @Override
    public void answer(int status, String text) {
        begin(status, answerHeaders);
        send(text.getBytes(UTF_8), true);
    }

    @Override
    public void begin(long length) {
        begin(200, answerHeaders);
    }

    @Override
    public Future<Void> write(ByteBuffer piece, boolean last) {
        byte[] copy = new byte[piece.remaining()];
        piece.get(piece.position(), copy);
        return send(tamper.apply(copy), last);
    }

    @Override
    public void fail(Throwable cause) {
        if (head != null || ended) {
            cut("the connection was closed");
            return;
        }
        assertThat(cause)
                .as("a server fails only by refusing")
                .isInstanceOfAny(Refusal.class, IllegalArgumentException.class);
        Refusal refusal = Refusal.of(cause);
        begin(refusal.status(), refusal.headers());
        send(refusal.getMessage().getBytes(UTF_8), true);
    }

    @Override
    public void onEnd(Runnable action) {
        onEnd.add(action);
    }

    @Override
    public EventLoop loop() {
        return clock;
    }
}
