package popcorn.engine;

import java.nio.file.Path;
import popcorn.base.units.Bytes;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.SignedManifest;
import popcorn.engine.pass.PassResources;
import popcorn.engine.pass.Workers;
import popcorn.engine.role.Role;
import popcorn.engine.session.Room;
import popcorn.engine.storage.ReplyMemory;
import popcorn.server.ServerContext;
import popcorn.server.generations.GenerationRegistry;

/** An {@link ObjectService} with the threads and the memory that compute its replies from slices on disk. */
public final class SliceEngine implements AutoCloseable {
    private final ObjectService service;
    private final ReplyMemory replyMemory;
    private final PassResources passes;
    private final Workers workers;

    public SliceEngine(
            ServerContext server,
            GenerationRegistry<ServedSlices> registry,
            Duty duty,
            Role.Equipment equipment,
            Room room,
            Limits limits) {
        replyMemory = new ReplyMemory(limits.replyMemory().count());
        service = new ObjectService(server, registry, duty, equipment, room, replyMemory, limits.spool());
        passes = new PassResources(limits.threads(), server.health().meters(), service::now);
        workers = new Workers(passes, replyMemory);
    }

    /**
     * How much of the computer it may use.
     *
     * @param spool the folder for replies that do not fit in {@code replyMemory}
     */
    public record Limits(int threads, Bytes replyMemory, Path spool) {}

    /** Starts to answer for a generation. */
    public ServedSlices open(LibraryFolder library, SignedManifest signed) {
        return service.open(
                signed,
                (collection, dispatcher, store) -> workers.serve(
                        signed.manifest().collections().get(collection), library::path, dispatcher, store));
    }

    public ObjectService service() {
        return service;
    }

    public PassResources passes() {
        return passes;
    }

    ReplyMemory replyMemory() {
        return replyMemory;
    }

    @Override
    public void close() {
        workers.close();
    }
}
