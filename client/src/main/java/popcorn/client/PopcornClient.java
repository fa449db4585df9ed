package popcorn.client;

import java.io.IOException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import popcorn.client.PopcornException.Reason;
import popcorn.core.AnswerIsNoException;
import popcorn.core.BadInputException;
import popcorn.core.io.Staged;
import popcorn.core.library.Manifest;
import popcorn.core.units.Durations;
import popcorn.core.wire.ClientConfig;
import popcorn.cpir.KeyScheme;
import popcorn.cpir.Seal;

/**
 * Fetches titles so that no server learns which.
 *
 * <p>What is sent, in what order, at what size and when is the same for every title. That holds so long as no two
 * domains pool what they see. It does not hide that you are watching, or when, or that you interrupt a download.
 *
 * <p>Safe for concurrent use. It needs Microsoft SEAL's C library to download, though not to list.
 */
public final class PopcornClient implements AutoCloseable {
    private final Transport transport;
    private final Directory directory;
    private final List<Title> titles;

    /** Built whole, so that the time to find a title does not show its place in the list. */
    private final Map<String, Title> byName = new HashMap<>();

    private @Nullable KeyScheme scheme;

    /** Hears how a download is going. It is called on the downloading thread, and cannot delay a request. */
    public interface Progress {
        /** Says that so many of the object's chunks have arrived. */
        void update(int chunks, int ofChunks);
    }

    private PopcornClient(Transport transport, Directory directory) {
        this.transport = transport;
        this.directory = directory;
        Manifest manifest = directory.manifest();
        titles = manifest.titles().stream()
                .map(listing -> new Title(listing, manifest.generation()))
                .toList();
        titles.forEach(title -> byName.put(title.name(), title));
        titles.forEach(title -> byName.putIfAbsent(composed(title.name()), title));
    }

    /** Reads a client.json, fetches the signed manifest, and confirms that every domain serves the same one. */
    public static PopcornClient connect(Path config) throws IOException, InterruptedException {
        var transport = new Transport();
        try {
            return new PopcornClient(transport, Directory.fetch(ClientConfig.read(config), transport));
        } catch (BadInputException | AnswerIsNoException e) {
            transport.close();
            throw new PopcornException(
                    e instanceof BadInputException ? Reason.SETUP : Reason.VERIFICATION, e.getMessage(), e);
        } catch (IOException | InterruptedException e) {
            transport.close();
            throw e;
        }
    }

    /** The whole catalog. It came with the manifest, so looking through it tells nobody anything. */
    public List<Title> titles() {
        return titles;
    }

    /** The title of exactly this name, whichever way its accents are composed. */
    public Optional<Title> find(String name) {
        return Optional.ofNullable(byName.getOrDefault(name, byName.get(composed(name))));
    }

    private static String composed(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFC);
    }

    /** How long after the start of a download a player can begin, and expect no stall. */
    public Duration startupDelay() {
        return Durations.ofSeconds(directory.manifest().timetable().startupDelaySeconds());
    }

    /** About how long a download takes. It is the same for every title. */
    public Duration downloadTime() {
        return Durations.ofSeconds(directory
                .manifest()
                .timetable()
                .playsAt(directory.manifest().layout().slices()));
    }

    /** As {@link #download(Title, Path, Progress)}, in silence. */
    public Delivery download(Title title, Path file) throws IOException, InterruptedException {
        return download(title, file, (chunks, ofChunks) -> {});
    }

    /**
     * Fetches, verifies and decrypts a title. The whole padded object is fetched at the plan's rate, and a failed check is
     * reported only after the last request. The file appears, or is replaced, only if all went well.
     *
     * @throws PopcornException if the title could not be had
     */
    public Delivery download(Title title, Path file, Progress progress) throws IOException, InterruptedException {
        if (!title.generation.equals(directory.manifest().generation())) {
            throw new IllegalArgumentException("the title is from another library");
        }
        try (Staged staged = Staged.file(file)) {
            Delivery delivery;
            try (var assembly = new Assembly(directory.manifest(), title.listing, staged.path())) {
                delivery = new Viewing(transport, directory, scheme(), title.id(), assembly).run(progress);
                assembly.verify();
            }
            staged.commit();
            return delivery;
        } catch (BadInputException e) {
            throw new PopcornException(Reason.SETUP, e.getMessage(), e);
        }
    }

    private synchronized KeyScheme scheme() {
        if (scheme == null) {
            scheme = new KeyScheme(Seal.get(), directory.manifest().layout().objects());
        }
        return scheme;
    }

    @Override
    public void close() {
        transport.close();
    }
}
