package popcorn.packager.video;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;
import popcorn.mp4.Movie;
import popcorn.mp4.TrackLabel;
import popcorn.plan.Languages;

/** The sounds and subtitles of a video that a spec's languages select, the preferred first. */
record TrackChoice(List<Candidate> sounds, List<Candidate> subtitles) {
    /** Where a track comes from. */
    sealed interface Candidate {
        TrackLabel label();

        /** For a note. */
        String name();
    }

    record Embedded(Track track) implements Candidate {
        @Override
        public TrackLabel label() {
            return track.label();
        }

        @Override
        public String name() {
            return track.describe().orElseThrow();
        }
    }

    record Beside(Sidecar sidecar) implements Candidate {
        @Override
        public TrackLabel label() {
            return sidecar.label();
        }

        @Override
        public String name() {
            return sidecar.name();
        }
    }

    /** Of the sounds that share a label, such as a film's stereo and its surround, only the first is kept. */
    static TrackChoice of(OwnTracks own, List<Sidecar> sidecars, Languages languages) {
        // The video's own sound is the likelier to be in step, and subtitles beside it the likelier to be corrected.
        List<Candidate> offered = Stream.concat(
                        own.sounds().stream().<Candidate>map(Embedded::new), beside(sidecars, Sidecar.Kind.SOUND))
                .toList();
        var byLabel = new LinkedHashMap<TrackLabel, Candidate>();
        offered.stream()
                .filter(sound -> languages.keepsSound(sound.label().language()))
                .forEachOrdered(sound -> byLabel.putIfAbsent(sound.label(), sound));
        return new TrackChoice(
                byLabel.isEmpty()
                        ? offered.stream().limit(1).toList()
                        : ordered(byLabel.values().stream(), languages, Movie.MAX_SOUNDS),
                ordered(
                        Stream.concat(
                                        beside(sidecars, Sidecar.Kind.SUBTITLES),
                                        own.subtitles().stream().map(Embedded::new))
                                .filter(subtitles -> languages.keepsSubtitles(
                                        subtitles.label().language())),
                        languages,
                        Movie.MAX_SUBTITLES));
    }

    private static Stream<Candidate> beside(List<Sidecar> sidecars, Sidecar.Kind kind) {
        return sidecars.stream().filter(sidecar -> sidecar.kind() == kind).map(Beside::new);
    }

    private static List<Candidate> ordered(Stream<Candidate> candidates, Languages languages, int most) {
        return candidates
                .sorted(Comparator.comparing(Candidate::label, order(languages)))
                .limit(most)
                .toList();
    }

    /** An unlabelled sound is most often the original, so it comes first. */
    static Comparator<TrackLabel> order(Languages languages) {
        return Comparator.comparingInt(label -> languages.rank(label.language()).orElse(-1));
    }

    List<Track> embeddedSounds() {
        return tracksOf(sounds.stream());
    }

    List<Track> embeddedSubtitles() {
        return tracksOf(subtitles.stream());
    }

    /** What is left out of the video and from beside it, for a person to read. */
    List<String> dropped(Scan scan, List<Sidecar> sidecars) {
        List<Candidate> all = Stream.concat(sounds.stream(), subtitles.stream()).toList();
        return Stream.concat(
                        scan.dropped(tracksOf(all.stream())).stream(),
                        sidecars.stream()
                                .filter(sidecar -> sidecar.isTrack() && !all.contains(new Beside(sidecar)))
                                .map(Sidecar::name))
                .toList();
    }

    private static List<Track> tracksOf(Stream<Candidate> candidates) {
        return candidates
                .flatMap(candidate ->
                        candidate instanceof Embedded embedded ? Stream.of(embedded.track()) : Stream.empty())
                .toList();
    }
}
