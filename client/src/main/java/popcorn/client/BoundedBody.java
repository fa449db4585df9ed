package popcorn.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Collects a response body, and fails at once if it runs past a limit. */
final class BoundedBody implements HttpResponse.BodySubscriber<byte[]> {
    private final HttpResponse.BodySubscriber<byte[]> collector = HttpResponse.BodySubscribers.ofByteArray();
    private Flow.@Nullable Subscription subscription;
    private long room;

    BoundedBody(int maxBytes) {
        room = maxBytes;
    }

    @Override
    public CompletionStage<byte[]> getBody() {
        return collector.getBody();
    }

    @Override
    public void onSubscribe(Flow.Subscription started) {
        subscription = started;
        collector.onSubscribe(started);
    }

    @Override
    public void onNext(List<ByteBuffer> pieces) {
        room -= pieces.stream().mapToLong(ByteBuffer::remaining).sum();
        if (room >= 0) {
            collector.onNext(pieces);
        } else {
            collector.onError(new IOException("its answer is too long"));
            requireNonNull(subscription).cancel();
        }
    }

    @Override
    public void onError(Throwable failure) {
        collector.onError(failure);
    }

    @Override
    public void onComplete() {
        collector.onComplete();
    }
}
