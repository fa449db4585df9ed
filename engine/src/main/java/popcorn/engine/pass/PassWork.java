package popcorn.engine.pass;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.base.io.InputFiles;
import popcorn.core.layout.Layout;
import popcorn.core.manifest.Volume;
import popcorn.core.schedule.Pass;
import popcorn.engine.session.Selection;
import popcorn.engine.session.Viewer;
import popcorn.engine.storage.LandingBuffer;
import popcorn.engine.storage.OpenSlice;
import popcorn.engine.storage.ReplySink;
import popcorn.engine.storage.ReplyStore.Reply;
import popcorn.engine.storage.SliceFile;
import popcorn.engine.storage.StoredStripe;

/** One pass in progress, shared by the workers that run its stripes. */
final class PassWork {
    private static final System.Logger LOG = System.getLogger(PassWork.class.getName());

    final Pass pass;
    private final List<Layout> layouts;
    private final List<List<Volume.File>> tables;
    private final PassSource source;
    private final List<Viewer> viewers;
    private final PassResources shared;
    private final AtomicInteger stripesLeft;
    private @Nullable Materials materials;
    private volatile @Nullable Exception failure;

    /** What every stripe needs; the replies are in the order of the viewers. */
    private record Materials(List<OpenTable> tables, List<Reply> replies) {}

    private record OpenTable(OpenSlice files, StripeProduct product, List<ReplySink> replies) {}

    /** One of the pass's stripes, as its own table numbers it. */
    private record Place(int table, int stripe) {}

    PassWork(PassSource source, Pass pass, List<Viewer> viewers, PassResources shared) {
        this.source = source;
        this.pass = pass;
        this.viewers = viewers;
        this.shared = shared;
        layouts = source.collection.shape().tablesOf(pass.slice());
        tables = source.collection.tablesOf(pass.slice());
        stripesLeft = new AtomicInteger(source.collection.shape().stripes(pass.slice()));
    }

    int batch() {
        return viewers.size();
    }

    /** The first worker to ask makes them, outside the dispatcher's lock. */
    private synchronized Materials materials() throws IOException {
        if (materials == null) {
            List<Selection> selections =
                    viewers.stream().map(viewer -> viewer.selection).toList();
            // Kept before any file is opened, so that a pass that fails there still gives back what it holds.
            materials = new Materials(
                    new ArrayList<>(),
                    Stream.generate(() -> source.store.allocate(pass.slice()))
                            .limit(batch())
                            .toList());
            int offset = 0;
            for (int table = 0; table < tables.size(); table++) {
                Layout layout = layouts.get(table);
                int from = offset;
                materials.tables.add(new OpenTable(
                        new OpenSlice(tables.get(table), source.located),
                        StripeProduct.of(layout, selections),
                        materials.replies.stream()
                                .map(reply -> reply.part(from, layout.replyBytes()))
                                .toList()));
                offset += layout.replyBytes();
            }
        }
        if (materials.tables.size() < tables.size()) {
            throw new IOException("its files could not be opened");
        }
        return materials;
    }

    private synchronized Optional<Materials> opened() {
        return Optional.ofNullable(materials);
    }

    private Place placeOf(int stripe) {
        int table = 0;
        int left = stripe;
        while (left >= layouts.get(table).stripes()) {
            left -= layouts.get(table++).stripes();
        }
        return new Place(table, left);
    }

    long storedBytes(int stripe) {
        Place place = placeOf(stripe);
        return tables.get(place.table).stream()
                .mapToLong(file -> file.format().storedBytes(place.stripe))
                .sum();
    }

    /** Null if the pass has failed. */
    @Nullable
    StoredStripe read(int stripe, LandingBuffer buffer) {
        try {
            if (source.closed) {
                throw new ClosedChannelException();
            }
            if (failure == null) {
                Place place = placeOf(stripe);
                StoredStripe rows =
                        materials().tables().get(place.table).files().read(place.stripe, buffer);
                shared.bytesRead.increment((double) storedBytes(stripe));
                return rows;
            }
        } catch (IOException | RuntimeException e) {
            fail(e);
        }
        return null;
    }

    /** Returns true to the worker that ends the last stripe. */
    boolean multiply(int stripe, @Nullable StoredStripe rows, Scratch scratch) {
        try {
            if (rows != null && failure == null) {
                Place place = placeOf(stripe);
                Layout layout = layouts.get(place.table);
                OpenTable open = materials().tables().get(place.table);
                open.product().multiply(place.stripe, rows, scratch, open.replies());
                shared.bytesXored.increment(
                        (double) batch() * layout.tilesIn(place.stripe) * layout.rows() * Layout.TILE_BYTES);
            }
        } catch (IOException | RuntimeException e) {
            fail(e);
        }
        return stripesLeft.decrementAndGet() == 0;
    }

    /** Pulling the slice again may mend a damaged or missing file, but not a lack of descriptors, say. */
    private void fail(Exception cause) {
        if (cause instanceof FileSystemException file
                && (file instanceof SliceFile.DamagedException || file instanceof NoSuchFileException)) {
            shared.unreadable.put(Path.of(requireNonNull(file.getFile())), InputFiles.describe(file));
        }
        failure = failure == null ? cause : failure;
    }

    /** Replies are delivered only if every stripe went well, so a bad disk never yields wrong bytes. */
    void finish() {
        List<Reply> replies = opened().map(Materials::replies).orElse(List.of());
        int delivered = 0;
        try {
            for (OpenTable table : opened().map(Materials::tables).orElse(List.of())) {
                table.product().close();
                table.files().close();
            }
            for (; delivered < replies.size() && failure == null; delivered++) {
                replies.get(delivered).finish(source.dispatcher.askedAt(viewers.get(delivered), pass.slice()));
                source.dispatcher.deliver(viewers.get(delivered), pass.slice(), replies.get(delivered));
            }
        } catch (IOException e) {
            failure = e;
        }
        if (failure == null) {
            source.collection.filesOf(pass.slice()).stream().map(source.located).forEach(shared::repaired);
            shared.passEnded(pass, batch());
        } else {
            shared.failedPasses.increment();
            LOG.log(
                    source.closed ? System.Logger.Level.DEBUG : System.Logger.Level.ERROR,
                    "the pass over slice " + pass.slice() + " failed: " + failure);
            replies.stream().skip(delivered).forEach(Reply::release);
            viewers.stream().skip(delivered).forEach(viewer -> source.dispatcher.deliver(viewer, pass.slice(), null));
        }
    }
}
