package popcorn.sim;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import popcorn.core.manifest.Peering;
import popcorn.plan.PeerFleet;

/** Which peers hold which slices: each takes its share as one run, where the one before left off, as an origin gives them out. */
final class PeerPlacement {
    private PeerPlacement() {}

    /** Slices of one collection that the same peers hold. {@code starters} are those of them whose run begins here. */
    record Piece(Stage stage, int first, int end, List<Integer> holders, List<Integer> starters) {
        int slices() {
            return end - first;
        }
    }

    /** Every slice is in one piece, which may have no holders. */
    static List<Piece> of(List<Stage> stages, PeerFleet peers) {
        List<Stage> stageOf = stages.stream()
                .flatMap(stage -> Collections.nCopies(stage.layout().slices(), stage).stream())
                .toList();
        long share = peers.peering()
                .shareOf(
                        stages.stream().map(Stage::layout).toList(),
                        stages.stream().map(Stage::timetable).toList());
        double room = Peering.SLICE_SHARE_OF_DISK * peers.type().storageBytes();
        List<List<Integer>> holders = Stream.<List<Integer>>generate(ArrayList::new)
                .limit(stageOf.size())
                .toList();
        for (int peer = 0, next = 0; peer < peers.count(); peer++) {
            long bytes = 0;
            for (int taken = 0; bytes < share && taken < stageOf.size(); taken++, next = (next + 1) % stageOf.size()) {
                bytes += stageOf.get(next).layout().sliceBytes();
                if (bytes > room) {
                    break;
                }
                holders.get(next).add(peer);
            }
        }
        var pieces = new ArrayList<Piece>();
        for (int first = 0, end = 1; first < stageOf.size(); end++) {
            Stage stage = stageOf.get(first);
            if (end == stage.firstSlice() + stage.layout().slices()
                    || !holders.get(end).equals(holders.get(first))) {
                List<Integer> before = first == stage.firstSlice() ? List.of() : holders.get(first - 1);
                pieces.add(new Piece(
                        stage,
                        first - stage.firstSlice(),
                        end - stage.firstSlice(),
                        holders.get(first),
                        holders.get(first).stream()
                                .filter(peer -> !before.contains(peer))
                                .toList()));
                first = end;
            }
        }
        return pieces;
    }
}
