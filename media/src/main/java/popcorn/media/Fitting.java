package popcorn.media;

import java.io.BufferedInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.DoubleConsumer;
import popcorn.core.BadInputException;
import popcorn.core.mp4.Box;
import popcorn.core.mp4.Encryptor;
import popcorn.core.mp4.Movie;
import popcorn.core.units.BitRate;

/** Turns one video into a key and an encrypted, fragmented MP4 that a pipe carries, encoding again only what will not fit. */
public final class Fitting {
    private static final double FRAGMENT_SECONDS = 0.2;

    // The container's cost, from the boxes that a fragment has; the trial has the last word.
    private static final double BYTES_PER_PACKET = 36;
    private static final double BYTES_PER_FRAGMENT = 300;

    private static final double MOST_SOUND_BPS = 128_000;
    private static final double LEAST_PICTURE_BPS = 16_000;

    /** The encoder may save up so many seconds of bits for a busy scene. */
    private static final double BUFFER_SECONDS = 2;

    private static final int MOST_ENCODINGS = 5;
    private static final double RETRY_SHARE = 0.8;

    private final VideoFile video;
    private final Pipe pipe;

    private final Path output;
    private final DoubleConsumer progress;

    /** What was made, and whether the picture had to be encoded again. */
    public record Result(Pipe.Trial trial, boolean encoded) {}

    /** {@code progress} hears the share of the video that the current attempt has done. */
    public Fitting(VideoFile video, Pipe pipe, Path output, DoubleConsumer progress) {
        this.video = video;
        this.pipe = pipe;
        this.output = output;
        this.progress = progress;
    }

    public Result run() throws IOException, InterruptedException {
        try {
            return fit(video.scan());
        } catch (Ffmpeg.Failed e) {
            throw new BadInputException(
                    "%s is broken: %s. Replace or remove it, and pack again.".formatted(video.file(), e.getMessage()),
                    e);
        }
    }

    private Result fit(VideoFile.Extent extent) throws IOException, InterruptedException {
        double seconds = Math.max(extent.longest(), FRAGMENT_SECONDS);
        double containerBps =
                8 * (extent.packets() * BYTES_PER_PACKET / seconds + BYTES_PER_FRAGMENT / FRAGMENT_SECONDS);
        double budgetBps = 8 * Math.min(pipe.bytesPerSecond(), pipe.roomBytes() / seconds) - containerBps;
        VideoFile.Track sound = video.sound();
        double ownSoundBps = 8 * extent.soundBytes() / seconds;
        double newSoundBps = sound == null ? 0 : Math.clamp(budgetBps / 8, 16_000, MOST_SOUND_BPS);
        boolean soundPlays = sound != null && sound.playable() && !extent.endsEarly(extent.soundSeconds());
        List<String> keptSound = List.of("-c:a", "copy");
        List<String> newSound = List.of(
                "-c:a",
                "aac",
                "-ac",
                "2",
                "-ar",
                "48000",
                "-b:a",
                whole(newSoundBps),
                "-af",
                "aresample=async=1:first_pts=0,apad=whole_dur=" + decimal(seconds));

        if (video.picture().playable()
                && !extent.endsEarly(extent.pictureSeconds())
                && extent.pictureBytes()
                        < Math.min((double) pipe.roomBytes(), pipe.bytesPerSecond() * seconds + pipe.chunkBytes())) {
            for (List<String> soundOptions : !soundPlays
                    ? List.of(newSound)
                    : ownSoundBps > newSoundBps ? List.of(keptSound, newSound) : List.of(keptSound)) {
                Pipe.Trial trial = convert(List.of("-c:v", "copy"), soundOptions, true);
                if (pipe.carries(trial)) {
                    return new Result(trial, false);
                }
            }
        }
        boolean keepSound = soundPlays && ownSoundBps <= budgetBps / 4;
        double pictureBps = 0.97 * budgetBps - (keepSound ? ownSoundBps : newSoundBps);
        for (int attempt = 0;
                attempt < MOST_ENCODINGS && pictureBps >= LEAST_PICTURE_BPS;
                attempt++, pictureBps *= RETRY_SHARE) {
            Pipe.Trial trial = convert(encoder(pictureBps, extent), keepSound ? keptSound : newSound, false);
            if (pipe.carries(trial)) {
                return new Result(trial, true);
            }
        }
        throw new BadInputException(
                "%s cannot be made to play at %s. Raise library.bitrate, library.chunk or workload.playback_buffer, and plan again."
                        .formatted(video.file(), new BitRate(8 * pipe.bytesPerSecond())));
    }

    /** Constant quality under a cap. The buffer starts nearly empty, as a viewer's does. */
    private List<String> encoder(double bps, VideoFile.Extent extent) {
        double startSeconds = Math.max(pipe.leadSeconds() - FRAGMENT_SECONDS, 0.1);
        String pad = extent.endsEarly(extent.pictureSeconds())
                ? ",tpad=stop_mode=clone:stop_duration=" + decimal(extent.longest() - extent.pictureSeconds())
                : "";
        return List.of(
                "-c:v",
                "libx264",
                "-preset",
                "faster",
                "-crf",
                "20",
                "-maxrate",
                whole(bps),
                "-bufsize",
                whole(bps * BUFFER_SECONDS),
                "-x264-params",
                "vbv-init=" + decimal(Math.min(0.9, startSeconds / BUFFER_SECONDS)),
                "-force_key_frames",
                "expr:gte(t,n_forced*4)",
                "-vf",
                "scale=2*ceil(iw/2):2*ceil(ih/2),format=yuv420p" + pad,
                "-fps_mode",
                "vfr");
    }

    private Pipe.Trial convert(List<String> picture, List<String> sound, boolean decodeToo)
            throws IOException, InterruptedException {
        // A name of its own, since the encoder of a killed attempt may still be writing.
        Path clear = output.resolveSibling(UUID.randomUUID() + ".mp4");
        List<String> pictureTrack = List.of("-map", "0:" + video.picture().index());
        var options = new ArrayList<>(pictureTrack);
        options.addAll(picture);
        VideoFile.Track heard = video.sound();
        if (heard != null) {
            options.addAll(List.of("-map", "0:" + heard.index()));
            options.addAll(sound);
        }
        options.addAll(List.of(
                "-map_metadata",
                "-1",
                "-map_chapters",
                "-1",
                "-tag:v",
                "avc1",
                "-f",
                "mp4",
                "-write_tmcd",
                "0",
                "-movflags",
                "frag_keyframe+delay_moov+default_base_moof+skip_trailer",
                "-frag_duration",
                whole(1e6 * FRAGMENT_SECONDS),
                Ffmpeg.url(clear)));
        if (decodeToo) {
            // Copying alone would pass a damaged picture on to viewers.
            options.addAll(pictureTrack);
            options.addAll(List.of("-fps_mode", "vfr", "-f", "null", "-"));
        }
        try {
            // Its progress goes to a pipe, so it stops when this process dies.
            Ffmpeg.run(
                    "ffmpeg",
                    List.of("-nostdin", "-y", "-xerror", "-progress", "pipe:1"),
                    video.file(),
                    options,
                    line -> {
                        if (line.matches("out_time_us=\\d+")) {
                            progress.accept(Math.min(
                                    1,
                                    Double.parseDouble(line.substring(line.indexOf('=') + 1)) / 1e6 / video.seconds()));
                        }
                    });
            encrypt(clear);
            return pipe.trial(output);
        } catch (IllegalArgumentException e) {
            throw new Ffmpeg.Failed(String.valueOf(e.getMessage()));
        } finally {
            Files.deleteIfExists(clear);
        }
    }

    private void encrypt(Path clear) throws IOException {
        byte[] key = new byte[Movie.KEY_BYTES];
        new SecureRandom().nextBytes(key);
        try (InputStream in = new BufferedInputStream(Files.newInputStream(clear));
                var out = new FileOutputStream(output.toFile())) {
            var encryptor = new Encryptor(
                    Box.readThrough(in, "moov").orElseThrow(() -> new Ffmpeg.Failed("it has no frames")), key);
            out.write(key);
            out.write(encryptor.head());
            for (Optional<byte[]> next = Box.readThrough(in, "mdat");
                    next.isPresent();
                    next = Box.readThrough(in, "mdat")) {
                out.write(encryptor.fragment(next.get()));
            }
            out.getFD().sync();
        }
    }

    private static String whole(double value) {
        return Long.toString(Math.round(value));
    }

    private static String decimal(double value) {
        return String.format(Locale.ROOT, "%.3f", value);
    }
}
