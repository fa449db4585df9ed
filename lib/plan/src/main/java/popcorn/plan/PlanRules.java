package popcorn.plan;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import popcorn.core.layout.Layout;
import popcorn.core.layout.PirKind;
import popcorn.core.manifest.Manifest;
import popcorn.core.schedule.Timetable;
import popcorn.core.scheme.DeliveryScheme;

/** What must hold between the parts of a plan, so that one edited by hand cannot mislead what reads it. */
final class PlanRules {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,62}");

    private PlanRules() {}

    static void check(Plan plan) {
        Library library = plan.library();
        Workload workload = plan.workload();
        require(library.extent().bitrateBps() > 0, "library.bitrate_bps must be positive");
        plan.scheme().check();
        Stream<MachineType> types = Stream.concat(
                plan.domains().stream().flatMap(domain -> domain.machineTypes().stream()),
                plan.scheme().peerFleet().stream().map(PeerFleet::type));
        require(
                plan.scheme().pirKind() != PirKind.HOMOMORPHIC
                        || types.allMatch(type ->
                                type.homomorphic() != null && type.homomorphic().sound() && type.cores() > 0),
                "with one domain, each machine type needs positive figures under homomorphic");
        require(
                library.entries().stream()
                        .allMatch(entry -> entry.objects() >= 1
                                && entry.objects() <= entry.parts()
                                && entry.parts() <= 2 * Layout.MAX_OBJECTS),
                "each of library.entries needs at least one object, and no fewer parts");
        checkCollections(plan);
        require(
                library.titles() >= 1 && titlesFit(library, plan.delivery()),
                "library.titles must be from 1 to library.objects");
        require(workload.concurrentViewers() > 0, "workload.concurrent_viewers must be positive");
        require(
                workload.stallProbability() > 0 && workload.stallProbability() < 1,
                "workload.stall_probability must be between 0 and 1");
        require(plan.lanes() >= 1 && plan.lanes() <= 4096, "lanes must be from 1 to 4096");
        Workload.Burst burst = workload.burst();
        require(
                burst == null
                        || (burst.viewers() > 0
                                && burst.overSeconds() > 0
                                && burst.requestsEach() >= 1
                                && burst.requestsEach() <= library.mostParts()
                                && burst.lengthClassesOf(library).stream()
                                        .allMatch(number -> number >= 0 && number < library.lengthClasses())),
                "workload.burst needs viewers, a time, one of the length classes and no more parts than a title has");
        var names = new HashSet<String>();
        var ids = new HashSet<String>();
        for (Domain domain : plan.domains()) {
            requireNewName(domain.name(), names, "domain name");
            require(
                    domain.placement().size() == library.extent().slices(),
                    "the placement of domain %s does not have one entry for each slice".formatted(domain.name()));
            checkMachines(domain.machines(), domain.machineTypes(), ids);
            List<List<String>> standby = domain.standby();
            require(
                    standby == null
                            || (standby.size() == library.extent().slices()
                                    && standby.stream().allMatch(holders -> holders.size() == plan.lanes())),
                    "the standby of domain %s does not have one entry for each slice and lane"
                            .formatted(domain.name()));
            var laneOf = new HashMap<String, Integer>();
            for (List<String> holders : domain.placement()) {
                require(
                        holders.size() <= plan.lanes(),
                        "domain %s places a slice more often than there are lanes".formatted(domain.name()));
                for (int lane = 0; lane < holders.size(); lane++) {
                    Integer earlier = laneOf.putIfAbsent(holders.get(lane), lane);
                    if (earlier != null && earlier != lane && holders.size() == plan.lanes()) {
                        throw new IllegalArgumentException("machine %s is in two lanes".formatted(holders.get(lane)));
                    }
                }
            }
        }
        require(
                Stream.ofNullable(plan.availability())
                        .flatMap(availability -> availability.parts().stream())
                        .map(Availability.Part::reliability)
                        .allMatch(each -> each.failureRate() >= 0 && each.repairSeconds() >= 0),
                "availability.parts needs failure rates and repair times that are not negative");
        require(plan.keyserver().fetchSeconds() > 0, "keyserver.fetch_seconds must be positive");
        checkMachines(plan.keyserver().machines(), plan.keyserver().machineTypes(), ids);
        checkKeyHosts(plan);
    }

    private static void checkKeyHosts(Plan plan) {
        List<Machine> keyServers = plan.keyserver().machines();
        Set<String> hosts = keyServers.stream()
                .flatMap(machine -> Stream.ofNullable(machine.host()))
                .collect(Collectors.toSet());
        long inOneDomain = plan.keyHosts().stream()
                .flatMap(domain -> domain.machines().stream())
                .filter(machine -> hosts.contains(machine.id()))
                .count();
        require(
                hosts.isEmpty() || inOneDomain == keyServers.size(),
                "if one key server has a host, each needs its own, and all in one domain");
    }

    private static void checkCollections(Plan plan) {
        Library library = plan.library();
        List<PlannedCollection> collections = library.collections();
        require(
                !collections.isEmpty()
                        && collections.size() <= Manifest.MAX_COLLECTIONS
                        && library.rungs() <= Manifest.MAX_RUNGS
                        && collections.size() % library.rungs() == 0,
                "library.collections needs an entry for each length class at each bitrate");
        for (int number = 0; number < collections.size(); number++) {
            checkCollection(plan, number);
        }
        require(
                library.extent().equals(Extent.of(collections)),
                "library.objects, slices, chunk_bytes, object_seconds and bitrate_bps do not match library.collections");
        require(library.viewingSeconds() > 0, "library.viewing_seconds must be positive");
        int lengthClasses = library.lengthClasses();
        require(
                library.entries().stream().allMatch(entry -> entry.inClass() >= 0 && entry.inClass() < lengthClasses)
                        && plan.segments().stream()
                                .allMatch(segment ->
                                        segment.inCollection() >= 0 && segment.inCollection() < collections.size()),
                "an entry or a segment names a collection that is not listed");
    }

    private static void checkCollection(Plan plan, int number) {
        PlannedCollection collection = plan.library().collections().get(number);
        require(
                collection.bitrateBps() > 0
                        && collection.requestShare() > 0
                        && collection.objectsPerRequest() >= 1
                        && !collection.volumes().isEmpty(),
                "each of library.collections needs a bitrate, a share of the requests and a volume");
        Layout layout = plan.layout(number);
        layout.check();
        Timetable timetable = plan.timetable(number);
        timetable.check(layout.slices());
        require(plan.delivery().fits(layout, plan.domains().size()), "scheme.domains does not match the domains");
        require(
                Math.abs(collection.objectSeconds() - timetable.playsAt(layout.slices())) < timetable.chunkSeconds(),
                "library.object_seconds does not match its slices, chunk_bytes and bitrate_bps");
        for (Segment segment : plan.segmentsOf(number)) {
            require(
                    Math.abs(segment.seconds() - timetable.playsAt(segment.slices()))
                            < 1.001 * timetable.chunkSeconds(),
                    "the seconds of the segment at slice %d do not match its slices".formatted(segment.firstSlice()));
        }
    }

    /** Small files share a block, and no two titles share a streamed object. */
    private static boolean titlesFit(Library library, DeliveryScheme delivery) {
        return switch (delivery) {
            case DeliveryScheme.Streamed streamed ->
                library.titles() <= library.extent().objects();
            case DeliveryScheme.Blocks blocks ->
                library.titles() == library.entries().size()
                        && library.collections().size() == 1;
        };
    }

    private static void checkMachines(List<Machine> machines, List<MachineType> types, Set<String> ids) {
        for (Machine machine : machines) {
            requireNewName(machine.id(), ids, "machine id");
            MachineType.named(machine.type(), types);
        }
        for (MachineType type : types) {
            Double egress = type.egressBps();
            boolean sound = type.cores() > 0
                    && type.memoryBytes() > 0
                    && type.readBps() > 0
                    && type.replyReadBps() > 0
                    && type.replyWriteBps() > 0
                    && (egress == null || egress > 0)
                    && type.servingCost().viewerSeconds() >= 0
                    && type.servingCost().connectionSeconds() >= 0
                    && type.servingCost().replySeconds() >= 0
                    && type.servingCost().throughputBps() > 0
                    && !type.xor().isEmpty();
            int batch = 0;
            for (MachineType.XorRate rate : type.xor()) {
                sound &= rate.batch() > batch && rate.gbps() > 0;
                batch = rate.batch();
            }
            require(sound, "machine type %s needs positive figures, and xor in order of batch".formatted(type.name()));
        }
    }

    private static void requireNewName(String name, Set<String> seen, String kind) {
        require(
                NAME.matcher(name).matches(),
                "%s '%s' may hold only letters, digits, dots and dashes".formatted(kind, name));
        require(seen.add(name), "%s '%s' is used twice".formatted(kind, name));
    }

    private static void require(boolean holds, String rule) {
        if (!holds) {
            throw new IllegalArgumentException(rule);
        }
    }
}
