package popcorn.engine.server;

import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import popcorn.engine.store.ReplyStore.Reply;

/** Sends a reply a piece at a time, each once the socket has taken the last, so a stalled reader costs one piece. */
record Download(RoutingContext context, Reply reply) {
    private static final int PIECE_BYTES = 128 << 10;

    /** Releases the reply when it has been sent, or cannot be. */
    void start() {
        context.response()
                .putHeader("Content-Type", "application/octet-stream")
                .putHeader("Content-Length", Integer.toString(reply.length()));
        sendFrom(0);
    }

    private void sendFrom(int offset) {
        int length = Math.min(PIECE_BYTES, reply.length() - offset);
        boolean last = offset + length == reply.length();
        read(offset, length)
                .map(Buffer::buffer)
                .compose(piece -> last
                        ? context.response().end(piece)
                        : context.response().write(piece))
                .onComplete(sent -> {
                    if (sent.succeeded() && !last) {
                        // Through the event loop, so that a fast socket neither deepens the stack nor starves others.
                        context.vertx().runOnContext(next -> sendFrom(offset + length));
                        return;
                    }
                    reply.release();
                    if (sent.failed()) {
                        context.request().connection().close();
                    }
                });
    }

    private Future<byte[]> read(int offset, int length) {
        if (reply.onDisk()) {
            return context.vertx().executeBlocking(() -> reply.read(offset, length), false);
        }
        try {
            return Future.succeededFuture(reply.read(offset, length));
        } catch (IOException e) {
            return Future.failedFuture(e);
        }
    }
}
