package popcorn.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Passes a response body on, and fails if it runs past a length or a time. */
final class BoundedBody<T> implements HttpResponse.BodySubscriber<T> {
    private final HttpResponse.BodySubscriber<T> collector;
    private final Duration limit;
    private volatile Flow.@Nullable Subscription subscription;
    private long room;

    BoundedBody(HttpResponse.BodySubscriber<T> collector, long maxBytes, Duration limit) {
        this.limit = limit;
        this.collector = collector;
        room = maxBytes;
    }

    @Override
    public CompletionStage<T> getBody() {
        return collector
                .getBody()
                .toCompletableFuture()
                .orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS)
                .whenComplete((body, failure) -> {
                    if (failure instanceof TimeoutException) {
                        Optional.ofNullable(subscription).ifPresent(Flow.Subscription::cancel);
                    }
                });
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
