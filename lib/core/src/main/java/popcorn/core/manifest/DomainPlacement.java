package popcorn.core.manifest;

import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** For each slice of a collection, the machine of one domain that holds it in each lane, and the one that stands by. */
public record DomainPlacement(
        String name, List<List<String>> placement, @Nullable List<List<String>> standby) {
    /** The slices of each machine, second copies included. */
    public SortedMap<String, BitSet> machines() {
        return slicesOf(standby == null ? List.of(placement) : List.of(placement, standby));
    }

    /** The slices that a machine serves only when another is lost. */
    public BitSet standingBy(String machine) {
        return slicesOf(Stream.ofNullable(standby).toList()).getOrDefault(machine, new BitSet());
    }

    /** The slices that a machine serves in the first lane, and so gives to peers. */
    public BitSet inFirstLane(String machine) {
        var slices = new BitSet();
        IntStream.range(0, placement.size())
                .filter(slice -> placement.get(slice).getFirst().equals(machine))
                .forEach(slices::set);
        return slices;
    }

    private static SortedMap<String, BitSet> slicesOf(List<List<List<String>>> copies) {
        var machines = new TreeMap<String, BitSet>();
        for (List<List<String>> copy : copies) {
            for (int slice = 0; slice < copy.size(); slice++) {
                for (String machine : copy.get(slice)) {
                    machines.computeIfAbsent(machine, id -> new BitSet()).set(slice);
                }
            }
        }
        return machines;
    }

    boolean covers(int slices, int lanes) {
        return Stream.of(placement, standby)
                .filter(Objects::nonNull)
                .allMatch(copy -> copy.size() == slices && copy.stream().allMatch(holders -> holders.size() == lanes));
    }
}
