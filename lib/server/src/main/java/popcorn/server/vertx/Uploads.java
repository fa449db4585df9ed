package popcorn.server.vertx;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.SequencedSet;
import popcorn.server.http.EventLoop;
import popcorn.server.http.Refusal;

/**
 * Reads request bodies, each within a length and a time, and all within one budget. When that runs out the oldest upload
 * is dropped, so slow senders cannot keep quick ones out. Safe for concurrent use; each upload ends on its own
 * event loop.
 */
final class Uploads {
    private static final long BUDGET_BYTES =
            Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 8);
    private static final Duration TIME_LIMIT = Duration.ofSeconds(30);

    private final SequencedSet<Upload> open = new LinkedHashSet<>();
    private long heldBytes;

    private static final class Upload {
        final Promise<byte[]> done = Promise.promise();
        final EventLoop loop;
        final int limit;
        Buffer body = Buffer.buffer();

        Upload(EventLoop loop, int limit) {
            this.loop = loop;
            this.limit = limit;
        }
    }

    private synchronized void begin(Upload upload) {
        open.add(upload);
    }

    private synchronized void take(Upload upload, Buffer piece) {
        if (!open.contains(upload)) {
            return;
        }
        if (piece.length() > upload.limit - upload.body.length()) {
            fail(upload, tooLong());
            return;
        }
        upload.body.appendBuffer(piece);
        heldBytes += piece.length();
        while (heldBytes > BUDGET_BYTES && open.size() > 1) {
            fail(open.getFirst(), tooSlow());
        }
    }

    private void end(Upload upload) {
        release(upload).ifPresent(body -> upload.done.complete(body.getBytes()));
    }

    private void fail(Upload upload, Throwable cause) {
        release(upload).ifPresent(body -> upload.loop.execute(() -> upload.done.fail(cause)));
    }

    /** What it held, for the first caller alone. */
    private synchronized Optional<Buffer> release(Upload upload) {
        if (!open.remove(upload)) {
            return Optional.empty();
        }
        Buffer body = upload.body;
        heldBytes -= body.length();
        upload.body = Buffer.buffer();
        return Optional.of(body);
    }

    Future<byte[]> read(RoutingContext context, EventLoop loop, int limit) {
        String declared = context.request().getHeader("Content-Length");
        if (declared != null && Long.parseLong(declared) > limit) {
            throw tooLong();
        }
        var upload = new Upload(loop, limit);
        begin(upload);
        long timer = context.vertx().setTimer(TIME_LIMIT.toMillis(), id -> fail(upload, tooSlow()));
        context.request()
                .handler(piece -> take(upload, piece))
                .exceptionHandler(e -> fail(upload, new Refusal(400, "malformed", "the body was cut off")))
                .endHandler(end -> end(upload))
                .resume();
        return upload.done.future().andThen(outcome -> context.vertx().cancelTimer(timer));
    }

    private static Refusal tooLong() {
        return new Refusal(413, "malformed", "the body is too long");
    }

    private static Refusal tooSlow() {
        return new Refusal(408, "slow", "the body came too slowly");
    }
}
