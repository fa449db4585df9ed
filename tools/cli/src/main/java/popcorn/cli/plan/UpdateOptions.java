package popcorn.cli.plan;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import popcorn.base.BadInputException;
import popcorn.packager.video.FormatTwoFingerprints;
import popcorn.plan.Plan;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.UpdateRequest;

/** The plan that a new one follows, and what else is asked of the update. */
final class UpdateOptions {
    @Option(
            names = "--from",
            paramLabel = "OLD_PLAN",
            description =
                    "Plan an update: titles keep their objects, and machines their slices. With {region} in the name, each region follows its own.")
    private @Nullable Path from;

    @Option(
            names = "--replace",
            paramLabel = "TITLE",
            description = "Pack this title again, though the plan sees no change in it.")
    private List<String> replaced = new ArrayList<>();

    @Option(names = "--compact", description = "Merge volumes, and drop the objects of withdrawn titles.")
    private boolean compact;

    @Option(names = "--rebalance", description = "Choose cycles and machines afresh, though slices then move.")
    private boolean rebalance;

    /** The spec for each of its regions, and each following its earlier plan if it has one. */
    List<Spec> applyTo(Spec spec) {
        if (from == null && (compact || rebalance || !replaced.isEmpty())) {
            throw new BadInputException(
                    "--replace, --compact and --rebalance are for an update. Name the plan in use with --from.");
        }
        var earlier = new HashMap<String, Plan>();
        earlierFiles(spec).forEach((region, file) -> earlier.put(region, Plan.read(file)));
        var changed = new HashSet<>(replaced);
        Path folder = spec.catalog().folder();
        if (folder != null && !earlier.isEmpty()) {
            Map.Entry<String, Path> first = earlierFiles(spec).firstEntry();
            changed.addAll(Folders.reading(() -> FormatTwoFingerprints.changed(
                    requireNonNull(earlier.get(first.getKey())).library(),
                    Files.getLastModifiedTime(first.getValue()).toInstant(),
                    folder,
                    spec.catalog().languages())));
            changed.removeIf(title -> !replaced.contains(title)
                    && spec.catalog().films().stream()
                            .noneMatch(film -> film.name().equals(title)));
        }
        if (earlier.values().stream()
                        .map(plan -> List.of(plan.library().contentId(), plan.layouts()))
                        .distinct()
                        .count()
                > 1) {
            throw new BadInputException(
                    "--from: the regions' plans are of different libraries, and one pack must serve them all. Name plans that one run wrote.");
        }
        return spec.regions().stream()
                .map(region -> Optional.ofNullable(earlier.get(region.region()))
                        .map(plan -> region.following(new UpdateRequest(plan, Set.copyOf(changed), compact, rebalance)))
                        .orElse(region))
                .toList();
    }

    boolean given() {
        return from != null;
    }

    List<Plan> followed() {
        return from == null ? List.of() : new RegionFiles("--from", from).plans();
    }

    private SequencedMap<String, Path> earlierFiles(Spec spec) {
        return from == null ? new LinkedHashMap<>() : new RegionFiles("--from", from).of(spec);
    }

    /** A region that follows no plan gets new machines, so an update never writes one. */
    void requireEarlierPlans(Spec spec, Set<String> written) {
        if (from != null && !earlierFiles(spec).keySet().containsAll(written)) {
            throw new BadInputException(
                    "--from names the plan of one region, and -o those of all. Put {region} in both names, or in neither.");
        }
    }

    /** Refuses an output that would replace an earlier plan, which is still needed if the update is given up. */
    void protect(Spec spec, Path output) throws IOException {
        for (Path earlier : earlierFiles(spec).values()) {
            if (Files.exists(output) && Files.isSameFile(output, earlier)) {
                throw new BadInputException("%s is the plan in use. Write to another file.".formatted(output));
            }
        }
    }
}
