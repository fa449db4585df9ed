package popcorn.engine.server;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import popcorn.core.library.Layout;
import popcorn.core.library.LibraryFolder;
import popcorn.core.library.StripeFormat;
import popcorn.engine.kernel.Batch;
import popcorn.engine.kernel.Kernel;
import popcorn.engine.kernel.Workspace;
import popcorn.engine.store.ReplyStore;
import popcorn.engine.store.ReplyStore.Reply;
import popcorn.engine.store.SliceFile;

/**
 * The threads that run stripes. There are two for each core, but only one of the two computes at a time, so one
 * stripe is being read while another is multiplied. Each has one stripe's buffer, which bounds the memory.
 */
final class Workers implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Workers.class.getName());

    private final Dispatcher dispatcher;
    private final LibraryFolder library;
    private final StripeFormat format;
    private final ReplyStore store;
    private final Cores cores;
    private final List<Thread> threads = new ArrayList<>();

    final LongAdder passes = new LongAdder();
    final LongAdder bytesRead = new LongAdder();
    final LongAdder queryBytes = new LongAdder();

    Workers(Dispatcher dispatcher, LibraryFolder library, StripeFormat format, ReplyStore store, int coreCount) {
        this.dispatcher = dispatcher;
        this.library = library;
        this.format = format;
        this.store = store;
        cores = new Cores(format.layout(), coreCount);
        for (int i = 0; i < 2 * coreCount; i++) {
            ByteBuffer buffer = SliceFile.alignedBuffer(format.storedBytes(0));
            threads.add(Thread.ofPlatform().name("stripe-" + i).daemon().unstarted(() -> work(buffer)));
        }
        threads.forEach(Thread::start);
    }

    private void work(ByteBuffer buffer) {
        try {
            for (Dispatcher.Task task = dispatcher.take(); task != null; task = dispatcher.take()) {
                PassWork work = task.work();
                try {
                    if (work.failure() == null) {
                        run(work, task.stripe(), buffer);
                    }
                } catch (IOException | RuntimeException e) {
                    work.fail(e);
                }
                if (work.stripeEnded()) {
                    finish(work);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private PassWork.Materials open(PassWork work) throws IOException {
        Layout layout = format.layout();
        int slice = work.pass.slice();
        List<byte[]> shares =
                work.viewers.stream().map(viewer -> viewer.share.bits()).toList();
        Batch batch = Kernel.best().prepare(shares, layout.rows(), layout.tilesIn(0));
        var file = new SliceFile(library.slice(slice), format, slice);
        return new PassWork.Materials(
                file,
                batch,
                Stream.generate(store::allocate).limit(shares.size()).toList());
    }

    private void run(PassWork work, int stripe, ByteBuffer buffer) throws IOException, InterruptedException {
        PassWork.Materials materials = work.materials(this::open);
        Layout layout = format.layout();
        int offset = stripe * layout.stripeTiles() * Layout.TILE_BYTES;
        materials.file().read(stripe, buffer);
        bytesRead.add(format.storedBytes(stripe));
        Cores.Core core = cores.take(work.pass.deadline());
        try {
            Workspace.load(buffer, format.dataBytes(stripe), core.stripe);
            core.multiplier.multiply(
                    materials.batch(),
                    core.stripe,
                    layout.tilesIn(stripe),
                    (query, piece, length) -> materials.replies().get(query).write(offset, piece, length));
        } finally {
            cores.giveBack(core);
        }
        queryBytes.add((long) materials.replies().size() * format.dataBytes(stripe));
    }

    /** Replies are delivered only if every stripe went well, so a bad disk never yields wrong bytes. */
    private void finish(PassWork work) {
        int slice = work.pass.slice();
        List<Reply> replies = work.opened().map(PassWork.Materials::replies).orElse(List.of());
        int delivered = 0;
        try {
            if (work.opened().isPresent()) {
                work.opened().get().file().close();
            }
            for (; delivered < replies.size() && work.failure() == null; delivered++) {
                replies.get(delivered).finish();
                dispatcher.deliver(work.viewers.get(delivered), slice, replies.get(delivered));
            }
        } catch (IOException e) {
            work.fail(e);
        }
        passes.increment();
        if (work.failure() != null) {
            LOG.log(System.Logger.Level.ERROR, "the pass over slice " + slice + " failed: " + work.failure());
            replies.stream().skip(delivered).forEach(Reply::release);
            work.viewers.stream().skip(delivered).forEach(viewer -> dispatcher.deliver(viewer, slice, null));
        }
    }

    @Override
    public void close() {
        dispatcher.close();
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
