package popcorn.packager.video;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import popcorn.mp4.TrackLabel;

/** A film's sounds, through the attempts to fit it. One whose copy does not play is encoded, and one that fails even so is left out, unless it is the last. */
final class Soundtracks {
    private static final double MIN_BPS = 16_000;
    private static final double MAX_BPS = 128_000;

    private final List<Sound> sounds = new ArrayList<>();
    private final Set<Sound> refused = new HashSet<>();
    private final Consumer<String> note;

    private record Sound(TrackChoice.Candidate candidate, SoundConversions conversions) {}

    /** How each is made in one attempt. */
    record Mix(List<Ffmpeg.Input> inputs, List<Conversion> conversions, BitSet copied) {
        String options() {
            return conversions.stream().map(Conversion::options).collect(Collectors.joining(" "));
        }
    }

    Soundtracks(Ffmpeg ffmpeg, Footage footage, Path scratch, Consumer<String> note)
            throws IOException, InterruptedException {
        this.note = note;
        List<TrackChoice.Candidate> candidates = footage.choice().sounds();
        for (TrackChoice.Candidate candidate : candidates) {
            try {
                sounds.add(new Sound(candidate, open(ffmpeg, footage, candidate, scratch)));
            } catch (BrokenVideoException e) {
                if (candidates.size() == 1
                        && candidate instanceof TrackChoice.Embedded only
                        && only.track().equals(footage.source().sound)) {
                    throw e;
                }
                note.accept("left out %s: %s".formatted(candidate.name(), e.getMessage()));
            }
        }
        Track main = footage.source().sound;
        if (sounds.isEmpty() && main != null) {
            var candidate = new TrackChoice.Embedded(main);
            sounds.add(new Sound(candidate, open(ffmpeg, footage, candidate, scratch)));
            note.accept("kept %s after all".formatted(candidate.name()));
        }
    }

    private static SoundConversions open(Ffmpeg ffmpeg, Footage footage, TrackChoice.Candidate candidate, Path scratch)
            throws IOException, InterruptedException {
        return switch (candidate) {
            case TrackChoice.Embedded embedded ->
                new SoundConversions(ffmpeg, footage.steady(), footage.steadySound(embedded.track()), scratch);
            case TrackChoice.Beside beside -> {
                Path file = beside.sidecar().file();
                Track track = Header.ofAny(ffmpeg, file).tracks().stream()
                        .filter(Track::isSound)
                        .findFirst()
                        .orElseThrow(() -> new BrokenVideoException("it has no sound"));
                yield new SoundConversions(
                        ffmpeg, footage.steady(), track, new Ffmpeg.Input(file, footage.ofSidecar(0)), scratch);
            }
        };
    }

    int count() {
        return sounds.size();
    }

    List<TrackLabel> labels() {
        return sounds.stream().map(sound -> sound.candidate().label()).toList();
    }

    /** Each that is encoded gets an eighth of the budget, and all together at most a third. */
    private double encodedBps(double budgetBps) {
        return Math.clamp(budgetBps / Math.max(8, 3 * sounds.size()), MIN_BPS, MAX_BPS);
    }

    private boolean copies(Sound sound, double start, boolean copy) {
        return copy && !refused.contains(sound) && sound.conversions().mayCopy(start);
    }

    /** The rate of all. With {@code copy}, here and in {@link #mix}, those that may be are copied. */
    double bps(double start, boolean copy, double budgetBps) {
        return sounds.stream()
                .mapToDouble(sound ->
                        copies(sound, start, copy) ? sound.conversions().ownBps() : encodedBps(budgetBps))
                .sum();
    }

    Mix mix(double start, boolean copy, double budgetBps) {
        var mix = new Mix(new ArrayList<>(), new ArrayList<>(), new BitSet());
        for (int number = 0; number < sounds.size(); number++) {
            SoundConversions ways = sounds.get(number).conversions();
            ways.input(start).ifPresent(mix.inputs()::add);
            mix.copied().set(number, copies(sounds.get(number), start, copy));
            mix.conversions()
                    .add(
                            mix.copied().get(number)
                                    ? ways.copy(start, number)
                                    : ways.encode(
                                            start,
                                            encodedBps(budgetBps),
                                            number,
                                            mix.inputs().size()));
        }
        return mix;
    }

    /** Has a mix's copies encoded from now on. Returns false if it had none. */
    boolean refuseCopies(Mix mix) {
        mix.copied().stream().mapToObj(sounds::get).forEach(refused::add);
        return !mix.copied().isEmpty();
    }

    /** Checks a result. If it returns false, the next mix will be another. */
    boolean confirm(Mix mix, Path result) throws IOException, InterruptedException {
        for (int number = 0; number < sounds.size(); number++) {
            Optional<String> fault = mix.conversions().get(number).fault(result);
            if (fault.isEmpty()) {
                continue;
            }
            if (mix.copied().get(number)) {
                refused.add(sounds.get(number));
            } else if (sounds.size() > 1) {
                note.accept("left out %s: once converted, %s"
                        .formatted(sounds.remove(number).candidate().name(), fault.get()));
            } else {
                throw new BrokenVideoException("once converted, " + fault.get());
            }
            return false;
        }
        return true;
    }
}
