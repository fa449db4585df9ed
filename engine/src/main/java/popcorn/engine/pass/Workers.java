package popcorn.engine.pass;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.manifest.Volume;
import popcorn.engine.session.Dispatcher;
import popcorn.engine.storage.LandingBuffer;
import popcorn.engine.storage.ReplyMemory;
import popcorn.engine.storage.ReplyStores;
import popcorn.engine.storage.StoredStripe;

/**
 * The threads that run stripes, for every collection and generation on a machine. Readers take the most urgent stripe of
 * any dispatcher and have the disk put it in one of a few buffers, without touching it. One thread a core checks and multiplies
 * whichever loaded stripe is due first, and so never waits on a disk.
 */
public final class Workers implements AutoCloseable {
    /** Beyond one for each core: they keep a small machine's disk queue from running dry. */
    private static final int EXTRA_READERS = 3;

    private final PassResources shared;
    private final ReadAhead buffers;
    private final Object choosing = new Object();
    private final List<PassSource> sources = new CopyOnWriteArrayList<>();
    private final Semaphore queries = new Semaphore(0);
    private final BlockingQueue<Loaded> loaded =
            new PriorityBlockingQueue<>(16, Comparator.comparingDouble(stripe -> stripe.work.pass.deadline()));
    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("stripe-", 0).daemon().factory());

    /** A stripe in its buffer; it has no rows if its pass has failed. */
    private record Loaded(
            PassWork work,
            int stripe,
            LandingBuffer buffer,
            @Nullable StoredStripe rows) {}

    private interface Loop {
        void run() throws InterruptedException;
    }

    /** Of the direct memory that replies leave, stripes may take half. Connections and the kernel need the rest. */
    public Workers(PassResources shared, ReplyMemory replies) {
        this.shared = shared;
        buffers = new ReadAhead(shared.threads, replies.otherDirectBytes() / 2);
        for (int i = 0; i < readers(shared.threads); i++) {
            repeat(this::readNext);
        }
        for (int i = 0; i < shared.threads; i++) {
            var scratch = new Scratch();
            repeat(() -> multiplyNext(scratch));
        }
    }

    /** How many threads read for so many that compute. */
    public static int readers(int threads) {
        return threads + EXTRA_READERS;
    }

    /** Runs a collection's passes until the runner is closed. {@code located} says where its files lie. */
    public PassRunner serve(
            PackedCollection collection,
            Function<Volume.File, Path> located,
            Dispatcher dispatcher,
            ReplyStores store) {
        StripeProduct.prepareKernel(collection.layout());
        var source = new PassSource(collection, located, dispatcher, store, shared);
        sources.add(source);
        dispatcher.onQuery(queries::release);
        return source;
    }

    private void repeat(Loop step) {
        threads.execute(() -> {
            try {
                while (!threads.isShutdown()) {
                    step.run();
                }
            } catch (InterruptedException | RejectedExecutionException closing) {
                Thread.currentThread().interrupt();
            } catch (RuntimeException | Error e) {
                shared.lose(e);
            }
        });
    }

    private void readNext() throws InterruptedException {
        PassSource.Stripe next;
        LandingBuffer buffer;
        // Room first, so that the stripe is chosen as late as it can be; and one reader at a time, so that room is not
        // promised twice.
        synchronized (choosing) {
            buffers.awaitRoom();
            next = awaitStripe();
            buffer = buffers.take(
                    next.work().storedBytes(next.number()), next.work().batch());
        }
        loaded.add(new Loaded(next.work(), next.number(), buffer, next.work().read(next.number(), buffer)));
    }

    private PassSource.Stripe awaitStripe() throws InterruptedException {
        while (true) {
            queries.drainPermits();
            sources.removeIf(PassSource::spent);
            PassSource first = null;
            double deadline = Double.POSITIVE_INFINITY;

            for (PassSource source : sources) {
                OptionalDouble due = source.dispatcher.nextDeadline();
                if (due.isPresent() && (first == null || due.getAsDouble() < deadline)) {
                    first = source;
                    deadline = due.getAsDouble();
                }
            }
            PassSource.Stripe stripe = first == null ? null : first.poll();
            if (stripe != null) {
                return stripe;
            }
            if (first == null) {
                double idleSeconds = Double.POSITIVE_INFINITY;
                for (PassSource source : sources) {
                    idleSeconds = Math.min(idleSeconds, source.dispatcher.idle());
                }
                // Infinity comes out as the longest wait there is.
                boolean unused =
                        queries.tryAcquire(Math.max(1, (long) Math.ceil(1000 * idleSeconds)), TimeUnit.MILLISECONDS);
            }
        }
    }

    private void multiplyNext(Scratch scratch) throws InterruptedException {
        Loaded next = loaded.take();
        boolean last = next.work.multiply(next.stripe, next.rows, scratch);
        buffers.giveBack(next.buffer, next.work.batch());
        if (last) {
            // It may write to disk. A slice has few passes under way, so these threads are few too.
            threads.execute(next.work::finish);
        }
    }

    @Override
    public void close() {
        sources.forEach(PassSource::close);
        threads.shutdownNow();
        threads.close();
    }
}
