package popcorn.packager.video;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The ways to make sound that browsers play. They play its samples one after another from the film's start, whatever the
 * timestamps say, so a late start or a gap must be filled with silence.
 */
final class SoundConversions {
    /** The most that sound may stray from its timestamps; less is the rounding of containers. */
    private static final double MAX_DRIFT_SECONDS = 0.03;

    /** That, and an AAC frame or two: sound ends on a whole one. */
    private static final double END_TOLERANCE_SECONDS = 0.08;

    private static final int SAMPLE_RATE = 48_000;

    private final Ffmpeg ffmpeg;
    private final Scan scan;
    private final Track track;
    private final Frames source;

    /** Where the sound is read from, if not from the video itself, shifted to the video's clock. */
    private Ffmpeg.@Nullable Input apart;

    private int indexInInput;

    /** For a sound within the video. */
    SoundConversions(Ffmpeg ffmpeg, Scan scan, Track track, Path folder) throws IOException, InterruptedException {
        this(ffmpeg, scan, track, null, folder);
    }

    /** For a track of {@code sidecar}, which is shifted to the video's clock. */
    SoundConversions(Ffmpeg ffmpeg, Scan scan, Track track, Ffmpeg.@Nullable Input sidecar, Path folder)
            throws IOException, InterruptedException {
        this.ffmpeg = ffmpeg;
        this.scan = scan;
        this.track = track;
        apart = sidecar;
        indexInInput = track.index();
        Path file = sidecar == null ? scan.file : sidecar.file();
        source = Frames.ofSource(ffmpeg, file, track, Double.NEGATIVE_INFINITY);
        if (source.count() == 0) {
            throw new BrokenVideoException("its sound, in %s, cannot be decoded".formatted(track.codec()));
        }
        double first = source.firstSeconds();
        source.advance(sidecar == null ? 0 : -sidecar.shiftSeconds());
        // When the channels change, ffmpeg starts its filters anew, and they would fill all that went before with
        // silence.
        if (source.changeFormat()) {
            Path flattened = Files.createTempFile(folder, "sound", "");
            ffmpeg.convert(
                    List.of(new Ffmpeg.Input(file, -first)),
                    "-map 0:%d -ac 2 -ar %d -c:a pcm_s16le -f nut".formatted(track.index(), SAMPLE_RATE),
                    flattened,
                    seconds -> {});
            apart = new Ffmpeg.Input(flattened, source.firstSeconds());
            indexInInput = 0;
        }
    }

    /** Any input besides the video, for a film that begins then. */
    Optional<Ffmpeg.Input> input(double start) {
        return Optional.ofNullable(apart).map(input -> new Ffmpeg.Input(input.file(), input.shiftSeconds() - start));
    }

    /** The rate of a sound that {@link #mayCopy}. */
    double ownBps() {
        return 8 * scan.packets(track).bytes() / Math.max(scan.seconds(), 0.1);
    }

    boolean mayCopy(double start) {
        return track.mayPlayAsItIs()
                && apart == null
                && source.complaint().isEmpty()
                && source.driftSeconds() <= MAX_DRIFT_SECONDS
                && scan.packets(track).runs().getFirst().start() >= start - Scan.PRIMING_SECONDS
                && source.firstSeconds() <= start + MAX_DRIFT_SECONDS
                && !endsEarly()
                && !endsLate();
    }

    /** A browser waits at the end of a track that ends before the other. */
    private boolean endsEarly() {
        return source.endSeconds() < scan.endSeconds() - Timeline.MAX_GAP_SECONDS;
    }

    /** The film lasts as long as its picture and its main sound, and a further sound does not lengthen it. */
    private boolean endsLate() {
        return (apart != null || !track.equals(scan.sound))
                && source.endSeconds() > scan.endSeconds() + END_TOLERANCE_SECONDS;
    }

    /** Makes the result's sound of this number, counted from 0. */
    Conversion copy(double start, int number) {
        return conversion(
                "-map 0:%d -c:a:%d copy%s"
                        .formatted(
                                track.index(),
                                number,
                                scan.header.isBroadcast() ? " -bsf:a:%d aac_adtstoasc".formatted(number) : ""),
                number,
                track.sampleRate(),
                source.endSeconds() - start);
    }

    /** {@code input} is the number that {@link #input} has among ffmpeg's, if there is one. */
    Conversion encode(double start, double bps, int number, int input) {
        double end =
                (endsEarly() || endsLate() || source.endSeconds() <= start ? scan.endSeconds() : source.endSeconds())
                        - start;
        return conversion(
                "-map %d:%d -c:%s aac -ac:%<s 2 -ar:%<s %d -b:%3$s %d -filter:%3$s atrim=start=0%s,aresample=async=1:min_hard_comp=%s:first_pts=0%s"
                        .formatted(
                                apart == null ? 0 : input,
                                indexInInput,
                                "a:" + number,
                                SAMPLE_RATE,
                                Math.round(bps),
                                endsLate() ? ":end=" + Ffmpeg.decimal(end) : "",
                                Ffmpeg.decimal(MAX_DRIFT_SECONDS),
                                endsEarly() ? ",apad=whole_dur=" + Ffmpeg.decimal(end) : ""),
                number,
                SAMPLE_RATE,
                end);
    }

    private Conversion conversion(String options, int number, int sampleRate, double endSeconds) {
        return new Conversion() {
            @Override
            public String options() {
                return options;
            }

            @Override
            public Optional<String> fault(Path result) throws IOException, InterruptedException {
                return faultOf(
                        Frames.ofResult(ffmpeg, result, "a:" + number, sampleRate), endSeconds, 1024.0 / sampleRate);
            }
        };
    }

    /** Sound that has slipped against the picture ends at another time than it should. */
    private static Optional<String> faultOf(Frames made, double endSeconds, double frameSeconds) {
        if (made.firstSeconds() > MAX_DRIFT_SECONDS
                || Math.abs(made.endSeconds() - endSeconds) > Math.max(END_TOLERANCE_SECONDS, frameSeconds)) {
            return Optional.of("its sound runs from %s s to %s s, and should from 0 s to %s s"
                    .formatted(
                            Ffmpeg.decimal(made.firstSeconds()),
                            Ffmpeg.decimal(made.endSeconds()),
                            Ffmpeg.decimal(endSeconds)));
        }
        if (made.driftSeconds() > MAX_DRIFT_SECONDS || made.changeFormat()) {
            return Optional.of("its sound has gaps, or changes its channels");
        }
        return made.complaint();
    }
}
