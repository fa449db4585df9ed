package popcorn.packager.video;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import popcorn.base.BadInputException;
import popcorn.base.io.InputFiles;
import popcorn.mp4.Cue;
import popcorn.mp4.Muxer;
import popcorn.packager.subtitles.CodePages;
import popcorn.packager.subtitles.Subtitles;
import popcorn.plan.TextFile;

/** A film's subtitles as plain text. Any that cannot be read is left out. */
final class SubtitleTracks {
    private static final int MAX_FILE_BYTES = 32 << 20;

    /** Three times what a fast speaker says. More is karaoke or typesetting, which makes no sense as plain text. */
    private static final double MAX_BYTES_PER_SECOND = 200;

    private static final int BYTES_ALLOWED_ANYWAY = 4096;
    private static final int BYTES_PER_CUE = 20;

    private final Footage footage;
    private final Consumer<String> note;

    /** On the steady clock. */
    private final List<Muxer.Subtitles> tracks = new ArrayList<>();

    SubtitleTracks(Ffmpeg ffmpeg, Footage footage, Path scratch, Consumer<String> note)
            throws IOException, InterruptedException {
        this.footage = footage;
        this.note = note;
        try {
            extract(ffmpeg, footage.source().file, footage.choice().embeddedSubtitles(), scratch);
        } catch (BrokenVideoException e) {
            note.accept("its subtitles cannot be read (%s)".formatted(e.getMessage()));
        }
        for (TrackChoice.Candidate candidate : footage.choice().subtitles()) {
            try {
                add(
                        candidate,
                        switch (candidate) {
                            case TrackChoice.Embedded within ->
                                read(
                                        candidate,
                                        new String(
                                                InputFiles.read(fileOf(within.track(), scratch), MAX_FILE_BYTES),
                                                UTF_8),
                                        footage::ofEmbedded);
                            case TrackChoice.Beside beside ->
                                read(candidate, textOf(beside.sidecar()), footage::ofSidecar);
                        });
            } catch (BrokenVideoException | BadInputException e) {
                note.accept("left out %s: %s".formatted(candidate.name(), StringUtils.stripEnd(e.getMessage(), ".")));
            }
        }
    }

    /** All in one pass over the file, and as they are stored wherever that is text. */
    private static void extract(Ffmpeg ffmpeg, Path file, List<Track> tracks, Path folder)
            throws IOException, InterruptedException {
        if (!tracks.isEmpty()) {
            ffmpeg.convert(
                    List.of(new Ffmpeg.Input(file, 0)),
                    tracks.stream()
                            .map(track -> "-map 0:%d %s %s"
                                    .formatted(
                                            track.index(),
                                            switch (track.codec()) {
                                                case "subrip" -> "-c:s copy -f srt";
                                                case "webvtt" -> "-c:s copy -f webvtt";
                                                case "ass" -> "-c:s copy -f ass";
                                                default -> "-c:s text -f srt";
                                            },
                                            track.equals(tracks.getLast())
                                                    ? ""
                                                    : fileOf(track, folder).getFileName()))
                            .collect(Collectors.joining(" ")),
                    fileOf(tracks.getLast(), folder),
                    seconds -> {});
        }
    }

    private static Path fileOf(Track track, Path folder) {
        return folder.resolve("subtitles-" + track.index());
    }

    private String textOf(Sidecar sidecar) {
        return TextFile.decode(
                InputFiles.read(sidecar.file(), MAX_FILE_BYTES),
                Path.of(sidecar.name()),
                CodePages.of(sidecar.label().language()),
                warning -> note.accept(StringUtils.stripEnd(warning, ".")));
    }

    private List<Cue> read(TrackChoice.Candidate candidate, String text, DoubleUnaryOperator steady)
            throws BrokenVideoException {
        Subtitles subtitles = Subtitles.parse(text)
                .orElseThrow(() -> new BrokenVideoException(
                        text.isBlank() ? "it has no text" : "it is not SubRip, WebVTT or SubStation Alpha"));
        subtitles.loss().ifPresent(loss -> note.accept("in %s, %s".formatted(candidate.name(), loss)));
        return subtitles.cues().stream()
                .map(cue -> {
                    long start = Math.round(1000 * steady.applyAsDouble(cue.startMillis() / 1000.0));
                    return new Cue(start, start + cue.endMillis() - cue.startMillis(), cue.text());
                })
                .toList();
    }

    private void add(TrackChoice.Candidate candidate, List<Cue> cues) throws BrokenVideoException {
        Scan film = footage.steady();
        List<Cue> within = cues.stream()
                .filter(cue ->
                        cue.startMillis() < 1000 * film.endSeconds() && cue.endMillis() > 1000 * film.startSeconds())
                .toList();
        if (within.isEmpty()) {
            throw new BrokenVideoException("it has no text within the film");
        }
        if (bytes(within) > BYTES_ALLOWED_ANYWAY + MAX_BYTES_PER_SECOND * film.seconds()) {
            throw new BrokenVideoException("it has more text than anyone could read");
        }
        // The same subtitles often lie both within a video and beside it.
        List<Muxer.Subtitles> namesakes = tracks.stream()
                .filter(track ->
                        track.label().plainLanguage().equals(candidate.label().language())
                                && track.label().role() == candidate.label().role())
                .toList();
        if (namesakes.stream().noneMatch(track -> track.cues().equals(within))) {
            tracks.add(new Muxer.Subtitles(
                    namesakes.isEmpty() ? candidate.label() : candidate.label().numbered(namesakes.size() + 1),
                    within));
        }
    }

    private static double bytes(List<Cue> cues) {
        return cues.stream()
                .mapToDouble(cue -> BYTES_PER_CUE + cue.text().getBytes(UTF_8).length)
                .sum();
    }

    double bytes() {
        return tracks.stream().mapToDouble(track -> bytes(track.cues())).sum();
    }

    /** For a film that begins then on the steady clock. */
    List<Muxer.Subtitles> from(double start) {
        long first = Math.round(1000 * start);
        long last = Math.round(1000 * footage.steady().endSeconds());
        return tracks.stream()
                .map(track -> new Muxer.Subtitles(
                        track.label(),
                        track.cues().stream()
                                .map(cue -> new Cue(
                                        cue.startMillis() - first, Math.min(last, cue.endMillis()) - first, cue.text()))
                                .toList()))
                .toList();
    }
}
