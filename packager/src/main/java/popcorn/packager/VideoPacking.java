package popcorn.packager;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import popcorn.core.io.Json;
import popcorn.core.io.Staged;
import popcorn.core.library.Manifest;
import popcorn.core.library.Sha256;
import popcorn.core.plan.Plan;
import popcorn.core.units.Figures;
import popcorn.jobs.Jobs;
import popcorn.media.Fitting;
import popcorn.media.Pipe;

/** Fits videos side by side, and keeps each result so that no later attempt repeats it. */
final class VideoPacking {
    /** An encoder keeps about so many cores busy. */
    private static final int CORES_PER_VIDEO = 4;

    private final Plan plan;
    private final Path folder;

    /** The record of a fitted video. */
    public record Fitted(int formatVersion, Manifest.Video video, boolean encoded) {}

    VideoPacking(Plan plan, Path folder) {
        this.plan = plan;
        this.folder = folder;
    }

    List<Source> run(List<Casting.Role> roles, Packager.Listener listener) throws IOException, InterruptedException {
        var names = new HashMap<Casting.Role, String>();
        for (Casting.Role role : roles) {
            names.put(
                    role,
                    Sha256.hex(
                            (Source.of(role.entry().name(), role.video().file().toAbsolutePath(), 1, null) + " "
                                            + pipe(role))
                                    .getBytes(UTF_8)));
        }
        Function<Casting.Role, Path> fileOf = role -> folder.resolve(requireNonNull(names.get(role)));
        List<Casting.Role> left = roles.stream()
                .filter(role -> !Files.exists(record(fileOf.apply(role))))
                .sorted(Comparator.comparingDouble(role -> -role.video().seconds()))
                .toList();
        if (left.size() < roles.size()) {
            listener.tell("Resuming: %d of %s fitted already."
                    .formatted(roles.size() - left.size(), Figures.count(roles.size(), "video")));
        }
        DoubleConsumer progress = listener.stage("Fitting");
        double total = left.stream().mapToDouble(role -> role.video().seconds()).sum();
        var done = new ConcurrentHashMap<Casting.Role, Double>();
        Jobs.run(
                left,
                Math.max(2, Runtime.getRuntime().availableProcessors() / CORES_PER_VIDEO),
                share -> {},
                role -> fit(role, fileOf.apply(role), share -> {
                    done.merge(role, share * role.video().seconds(), Math::max);
                    progress.accept(done.values().stream()
                                    .mapToDouble(seconds -> seconds)
                                    .sum()
                            / total);
                }));
        var sources = new ArrayList<Source>();
        int encoded = 0;
        for (Casting.Role role : roles) {
            Fitted fitted = Json.read(record(fileOf.apply(role)), Fitted.class, "record of fitting", 1);
            encoded += fitted.encoded() ? 1 : 0;
            sources.add(Source.of(
                    role.entry().name(), fileOf.apply(role), role.entry().parts(), fitted.video()));
        }
        listener.tell("Of %s, %d kept their picture as it was and %d were encoded again; none starves its decoder."
                .formatted(Figures.count(roles.size(), "video"), roles.size() - encoded, encoded));
        return sources;
    }

    private Pipe pipe(Casting.Role role) {
        return new Pipe(
                plan.library().chunkBytes(),
                plan.library().chunkSeconds(),
                role.entry().objects() * plan.layout().objectBytes(),
                plan.workload().playbackBufferSeconds() / 2);
    }

    private void fit(Casting.Role role, Path file, DoubleConsumer progress) throws IOException, InterruptedException {
        Fitting.Result result = new Fitting(role.video(), pipe(role), file, progress).run();
        Staged.write(
                record(file),
                Json.write(new Fitted(
                        1,
                        new Manifest.Video(
                                result.trial().seconds(), result.trial().type()),
                        result.encoded())));
    }

    private static Path record(Path fitted) {
        return fitted.resolveSibling(fitted.getFileName() + ".done");
    }
}
