package popcorn.engine.role;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.core.crypto.Sha256;
import popcorn.core.crypto.SigningKey;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.layout.Layout;
import popcorn.core.protocol.Batches;
import popcorn.core.protocol.Receipt;
import popcorn.core.protocol.Routes;
import popcorn.engine.session.Dispatcher;
import popcorn.engine.session.Outcome;
import popcorn.engine.session.Selection;
import popcorn.pir.seal.SealPir;
import popcorn.server.auth.Grant;
import popcorn.server.http.Exchange;
import popcorn.server.http.Refusal;

/** One round: a batch's query in, and its replies out, followed by a signature over both. */
final class MirrorRole implements Role {
    private final RoleContext context;
    private final Dispatcher dispatcher;
    private final SigningKey key;
    private final int maxBlocks;

    MirrorRole(RoleContext context, @Nullable SigningKey key) {
        if (key == null) {
            throw new BadInputException(
                    "a mirror signs its replies. Make a key with 'popcorn keygen', and name it with --receipt-key.");
        }
        this.context = context;
        this.key = key;
        dispatcher = context.dispatcher();
        maxBlocks = Batches.maxBlocks(context.collection().maxParts());
    }

    @Override
    public Map<Route, Consumer<Exchange>> routes() {
        return Map.of(Route.BATCH, this::batch);
    }

    private void batch(Exchange exchange) {
        Grant grant = context.authenticate(exchange);
        if (context.server().health().draining()) {
            throw Refusal.outOfService();
        }
        Layout layout = context.collection().layout();
        switch (layout.pirKind()) {
            case XOR ->
                exchange.readBody((int) Math.min(1 << 30, (long) maxBlocks * layout.queryBytes()), body -> {
                    var shares = new ArrayList<Selection>();
                    ByteBuffer in = ByteBuffer.wrap(body);
                    do {
                        shares.add(new Selection.Share(layout.xor().readQuery(in)));
                    } while (in.hasRemaining());
                    answer(exchange, grant, body, shares, 0);
                });
            case HOMOMORPHIC -> {
                SealPir pir = layout.homomorphic(
                        Batches.code(exchange.header(Routes.BATCH_HEADER), layout.objects(), maxBlocks));
                exchange.readBody(
                        pir.queryBytes(),
                        body -> answer(
                                exchange,
                                grant,
                                body,
                                Selection.Bucket.allOf(pir, pir.readQuery(ByteBuffer.wrap(body))),
                                pir.expandedBytes()));
            }
        }
    }

    private void answer(Exchange exchange, Grant grant, byte[] body, List<Selection> selections, long expandedBytes) {
        List<String> viewers =
                dispatcher.commitBatch(grant, selections, expandedBytes, Routes.maxWaitingBlocks(maxBlocks));
        // However the response ends, nothing is left behind.
        exchange.onEnd(() -> viewers.forEach(dispatcher::cancel));
        exchange.begin(
                (long) selections.size() * context.collection().layout().replyBytes() + VerifyingKey.SIGNATURE_BYTES);
        sendNext(exchange, viewers, body, new ArrayList<>(), new SmallWrites());
    }

    private void sendNext(
            Exchange exchange, List<String> viewers, byte[] shares, List<String> digests, SmallWrites writes) {
        if (digests.size() == viewers.size()) {
            byte[] signature = key.sign(Receipt.statement(context.manifest().generation(), shares, digests));
            exchange.write(writes.last(ByteBuffer.wrap(signature)), true);
            return;
        }
        String viewer = viewers.get(digests.size());
        dispatcher.await(
                viewer,
                0,
                outcome -> exchange.loop().execute(() -> {
                    if (!(outcome instanceof Outcome.Ready ready)) {
                        exchange.fail(Refusal.failure(500, Outcome.Missing.FAILED.text));
                        return;
                    }
                    MessageDigest digest = Sha256.digest();
                    new ReplySender(exchange, ready.reply(), bytes -> dispatcher.sent(viewer, 0, ready.reply(), bytes))
                            .append(piece -> {
                                digest.update(piece.duplicate());
                                return writes.next(piece);
                            })
                            .onSuccess(sent -> {
                                dispatcher.acknowledge(viewer, 0);
                                digests.add(HexFormat.of().formatHex(digest.digest()));
                                sendNext(exchange, viewers, shares, digests, writes);
                            });
                }));
    }
}
