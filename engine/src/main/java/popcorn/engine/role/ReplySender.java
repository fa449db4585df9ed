package popcorn.engine.role;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import popcorn.engine.storage.ReplyStore.Reply;
import popcorn.server.http.Exchange;

/** Sends a reply a piece at a time, each once the socket has taken the last, so a stalled reader costs one piece. */
final class ReplySender {
    private static final int PIECE_BYTES = 128 << 10;

    private final Exchange exchange;
    private final Reply reply;
    private final IntConsumer giveBack;
    private int sentBytes;

    /** {@code giveBack} hears how many bytes were sent, once the reply is no longer needed. */
    ReplySender(Exchange exchange, Reply reply, IntConsumer giveBack) {
        this.exchange = exchange;
        this.reply = reply;
        this.giveBack = giveBack;
    }

    int length() {
        return reply.length();
    }

    /** Sends it as the whole answer. The filter sees the pieces in order, leaves their bytes as they are, and returns what to send for each. */
    Future<Void> answer(UnaryOperator<ByteBuffer> filter) {
        exchange.begin(reply.length());
        return send(filter, true);
    }

    /** Sends it within an answer that has begun. */
    Future<Void> append(UnaryOperator<ByteBuffer> filter) {
        return send(filter, false);
    }

    /** Sends none of it. */
    void decline() {
        giveBack.accept(0);
    }

    private Future<Void> send(UnaryOperator<ByteBuffer> filter, boolean ends) {
        Promise<Void> whole = Promise.promise();
        sendRest(filter, ends, whole);
        return whole.future().andThen(outcome -> {
            giveBack.accept(sentBytes);
            if (outcome.failed()) {
                exchange.fail(outcome.cause());
            }
        });
    }

    private void sendRest(UnaryOperator<ByteBuffer> filter, boolean ends, Promise<Void> whole) {
        int length = Math.min(PIECE_BYTES, reply.length() - sentBytes);
        boolean last = sentBytes + length == reply.length();
        read(sentBytes, length)
                .map(filter)
                .compose(piece -> piece.hasRemaining() || (last && ends)
                        ? exchange.write(piece, last && ends)
                        : Future.succeededFuture())
                .onComplete(sent -> {
                    sentBytes += sent.succeeded() ? length : 0;
                    if (sent.failed() || last) {
                        whole.handle(sent);
                    } else {
                        // Through the event loop, so that a fast socket neither deepens the stack nor starves others.
                        exchange.loop().execute(() -> sendRest(filter, ends, whole));
                    }
                });
    }

    private Future<ByteBuffer> read(int offset, int length) {
        if (reply.onDisk()) {
            return exchange.loop().blocking(() -> reply.read(offset, length));
        }
        try {
            return Future.succeededFuture(reply.read(offset, length));
        } catch (IOException e) {
            return Future.failedFuture(e);
        }
    }
}
