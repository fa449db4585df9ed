package popcorn.pir.batch;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Cuckoo insertion. It searches breadth first for a chain of moves, so it fails only where no placement exists. */
final class CuckooInsertion {
    private static final int NONE = -1;

    private final int[] choices;
    private final int copies;
    private final int[] occupants;

    CuckooInsertion(int[] choices, int copies, int buckets) {
        this.choices = choices;
        this.copies = copies;
        occupants = new int[buckets];
        Arrays.fill(occupants, NONE);
    }

    void insert(int record) {
        // For each bucket reached, the one whose occupant would move there.
        var reachedFrom = new HashMap<Integer, Integer>();
        var queue = new ArrayDeque<>(List.of(NONE));
        while (!queue.isEmpty()) {
            int from = queue.remove();
            int mover = from == NONE ? record : occupants[from];
            for (int i = 0; i < copies; i++) {
                int bucket = choices[mover * copies + i];
                if (reachedFrom.putIfAbsent(bucket, from) != null) {
                    continue;
                }
                if (occupants[bucket] == NONE) {
                    while (bucket != NONE) {
                        int before = requireNonNull(reachedFrom.get(bucket));
                        occupants[bucket] = before == NONE ? record : occupants[before];
                        bucket = before;
                    }
                    return;
                }
                queue.add(bucket);
            }
        }
    }

    Map<Integer, Integer> bucketsByRecord() {
        return IntStream.range(0, occupants.length)
                .filter(bucket -> occupants[bucket] != NONE)
                .boxed()
                .collect(Collectors.toMap(bucket -> occupants[bucket], bucket -> bucket));
    }
}
