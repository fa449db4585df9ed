package popcorn.core.library;

import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import popcorn.core.schedule.Timetable;

/**
 * All that viewers and servers need to know about a generation. It is public, and signed by the distributor.
 *
 * @param packedAtEpochMillis orders the generations of one distributor
 */
public record Manifest(
        int formatVersion,
        Generation generation,
        long packedAtEpochMillis,
        Layout layout,
        Timetable timetable,
        int lanes,
        List<String> keyservers,
        List<Holdings> domains,
        List<Listing> titles,
        List<String> sliceSha256) {
    public static final int FORMAT_VERSION = 1;

    /** A title, its length, and the object that holds it. */
    public record Listing(String name, long bytes, int object) {}

    /** For each slice, the machine of one domain that holds it in each lane. */
    public record Holdings(String name, List<List<String>> placement) {
        /** The slices of each machine in a lane. */
        public SortedMap<String, BitSet> machinesIn(int lane) {
            var machines = new TreeMap<String, BitSet>();
            for (int slice = 0; slice < placement.size(); slice++) {
                machines.computeIfAbsent(placement.get(slice).get(lane), id -> new BitSet())
                        .set(slice);
            }
            return machines;
        }

        /** The slices of each machine, over all lanes. */
        public SortedMap<String, BitSet> machines() {
            var machines = new TreeMap<String, BitSet>();
            for (int lane = 0; lane < placement.getFirst().size(); lane++) {
                machines.putAll(machinesIn(lane));
            }
            return machines;
        }
    }

    public StripeFormat stripeFormat() {
        return new StripeFormat(layout, generation);
    }

    void check() {
        layout.check();
        timetable.check(layout.slices());
        boolean placed = lanes >= 1
                && domains.size() == layout.domains()
                && domains.stream()
                        .allMatch(domain -> domain.placement().size() == layout.slices()
                                && domain.placement().stream().allMatch(holders -> holders.size() == lanes));
        if (!placed || keyservers.isEmpty()) {
            throw new IllegalArgumentException("its machines do not match its layout");
        }
        for (Listing title : titles) {
            if (title.object() < 0
                    || title.object() >= layout.objects()
                    || title.bytes() < 0
                    || title.bytes() > layout.objectBytes()) {
                throw new IllegalArgumentException("a title does not fit its object");
            }
        }
    }
}
