package popcorn.client;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import popcorn.base.units.Durations;
import popcorn.client.internal.manifest.SignedCatalog;
import popcorn.client.internal.manifest.StatedDescriptions;
import popcorn.core.details.Description;
import popcorn.core.details.TitleName;
import popcorn.core.manifest.Listing;
import popcorn.mp4.Movie;

/**
 * A title in the library's public catalog.
 *
 * <p>A video is described as the page describes it: by what the distributor has stated, once {@link PopcornClient#fetchDetails}
 * has been called, and otherwise by what its name says, as in {@code Dark/Season 1/Dark S01E02 Lies.mkv}. All of this is the
 * distributor's text, so do not use it unchecked as a path or as markup. No method here sends anything.
 */
public final class Title {
    /** No file system has three longer steps, and the time to read a name grows faster than its length. */
    private static final int MOST_CHARACTERS_READ = 800;

    final SignedCatalog.Entry entry;
    private final StatedDescriptions stated;
    private volatile @Nullable Description described;

    Title(SignedCatalog.Entry entry, StatedDescriptions stated) {
        this.entry = entry;
        this.stated = stated;
    }

    /** {@return its place in the catalog of this generation of the library} */
    public int id() {
        return entry.id();
    }

    /** {@return its name, which for a library from a folder is its path there} Names may repeat. */
    public String name() {
        return entry.listing().name();
    }

    private Optional<Listing.Video> video() {
        return Optional.ofNullable(entry.listing().video());
    }

    private String videoName() {
        return video().isPresent() ? StringUtils.right(name(), MOST_CHARACTERS_READ) : "";
    }

    private Description description() {
        Description known = described;
        if (known == null) {
            known = stated.of(entry).or(TitleName.read(videoName()));
            described = known;
        }
        return known;
    }

    /**
     * {@return what to call it in a list, such as "Heat" for {@code Heat (1995).mkv}} It is the name if nothing better is
     * known. An episode's is its own title alone, so show its {@link #series}, {@link #season} and {@link #episode} too.
     */
    public String displayName() {
        return requireNonNullElse(description().title(), name());
    }

    /** {@return the year in which it came out} */
    public Optional<Integer> year() {
        return Optional.ofNullable(description().year());
    }

    /** {@return its genres, of which there are at most six} */
    public List<String> genres() {
        return requireNonNullElse(description().genres(), List.of());
    }

    /** {@return its synopsis, of at most 600 characters} */
    public Optional<String> synopsis() {
        return Optional.ofNullable(description().synopsis());
    }

    /** {@return the series of which it is an episode} */
    public Optional<String> series() {
        return Optional.ofNullable(description().series())
                .or(() -> episode()
                        .flatMap(number -> TitleName.seriesFolder(videoName()))
                        .map(Description::title));
    }

    /** {@return the number of its season, which is 0 for a special} */
    public Optional<Integer> season() {
        return Optional.ofNullable(description().season());
    }

    /** {@return its number as an episode} */
    public Optional<Integer> episode() {
        return Optional.ofNullable(description().episode());
    }

    /** {@return its poster, as a JPEG file} */
    public Optional<byte[]> poster() {
        return stated.posterOf(entry);
    }

    /** {@return the languages of its sound tracks, as tags like {@code pt-BR}} */
    public List<String> soundLanguages() {
        return video().map(Listing.Video::sounds).map(List::copyOf).orElse(List.of());
    }

    /** {@return the languages of its subtitles, as tags like {@code pt-BR}} */
    public List<String> subtitleLanguages() {
        return video().map(Listing.Video::subtitles).map(List::copyOf).orElse(List.of());
    }

    /**
     * {@return its length in bytes, without padding, at the highest bitrate} A saved video is a little shorter, since it is
     * written anew without its encryption.
     */
    public long bytes() {
        return entry.listing().bytes() - (entry.listing().video() == null ? 0 : Movie.KEY_BYTES);
    }

    /** {@return how long it plays, if it is a fitted video} */
    public Optional<Duration> runningTime() {
        return video().map(video -> Durations.ofSeconds(video.seconds()));
    }

    /** {@return how many objects are fetched for it} Servers see this number. */
    public int parts() {
        return entry.listing().parts();
    }

    /**
     * {@return about how long its download takes at the plan's rate, padding included} It is the same for every title
     * of its class. Replies that are ready early make it shorter.
     */
    public Duration downloadTime() {
        return Durations.ofSeconds(parts() * entry.collection().downloadSeconds());
    }

    /**
     * {@return how many listed titles it hides among, itself included: those of its collection and kind with as many
     * parts, which are its class} This client counts them, as far as their bytes do not overlap. At 1, the servers know
     * what is fetched. The count cannot tell a film from a decoy that nobody would watch.
     */
    public int anonymity() {
        return entry.anonymity().classSize();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Title title && entry.equals(title.entry);
    }

    @Override
    public int hashCode() {
        return entry.id();
    }

    /** Leaves the name out, so that a log line cannot give it away by accident. */
    @Override
    public String toString() {
        return "Title";
    }
}
