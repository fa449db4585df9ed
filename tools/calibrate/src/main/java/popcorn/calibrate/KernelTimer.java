package popcorn.calibrate;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.base.io.DirectIo;
import popcorn.core.crypto.ChunkCipher;
import popcorn.core.layout.Layout;
import popcorn.engine.kernel.Batch;
import popcorn.engine.kernel.Kernel;
import popcorn.engine.kernel.RunningChecksum;
import popcorn.engine.kernel.Stripe;
import popcorn.engine.kernel.Workspace;

/**
 * Times whole passes over a slice in memory, as the server runs them once a stripe is read: preparing the shares, the
 * checksums, the product, and copying each piece into its reply. Each pass has other shares than the one before.
 */
public final class KernelTimer implements AutoCloseable {
    private static final int SHARE_SETS = 4;

    private final Kernel kernel = Kernel.best();
    private final Layout layout;
    private final List<ByteBuffer> stripes = new ArrayList<>();
    private final List<Workspace> workspaces;
    private final ExecutorService threads;
    private final SplittableRandom random = new SplittableRandom(1);
    private List<List<byte[]>> shareSets = List.of();
    private byte[][] replies = {};

    public KernelTimer(int rows, int rowBytes, int threadCount) {
        layout = Layout.of(rows, 2, rowBytes - ChunkCipher.TAG_BYTES, 1);
        for (int stripe = 0; stripe < layout.stripes(); stripe++) {
            int bytes = rows * layout.tilesIn(stripe) * Layout.TILE_BYTES;
            ByteBuffer data = DirectIo.buffer(bytes);
            while (data.hasRemaining()) {
                data.putLong(random.nextLong());
            }
            stripes.add(data.slice(0, bytes));
        }
        workspaces = Stream.generate(Workspace::new).limit(threadCount).toList();
        threads = Executors.newFixedThreadPool(
                threadCount, Thread.ofPlatform().daemon().factory());
    }

    /** Throughput in Gbps of batch x library bits, over about so long, after a warm-up of half as long. */
    public double gbps(int batch, Duration duration) throws InterruptedException {
        setBatch(batch);
        long start = System.nanoTime();
        long warmUp = runPasses(start + duration.toNanos() / 2);
        // A pass so long that it outlasts the whole allowance has warmed itself up.
        if (System.nanoTime() - start > 3 * duration.toNanos() / 2) {
            return bits(batch) * warmUp / (System.nanoTime() - start);
        }
        start = System.nanoTime();
        return bits(batch) * runPasses(start + duration.toNanos()) / (System.nanoTime() - start);
    }

    public String method(int batch) {
        return kernel.method(batch, layout);
    }

    private double bits(int batch) {
        return 8.0 * batch * layout.rows() * layout.rowBytes();
    }

    public void setBatch(int batch) {
        replies = new byte[batch][layout.tiles() * Layout.TILE_BYTES];
        shareSets = Stream.generate(() -> Stream.generate(() -> {
                            byte[] share = new byte[layout.queryBytes()];
                            random.nextBytes(share);
                            return share;
                        })
                        .limit(batch)
                        .toList())
                .limit(SHARE_SETS)
                .toList();
    }

    /** Runs passes until the time, at least one, and returns how many. */
    public long runPasses(long untilNanos) throws InterruptedException {
        var feed = new Feed(untilNanos);
        // The caller is one of the threads, so that a short pass does not time the waking of another.
        List<Future<?>> others = workspaces.stream()
                .skip(1)
                .<Future<?>>map(workspace -> threads.submit(() -> work(feed, workspace)))
                .toList();
        try {
            work(feed, workspaces.getFirst());
            for (Future<?> other : others) {
                other.get();
            }
        } catch (ExecutionException | IOException e) {
            throw new IllegalStateException(e);
        }
        return feed.passes;
    }

    private @Nullable Void work(Feed feed, Workspace workspace) throws IOException {
        for (Feed.Task task = feed.next(); task != null; task = feed.next()) {
            int offset = task.stripe() * layout.stripeTiles() * Layout.TILE_BYTES;
            ByteBuffer data = stripes.get(task.stripe());
            var checksum = new RunningChecksum(data, 0);
            task.batch()
                    .multiply(
                            new Stripe(List.of(
                                    new Stripe.Part(data, layout.rows(), layout.tilesIn(task.stripe()), checksum))),
                            workspace,
                            (query, at, piece) -> piece.get(replies[query], offset + at, piece.remaining()));
            int unused = checksum.finish();
            if (task.stripesLeft().decrementAndGet() == 0) {
                task.batch().close();
            }
        }
        return null;
    }

    /** Hands out stripes, pass after pass. */
    private final class Feed {
        private final long untilNanos;
        private @Nullable Batch batch;
        private int stripe;
        private AtomicInteger stripesLeft = new AtomicInteger();
        long passes;

        record Task(Batch batch, int stripe, AtomicInteger stripesLeft) {}

        Feed(long untilNanos) {
            this.untilNanos = untilNanos;
        }

        synchronized @Nullable Task next() {
            if (batch == null || stripe == stripes.size()) {
                if (passes > 0 && System.nanoTime() - untilNanos >= 0) {
                    return null;
                }
                shareSets = Stream.concat(shareSets.stream().skip(1), Stream.of(shareSets.getFirst()))
                        .toList();
                batch = kernel.prepare(shareSets.getFirst(), layout);
                stripesLeft = new AtomicInteger(stripes.size());
                stripe = 0;
                passes++;
            }
            return new Task(batch, stripe++, stripesLeft);
        }
    }

    @Override
    public void close() {
        threads.close();
    }
}
