package popcorn.client.internal.store;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;
import popcorn.base.concurrent.Clock;
import popcorn.mp4.Movie;
import popcorn.mp4.TrackLabel;

/** Where the viewer was in each title, what they mean to watch, and the languages that they prefer. Safe for concurrent use. */
public final class History {
    private static final String FILE = PlayerFolder.Part.HISTORY.fileName();
    private static final int MAX_TITLES = 2000;

    /** A position comes every second while a film plays. */
    private static final double SAVING_SECONDS = 3;

    private final PlayerFolder folder;
    private final Clock clock;

    /** By {@link Card#key}, the latest last. */
    private final SequencedMap<String, Double> positions = new LinkedHashMap<>();

    private Preferences preferences = Preferences.NONE;
    private final SequencedSet<String> later = new LinkedHashSet<>();
    private Agenda agenda = new Agenda(null, null, null, null, List.of());
    private boolean paused;
    private long savedAtNanos;
    private boolean unsaved;

    /** No subtitles are wanted while that is null. */
    public record Preferences(
            @Nullable TrackLabel sound, @Nullable TrackLabel subtitles) {
        static final Preferences NONE = new Preferences(null, null);
    }

    /** One from release 0.1 has {@code showing} in the place of all that follows it. */
    record Saved(
            int formatVersion,
            Map<String, Double> positions,
            Preferences preferences,
            @Nullable String showing,
            @Nullable Agenda agenda,
            @Nullable List<String> later,
            @Nullable Boolean paused) {}

    public History(PlayerFolder folder, Clock clock) {
        this.folder = folder;
        this.clock = clock;
        savedAtNanos = clock.nanoTime();
        folder.read(FILE, Saved.class).ifPresent(saved -> {
            positions.putAll(saved.positions());
            preferences = saved.preferences();
            agenda = requireNonNullElse(saved.agenda(), new Agenda(null, null, saved.showing(), null, List.of()));
            later.addAll(requireNonNullElse(saved.later(), List.of()));
            paused = Boolean.TRUE.equals(saved.paused());
        });
    }

    public synchronized double positionIn(Card title) {
        return positions.getOrDefault(title.key(), 0.0);
    }

    /** The keys of the titles that have been watched, the latest first. */
    public synchronized List<String> recent() {
        return List.copyOf(positions.sequencedKeySet().reversed());
    }

    public synchronized void note(Card title, double seconds, boolean playing) {
        Double before = positions.putLast(title.key(), seconds);
        if (positions.size() > MAX_TITLES) {
            positions.pollFirstEntry();
        }
        unsaved |= before == null || before != seconds;
        if (!playing || clock.secondsSince(savedAtNanos) > SAVING_SECONDS) {
            flush();
        }
    }

    public synchronized Preferences preferences() {
        return preferences;
    }

    public synchronized void prefer(Movie.Kind kind, Optional<TrackLabel> label) {
        preferences = kind == Movie.Kind.SOUND
                ? new Preferences(label.orElse(null), preferences.subtitles())
                : new Preferences(preferences.sound(), label.orElse(null));
        unsaved = true;
        flush();
    }

    /** Whether the viewer had paused the film that is showing. */
    public synchronized boolean paused() {
        return paused;
    }

    public synchronized void setPaused(boolean now) {
        unsaved |= paused != now;
        paused = now;
    }

    /** By {@link Card#key}, the latest first. */
    public record Lists(List<Place> places, List<String> later) {
        public record Place(String key, double seconds) {}
    }

    public synchronized Lists lists() {
        return new Lists(
                positions.reversed().entrySet().stream()
                        .map(place -> new Lists.Place(place.getKey(), place.getValue()))
                        .toList(),
                List.copyOf(later.reversed()));
    }

    public synchronized void setForLater(Card title, boolean wanted) {
        unsaved |= wanted ? later.add(title.key()) : later.remove(title.key());
        if (later.size() > MAX_TITLES) {
            later.removeFirst();
        }
        flush();
    }

    public synchronized Agenda agenda() {
        return agenda;
    }

    public synchronized void keepTo(Agenda next) {
        if (!next.equals(agenda)) {
            agenda = next;
            unsaved = true;
            flush();
        }
    }

    public synchronized void flush() {
        try {
            save();
        } catch (IOException e) {
            // It is tried again with the next change, and a full disk is told of by the download that it stops.
        }
        savedAtNanos = clock.nanoTime();
    }

    private void save() throws IOException {
        if (unsaved && folder.lasting()) {
            folder.write(
                    FILE,
                    new Saved(
                            PlayerFolder.FORMAT_VERSION,
                            positions,
                            preferences,
                            null,
                            agenda,
                            List.copyOf(later),
                            paused));
        }
        unsaved = false;
    }

    public synchronized void forget(String key) throws IOException {
        unsaved |= positions.remove(key) != null;
        save();
    }

    /** The list for later stays. The old record goes first, so that a full disk cannot keep it. */
    public synchronized void clear() throws IOException {
        Files.deleteIfExists(folder.resolve(FILE));
        positions.clear();
        preferences = Preferences.NONE;
        unsaved = true;
        flush();
    }
}
