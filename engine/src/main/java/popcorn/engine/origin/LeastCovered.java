package popcorn.engine.origin;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Chooses a peer's slices: those that the fewest others hold, in runs, and where it makes no difference those that it has. */
final class LeastCovered {
    private LeastCovered() {}

    /**
     * One of the origin's slices.
     *
     * @param fileBytes what it takes on disk, with checksums
     * @param others how many other peers hold it or are fetching it
     * @param held whether this peer does
     */
    record Candidate(int collection, int slice, long bytes, long fileBytes, int others, boolean held) {}

    /** Takes slices until it has its share, as far as the disk has room. */
    static List<BitSet> choose(
            List<Candidate> candidates, int collections, int replication, long shareBytes, long diskBytes) {
        List<BitSet> chosen = Stream.generate(BitSet::new).limit(collections).toList();
        long bytes = 0;
        long room = diskBytes;
        for (Candidate candidate : candidates.stream()
                .sorted(Comparator.<Candidate>comparingInt(each -> Math.min(each.others, replication))
                        .thenComparing(each -> !each.held)
                        .thenComparingInt(Candidate::others))
                .toList()) {
            if (bytes < shareBytes && candidate.fileBytes <= room) {
                chosen.get(candidate.collection).set(candidate.slice);
                bytes += candidate.bytes;
                room -= candidate.fileBytes;
            }
        }
        return chosen;
    }
}
