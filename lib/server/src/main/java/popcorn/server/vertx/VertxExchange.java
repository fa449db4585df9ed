package popcorn.server.vertx;

import io.netty.buffer.Unpooled;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.internal.buffer.BufferInternal;
import io.vertx.ext.web.RoutingContext;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import popcorn.server.http.EventLoop;
import popcorn.server.http.Exchange;

/** A request that came over HTTP. */
record VertxExchange(RoutingContext context, Uploads uploads, EventLoop loop) implements Exchange {
    @Override
    public String parameter(String name) {
        return String.valueOf(context.pathParam(name));
    }

    @Override
    public @Nullable String header(String name) {
        return context.request().getHeader(name);
    }

    @Override
    public Optional<String> query(String name) {
        return Optional.ofNullable(context.request().getParam(name));
    }

    @Override
    public String remoteAddress() {
        return context.request().remoteAddress().hostAddress();
    }

    @Override
    public void readBody(int maxBytes, Consumer<byte[]> handler) {
        uploads.read(context, loop, maxBytes)
                .map(body -> {
                    handler.accept(body);
                    return body;
                })
                .onFailure(context::fail);
    }

    @Override
    public void putHeader(String name, String value) {
        context.response().putHeader(name, value);
    }

    @Override
    public void answer(int status, String text) {
        HttpService.text(context, status, text);
    }

    @Override
    public void begin(long length) {
        if (!context.response().headers().contains("Content-Type")) {
            putHeader("Content-Type", "application/octet-stream");
        }
        context.response().putHeader("Content-Length", Long.toString(length));
    }

    @Override
    public Future<Void> write(ByteBuffer piece, boolean last) {
        Buffer wrapped = BufferInternal.buffer(Unpooled.wrappedBuffer(piece));
        return last ? context.response().end(wrapped) : context.response().write(wrapped);
    }

    @Override
    public void fail(Throwable cause) {
        if (context.response().headWritten() || context.response().closed()) {
            HttpService.cutOff(context);
        } else {
            context.fail(cause);
        }
    }

    @Override
    public void onEnd(Runnable action) {
        context.addEndHandler(end -> action.run());
    }
}
