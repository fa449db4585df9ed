package popcorn.calibrate;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import popcorn.core.layout.Layout;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.schedule.Admission;
import popcorn.engine.pass.PassResources;
import popcorn.engine.pass.PassRunner;
import popcorn.engine.pass.Workers;
import popcorn.engine.session.Dispatcher;
import popcorn.engine.session.Outcome;
import popcorn.engine.session.Room;
import popcorn.engine.session.Selection;
import popcorn.engine.storage.ReplyMemory;
import popcorn.engine.storage.ReplyStores;
import popcorn.pir.Retrieval;
import popcorn.server.auth.Grant;

/** Times passes on a server's own workers, from the disk to finished replies, by their processor time. */
final class PassTimer implements AutoCloseable {
    private final ThreadTime cpu = new ThreadTime(name -> true);

    private final Layout layout;
    private final Dispatcher dispatcher;
    private final ReplyStores store;
    private final PassResources resources;
    private final Workers workers;

    /** It reads the library's first slice. */
    PassTimer(NoiseLibrary library, int threads, Path spool) throws IOException {
        PackedCollection collection = library.collection();
        layout = collection.layout();
        dispatcher = new Dispatcher(
                collection.timetable(),
                BitSet.valueOf(new long[] {1}),
                new BitSet(),
                collection.shape(),
                new Admission(collection.timetable()),
                Room.unlimited(System::nanoTime),
                PassTimer::now);
        var memory = new ReplyMemory(Runtime.getRuntime().maxMemory() / 2);
        store = new ReplyStores(collection.shape(), memory, spool);
        resources = new PassResources(threads, new SimpleMeterRegistry(), PassTimer::now);
        workers = new Workers(resources, memory);
        PassRunner unused = workers.serve(collection, library.folder()::path, dispatcher, store);
    }

    private static double now() {
        return System.nanoTime() / 1e9;
    }

    /** Gigabits of batch x library for each processor-second. */
    double gbps(int batch, Duration turn) throws IOException, InterruptedException {
        var random = new SecureRandom();
        List<Selection> shares = Stream.generate(() -> {
                    try (Retrieval retrieval = layout.pir().retrieve(0, random)) {
                        return Selection.of(layout, retrieval.queries().getFirst());
                    }
                })
                .limit(batch)
                .toList();
        // Not timed, since it expands homomorphic queries.
        pass(shares);
        return 8e-9 * batch * layout.sliceBytes() / new Turn(turn).secondsEach(() -> pass(shares), cpu::nanos);
    }

    private void pass(List<Selection> shares) throws IOException, InterruptedException {
        List<String> names = dispatcher.commitBatch(Grant.ANYONE, shares, 0, shares.size());
        BlockingQueue<Outcome> last = new LinkedBlockingQueue<>();
        dispatcher.await(names.getLast(), 0, last::add);
        if (!(last.take() instanceof Outcome.Ready ready)) {
            throw new IOException("a pass failed: " + resources.problems().toList());
        }
        ready.reply().release();
        names.forEach(dispatcher::cancel);
    }

    @Override
    public void close() throws IOException {
        workers.close();
        store.close();
    }
}
