package popcorn.packager.titles;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import popcorn.base.concurrent.Tasks;
import popcorn.base.io.FileVersion;
import popcorn.base.io.Json;
import popcorn.base.io.Staged;
import popcorn.base.io.TitleFolder;
import popcorn.base.units.Formats;
import popcorn.core.layout.CollectionId;
import popcorn.core.manifest.Listing;
import popcorn.mp4.Movie;
import popcorn.mp4.TrackLabel;
import popcorn.packager.job.FittedVideos;
import popcorn.packager.job.PackingListener;
import popcorn.packager.job.Provenance;
import popcorn.packager.job.Source;
import popcorn.packager.job.WorkKey;
import popcorn.packager.video.BrokenVideoException;
import popcorn.packager.video.DeliveryBudget;
import popcorn.packager.video.Ffmpeg;
import popcorn.packager.video.VideoFile;
import popcorn.packager.video.VideoFitter;
import popcorn.packager.video.VideoFolder;
import popcorn.plan.Languages;
import popcorn.plan.Library;
import popcorn.plan.Plan;
import popcorn.plan.PlannedCollection;
import popcorn.plan.SourceIndex;

/** Fits videos side by side, each to every rung, and keeps each result so that no later attempt repeats it. */
final class VideoPacking {
    /** An encoder keeps about so many cores busy. */
    private static final int CORES_PER_VIDEO = 4;

    /** It is part of each result's name, so a video that was fitted by earlier rules is fitted again. */
    private static final int FORMAT_VERSION = 3;

    private final Plan plan;
    private final Ffmpeg ffmpeg;
    private final SourceIndex index;
    private final FittedVideos earlier;
    private final boolean skipBroken;
    private final boolean whole;
    private final PackingListener listener;
    private final Queue<TitleFolder.Unreadable> broken = new ConcurrentLinkedQueue<>();

    /** The record of a fitted video. */
    public record Fitted(int formatVersion, Listing.Video video, boolean encoded, List<String> notes) {}

    /** {@code whole} says that the videos are all that the library will have. */
    VideoPacking(
            Plan plan,
            SourceIndex index,
            FittedVideos earlier,
            boolean skipBroken,
            boolean whole,
            PackingListener listener)
            throws InterruptedException {
        this.index = index;
        this.earlier = earlier;
        this.whole = whole;
        this.plan = plan;
        ffmpeg = Ffmpeg.locate();
        this.skipBroken = skipBroken;
        this.listener = listener;
    }

    /** Tells of a broken video at once, since the end may be hours away. */
    void broken(TitleFolder.Unreadable video) {
        broken.add(video);
        listener.warn(
                skipBroken
                        ? VideoFolder.skipped(video)
                        : "%s is broken; the other videos are fitted meanwhile.".formatted(video.path()));
    }

    /** A video's files, as they were when they were hashed. */
    private record Original(List<FileVersion> files, Provenance provenance) {}

    /** One video at one bitrate, and the file that it is kept in. */
    private record Rendition(
            VideoMatcher.Match match, Original original, int collection, DeliveryBudget pipe, Path file) {
        Path record() {
            return file.resolveSibling(file.getFileName() + ".done");
        }

        boolean isDone() {
            return Files.exists(record());
        }
    }

    List<Source> run(List<VideoMatcher.Match> matches, Path folder) throws IOException, InterruptedException {
        Languages languages = plan.library().packedLanguages();
        index.hashAll(
                matches.stream()
                        .flatMap(match -> match.video().files(languages).stream())
                        .map(FileVersion::path)
                        .toList(),
                listener.stage("Hashing"));
        var ladders = new ArrayList<List<Rendition>>();
        var copies = new HashMap<String, Integer>();
        for (VideoMatcher.Match match : matches) {
            var original =
                    new Original(match.video().files(languages), match.video().provenance(languages, index));
            ladders.add(
                    ladder(match, original, copies.merge(original.provenance().sha256(), 1, Integer::sum), folder));
        }
        long resumed = ladders.stream().filter(VideoPacking::isDone).count();
        recover(ladders.stream()
                .flatMap(List::stream)
                .filter(rendition -> !rendition.isDone())
                .toList());
        List<List<Rendition>> left = ladders.stream()
                .filter(ladder -> !isDone(ladder))
                .sorted(Comparator.comparingDouble(ladder -> -seconds(ladder.getFirst())))
                .toList();
        if (resumed > 0) {
            listener.tell(
                    "Resuming: %d of %s fitted already.".formatted(resumed, Formats.count(matches.size(), "video")));
        }
        DoubleConsumer progress = listener.stage("Fitting");
        double total = left.stream()
                .flatMap(List::stream)
                .filter(rendition -> !rendition.isDone())
                .mapToDouble(VideoPacking::seconds)
                .sum();
        var done = new DoubleAdder();
        Tasks.limited(
                left,
                Math.max(2, Runtime.getRuntime().availableProcessors() / CORES_PER_VIDEO),
                share -> {},
                ladder -> {
                    for (Rendition rendition : ladder) {
                        var furthest = new DoubleAccumulator(Math::max, 0);
                        if (!rendition.isDone()
                                && !fit(rendition, share -> {
                                    done.add(Math.max(0, share - furthest.get()) * seconds(rendition));
                                    furthest.accumulate(share);
                                    progress.accept(done.sum() / total);
                                })) {
                            break;
                        }
                    }
                });
        List<List<Rendition>> fitted =
                ladders.stream().filter(VideoPacking::isDone).toList();
        if (!broken.isEmpty() && (!skipBroken || (whole && fitted.isEmpty()))) {
            throw VideoFolder.refusal(broken, !whole || !fitted.isEmpty());
        }
        return sources(fitted);
    }

    /**
     * The lowest rung comes first, since that is the likeliest to fail. Each is named by content, so a video that is renamed
     * meanwhile is not fitted again. {@code copy} tells apart the titles that have the same.
     */
    private List<Rendition> ladder(VideoMatcher.Match match, Original original, int copy, Path folder) {
        return plan.library().ladderOf(match.entry().inClass()).stream()
                .map(CollectionId::number)
                .map(collection -> {
                    PlannedCollection planned = plan.library().collections().get(collection);
                    var pipe = new DeliveryBudget(
                            planned.chunkBytes(),
                            planned.chunkSeconds(),
                            match.entry().objects() * plan.layout(collection).objectBytes(),
                            plan.workload().playbackBufferSeconds() / 2);
                    String name = new WorkKey()
                            .with(FORMAT_VERSION)
                            .with(original.provenance().sha256())
                            .with(copy)
                            .with(pipe.chunkBytes())
                            .with(pipe.chunkSeconds())
                            .with(pipe.roomBytes())
                            .with(pipe.leadSeconds())
                            .hex();
                    return new Rendition(match, original, collection, pipe, folder.resolve(name));
                })
                .toList();
    }

    /** Takes what another library has, wherever that plays by this plan too. */
    private void recover(List<Rendition> renditions) throws IOException, InterruptedException {
        Set<Path> found = earlier.recover(renditions.stream()
                .map(each -> new FittedVideos.Wanted(
                        each.match().entry().name(),
                        each.original().provenance(),
                        each.pipe().bytesPerSecond(),
                        each.file()))
                .toList());
        int taken = 0;
        for (Rendition rendition :
                renditions.stream().filter(each -> found.contains(each.file())).toList()) {
            DeliveryBudget.Trial trial = rendition.pipe().trial(rendition.file());
            if (rendition.pipe().carries(trial)) {
                record(rendition, new VideoFitter.Result(trial, false, List.of()));
                taken++;
            }
        }
        if (!found.isEmpty()) {
            listener.tell("Took %s from the earlier library%s."
                    .formatted(
                            Formats.count(taken, "fitted video"),
                            taken == found.size()
                                    ? ""
                                    : "; %d more would not play by this plan, and are fitted again"
                                            .formatted(found.size() - taken)));
        }
    }

    private static void record(Rendition rendition, VideoFitter.Result result) {
        Staged.write(
                rendition.record(),
                Json.write(new Fitted(
                        FORMAT_VERSION,
                        listed(result.trial().seconds(), result.trial().movie()),
                        result.encoded(),
                        result.notes())));
    }

    private static boolean isDone(List<Rendition> ladder) {
        return ladder.stream().allMatch(Rendition::isDone);
    }

    private static double seconds(Rendition rendition) {
        return rendition.match().video().seconds();
    }

    private List<Source> sources(List<List<Rendition>> ladders) {
        var sources = new ArrayList<Source>();
        int encoded = 0;
        for (List<Rendition> ladder : ladders) {
            Library.Entry entry = ladder.getFirst().match().entry();
            var notes = new LinkedHashSet<String>();
            for (Rendition rendition : ladder) {
                Fitted fitted = Json.read(rendition.record(), Fitted.class, "record of fitting", FORMAT_VERSION);
                encoded += fitted.encoded() ? 1 : 0;
                notes.addAll(fitted.notes());
                sources.add(new Source(
                        entry.name(),
                        rendition.collection(),
                        FileVersion.of(rendition.file()),
                        entry.parts(),
                        fitted.video(),
                        rendition.original().provenance()));
            }
            if (!notes.isEmpty()) {
                listener.tell("%s: %s.".formatted(entry.name(), String.join("; ", notes)));
            }
        }
        int rungs = plan.library().rungs();
        listener.tell("Fitted %s. Picture kept as it was: %d. Encoded again: %d. None starves its decoder."
                .formatted(
                        rungs == 1
                                ? Formats.count(ladders.size(), "video")
                                : "%s (one for each video and bitrate)"
                                        .formatted(Formats.count(sources.size(), "rendition")),
                        sources.size() - encoded,
                        encoded));
        return sources;
    }

    /** Returns false if the video is broken. */
    private boolean fit(Rendition rendition, DoubleConsumer progress) throws IOException, InterruptedException {
        VideoFile video = rendition.match().video();
        VideoFitter.Result result;
        try {
            result = VideoFitter.run(
                    ffmpeg, video, plan.library().packedLanguages(), rendition.pipe(), rendition.file(), progress);
        } catch (BrokenVideoException e) {
            Files.deleteIfExists(rendition.file());
            broken(new TitleFolder.Unreadable(
                    rendition.match().entry().name(), video.file(), String.valueOf(e.getMessage())));
            return false;
        }
        for (FileVersion file : rendition.original().files()) {
            file.requireCurrent();
        }
        record(rendition, result);
        progress.accept(1);
        return true;
    }

    private static Listing.Video listed(double seconds, Movie movie) {
        return new Listing.Video(
                seconds, movie.type(), languages(movie, Movie.Kind.SOUND), languages(movie, Movie.Kind.SUBTITLES));
    }

    private static @Nullable List<String> languages(Movie movie, Movie.Kind kind) {
        List<String> tags = movie.tracks(kind).stream()
                .map(Movie.Track::label)
                .filter(TrackLabel::hasLanguage)
                .map(TrackLabel::plainLanguage)
                .distinct()
                .toList();
        return tags.isEmpty() ? null : tags;
    }
}
