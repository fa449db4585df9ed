package popcorn.engine.server;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import popcorn.core.library.Layout;
import popcorn.core.library.Manifest;
import popcorn.core.library.PublicHalf;
import popcorn.core.library.Sha256;
import popcorn.core.library.SigningKey;
import popcorn.core.wire.Receipt;
import popcorn.core.wire.Routes;
import popcorn.core.wire.Share;
import popcorn.service.Gate;
import popcorn.service.Health;
import popcorn.service.HttpService;
import popcorn.service.Refusal;
import popcorn.service.Shelf;
import popcorn.service.Subscriber;

/** A mirror's one round: many shares in, and their replies out, followed by a signature over both. */
record BatchRoute(
        HttpService http,
        Shelf<ServedSlices> shelf,
        Gate gate,
        Health health,
        @Nullable SigningKey key) implements Handler<RoutingContext> {
    @Override
    public void handle(RoutingContext context) {
        ServedSlices served = shelf.of(context);
        Subscriber subscriber = gate.admit(context, served.manifest, served.domain);
        if (served.manifest.mode() != Manifest.Mode.BLOCKS) {
            throw new Refusal(404, "malformed", "this library is streamed");
        }
        if (health.draining()) {
            throw Refusal.outOfService();
        }
        Layout layout = served.manifest.layout();
        http.withBody(context, (int) Math.min(1 << 30, (long) served.mostParts * layout.shareBytes()), body -> {
            var shares = new ArrayList<Share>();
            ByteBuffer in = ByteBuffer.wrap(body);
            do {
                shares.add(Share.read(layout, in));
            } while (in.hasRemaining());
            List<String> viewers =
                    served.dispatcher.commitBatch(subscriber, shares, Routes.mostWaitingBlocks(served.mostParts));
            // However the response ends, nothing is left behind.
            context.addEndHandler(end -> viewers.forEach(served.dispatcher::cancel));
            HttpService.binary(context, (long) shares.size() * layout.replyBytes() + PublicHalf.SIGNATURE_BYTES);
            sendNext(context, served, viewers, body, new ArrayList<>());
        });
    }

    private void sendNext(
            RoutingContext context, ServedSlices served, List<String> viewers, byte[] shares, List<String> digests) {
        if (digests.size() == viewers.size()) {
            context.response()
                    .end(Buffer.buffer(requireNonNull(key)
                            .sign(Receipt.statement(served.manifest.generation(), shares, digests))));
            return;
        }
        String viewer = viewers.get(digests.size());
        Context loop = context.vertx().getOrCreateContext();
        served.dispatcher.await(
                viewer,
                0,
                outcome -> loop.runOnContext(now -> {
                    if (!(outcome instanceof Outcome.Ready ready)) {
                        context.fail(new Refusal(500, "failure", Outcome.Missing.FAILED.text));
                        return;
                    }
                    MessageDigest digest = Sha256.digest();
                    new Download(context, ready.reply(), piece -> {
                                digest.update(piece);
                                return piece;
                            })
                            .send(false)
                            .onSuccess(sent -> {
                                served.dispatcher.acknowledge(viewer, 0);
                                digests.add(HexFormat.of().formatHex(digest.digest()));
                                sendNext(context, served, viewers, shares, digests);
                            });
                }));
    }
}
