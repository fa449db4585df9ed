package popcorn.client.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import popcorn.base.units.Durations;
import popcorn.client.Delivery;
import popcorn.client.PopcornClient;
import popcorn.client.PopcornException;
import popcorn.client.Title;
import popcorn.client.cluster.SimulatedLibrary.Edition;
import popcorn.client.internal.download.Download;
import popcorn.client.internal.transport.Retry;
import popcorn.core.schedule.Pace;
import popcorn.core.scheme.DeliveryScheme;

/**
 * Privacy rules 1 to 5 and 11 to 13. Each seed draws a service with its collections and volumes, a pace, its faults and a move by the distributor, and then plays the same
 * run for two titles, or two sets, of which one may be spoiled. All that servers and eavesdroppers see must be the same, to the microsecond.
 */
class TimedTraceTest {
    private static final int SEEDS = 50 * Integer.getInteger("popcorn.depth");

    @TempDir
    Path folder;

    private int caught;

    /** What the distributor does about the title that it wants to catch. */
    private enum Move {
        NONE,
        /** Lists it in a class of its own. */
        MARK,
        /** The same, in a generation that appears once the viewer has chosen. */
        MARK_LATE,
        WITHDRAW_LATE,

        /** To another collection, if there is one. */
        MOVE_LATE,

        /** Lowers the collusion tolerance to 1, on the same domains or on two of them. */
        WEAKEN_LATE,
        /** Shows this viewer alone a manifest that marks it, and the true one once the viewer has chosen. */
        PRIVATE_MANIFEST
    }

    /** What goes wrong for the viewer alone. */
    private enum Mishap {
        NONE,
        SPOILED_CHUNK,
        FULL_DISK,
        /** One peer spoils the title, and another's copy may make up for it. */
        LYING_PEER
    }

    /** {@code failure} is null if the viewer got the right bytes. */
    private record Run(List<String> trace, IOException failure) {}

    static Stream<DeliveryScheme> schemes() throws ReflectiveOperationException {
        var all = new ArrayList<DeliveryScheme>();
        var types = new ArrayDeque<Class<?>>(List.of(DeliveryScheme.class));
        while (!types.isEmpty()) {
            Class<?> type = types.remove();
            if (type.isSealed()) {
                types.addAll(List.of(type.getPermittedSubclasses()));
            } else {
                all.add((DeliveryScheme) type.getConstructor().newInstance());
            }
        }
        return all.stream();
    }

    @ParameterizedTest
    @MethodSource("schemes")
    void anyTwoTitlesOfAClassLookAlikeWhateverFails(DeliveryScheme scheme) throws Exception {
        assertThat(DeliveryScheme.of(scheme.key())).isEqualTo(scheme);
        compare(scheme.toString(), SEEDS, random -> Topology.draw(scheme, random), false);
    }

    /** Fewer seeds, since each query is expanded by SEAL. */
    @ParameterizedTest
    @ValueSource(strings = {"stream", "blocks"})
    void soTheyDoWithOneDomainAndLyingPeers(String mode) throws Exception {
        compare(
                "one domain, " + mode,
                SEEDS / 10,
                random -> Topology.drawHomomorphic(DeliveryScheme.of(mode), random),
                false);

        Topology drawn = Topology.drawHomomorphic(DeliveryScheme.of(mode), new Random(1));
        var calm =
                new Scenario(drawn.withMachines(1, 1, false).with(drawn.extras().withPeers(2, 2)), Move.NONE, 1, true);
        caught = 0;
        assertThat(play(calm, List.of(2), 2, Mishap.LYING_PEER).trace())
                .containsExactlyElementsOf(
                        play(calm, List.of(1), 2, Mishap.NONE).trace());
        assertThat(caught).as("the liars that were named").isOne();
    }

    @Test
    void soDoAnyTwoSetsOfTheSameClasses() throws Exception {
        var blocks = new DeliveryScheme.Blocks();
        compare("sets", SEEDS / 5, random -> Topology.draw(blocks, random), true);
        compare("sets, one domain", SEEDS / 25, random -> Topology.drawHomomorphic(blocks, random), true);
    }

    /** How a download is cut off. */
    enum Break {
        NETWORK,
        /** The client is stopped, and another goes on from its journal. */
        STOP,
        /** The same, but the journal is some seconds behind. */
        KILL
    }

    /** Of each two titles one is short, so that it is cut off in its padding and the other in its content. */
    @ParameterizedTest
    @EnumSource(Break.class)
    void soTheyDoWhenResumedInThePaddingOrInAnotherGeneration(Break cut) throws Exception {
        int delivered = 0;
        int seeds = SEEDS / 10 + 1;
        for (int seed = 0; seed < seeds; seed++) {
            var random = new Random(new SplittableRandom(seed).nextLong());
            DeliveryScheme scheme = seed % 3 == 0 ? new DeliveryScheme.Relayed() : new DeliveryScheme.Direct();
            var scenario = new Scenario(
                    (seed == 1 ? Topology.drawHomomorphic(scheme, random) : Topology.draw(scheme, random))
                            .withSlices(16),
                    List.of(Move.NONE, Move.MARK_LATE, Move.WITHDRAW_LATE, Move.MOVE_LATE)
                            .get(seed % 4),
                    random.nextLong(),
                    false);
            boolean split = random.nextInt(3) == 0;
            int shortest = split ? SimulatedLibrary.FIRST_OF_TWO_PARTS : 1;
            int longest = (split ? SimulatedLibrary.FIRST_OF_FOUR_PARTS : SimulatedLibrary.FIRST_OF_TWO_PARTS) - 1;
            Mishap mishap = random.nextBoolean() ? Mishap.NONE : Mishap.SPOILED_CHUNK;
            Run usual = resume(scenario, cut, shortest, longest, Mishap.NONE);
            assertThat(resume(scenario, cut, longest, longest, mishap).trace())
                    .as("seed %d: %s, %s", seed, scenario, mishap)
                    .containsExactlyElementsOf(usual.trace());
            assertThat(usual.trace()).noneMatch(line -> line.contains("learn rows"));
            delivered += usual.failure() == null ? 1 : 0;
        }
        assertThat(delivered).as("all but those whose class was divided").isGreaterThan(seeds * 2 / 3);
    }

    private Run resume(Scenario scenario, Break cut, int title, int target, Mishap mishap) throws Exception {
        var dice = new Random(scenario.seed());
        Topology topology = scenario.topology();
        int spoiled = mishap == Mishap.SPOILED_CHUNK ? SimulatedLibrary.firstObjectOf(target) : -1;
        Edition second = Edition.honest(2).spoiling(spoiled);
        try (var cluster = new SimulatedCluster(
                new SimulatedLibrary(topology, Edition.honest(1).spoiling(spoiled)), scenario.seed(), folder)) {
            cluster.pace = scenario.pace();
            var journal = new MemoryJournal(cluster);
            IOException failure = cluster.clock.run(() -> {
                if (topology.extras().peering() != null) {
                    cluster.startPeers();
                    cluster.clock.sleep(Duration.ofSeconds(5));
                }
                try (PopcornClient client = cluster.connect()) {
                    client.useBitrate(client.bitrates().getLast());
                    Download download = journal.start(client, Integer.toString(title));
                    cluster.clock.sleep(Durations.ofSeconds(5 + 7 * dice.nextDouble()));
                    journal.frozen = cut == Break.KILL;
                    cluster.clock.sleep(Duration.ofSeconds(3));
                    if (cut != Break.STOP) {
                        cluster.network.unplug(0, 80);
                    }
                    if (cut != Break.NETWORK) {
                        download.suspend();
                    }
                    cluster.clock.sleep(Duration.ofSeconds(70));
                    switch (scenario.move()) {
                        case MARK_LATE -> cluster.replace(new SimulatedLibrary(topology, second.marking(0)));
                        case WITHDRAW_LATE ->
                            cluster.replace(new SimulatedLibrary(topology, second.withdrawing(target)));
                        case MOVE_LATE -> cluster.replace(new SimulatedLibrary(topology, second.moving(target)));
                        case NONE, MARK, WEAKEN_LATE, PRIVATE_MANIFEST -> {}
                    }
                    download = cut == Break.NETWORK ? download : journal.resume(client);
                    download.result();
                    assertThat(download.content(0))
                            .hasBinaryContent(cluster.published.getFirst().content(title));
                    return null;
                } catch (IOException e) {
                    return e;
                }
            });
            if (topology.domains() > 1) {
                cluster.network.trace.addAll(learnedByCoalitions(cluster, topology.tolerance()));
            }
            return new Run(cluster.network.trace, failure);
        }
    }

    private void compare(String what, int seeds, Function<Random, Topology> topologies, boolean sets) throws Exception {
        int delivered = 0;
        int disturbed = 0;
        for (long seed = 0; seed < seeds; seed++) {
            var random = new Random(new SplittableRandom(seed).nextLong());
            var scenario = new Scenario(
                    topologies.apply(random),
                    Move.values()[(int) (seed % Move.values().length)],
                    random.nextLong(),
                    false);
            int[] bounds = List.of(
                            new int[] {0, SimulatedLibrary.FIRST_OF_TWO_PARTS},
                            new int[] {0, SimulatedLibrary.FIRST_OF_TWO_PARTS},
                            new int[] {SimulatedLibrary.FIRST_OF_TWO_PARTS, SimulatedLibrary.FIRST_OF_FOUR_PARTS},
                            new int[] {SimulatedLibrary.FIRST_OF_FOUR_PARTS, SimulatedLibrary.TITLES})
                    .get(random.nextInt(4));
            List<Integer> titles = random.ints(bounds[0], bounds[1])
                    .distinct()
                    .limit(sets ? 4 : 2)
                    .boxed()
                    .toList();
            int target = titles.getLast();
            String context = "seed %d: %s, titles %s".formatted(seed, scenario, titles);

            Run usual = play(scenario, titles.subList(0, titles.size() / 2), target, Mishap.NONE);
            Mishap mishap = scenario.topology().extras().peering() != null && seed % 5 != 4
                    ? Mishap.LYING_PEER
                    : Mishap.values()[random.nextInt(Mishap.values().length - 1)];
            Run targeted = play(scenario, titles.subList(titles.size() / 2, titles.size()), target, mishap);

            // The one way out is to refuse, before anything is sent.
            boolean refused = scenario.move() == Move.MARK
                    && targeted.failure() instanceof PopcornException e
                    && e.reason() == PopcornException.Reason.ANONYMITY;
            assertThat(targeted.trace())
                    .as("%s, %s", context, mishap)
                    .containsExactlyElementsOf(
                            refused
                                    ? usual.trace().subList(0, usual.trace().indexOf("the viewer chooses") + 1)
                                    : usual.trace());
            assertThat(targeted.trace().contains("the viewer chooses"))
                    .as("%s: only a manifest that the domains have is listed", context)
                    .isEqualTo(scenario.move() != Move.PRIVATE_MANIFEST
                            && usual.trace().contains("the viewer chooses"));
            assertThat(mishap == Mishap.NONE
                            || mishap == Mishap.LYING_PEER
                            || targeted.failure() != null
                            || (target == 0 && mishap == Mishap.FULL_DISK))
                    .as(context)
                    .isTrue();
            delivered += usual.failure() == null ? 1 : 0;
            disturbed += usual.trace().stream()
                            .anyMatch(
                                    line -> line.matches(".* (5\\d\\d,|410,|it took|nothing answers|the connection).*"))
                    ? 1
                    : 0;
        }
        System.out.printf(
                "%s: of %d seeds, %d met a fault and %d delivered the title%n", what, seeds, disturbed, delivered);
        assertThat(List.of(delivered, disturbed))
                .as("the faults are felt, and most are ridden out")
                .allMatch(count -> count > seeds / 4);
    }

    /** In one that is {@code calm} no machine fails, so that a liar's copy always has an honest one beside it. */
    private record Scenario(Topology topology, Move move, long seed, boolean calm) {
        Pace pace() {
            return Pace.atMost(1 << Math.floorMod(seed >> 8, Pace.values().length));
        }
    }

    private Run play(Scenario scenario, List<Integer> titles, int target, Mishap mishap) throws Exception {
        var dice = new Random(scenario.seed());
        Topology topology = scenario.topology();
        int spoiled = mishap == Mishap.SPOILED_CHUNK ? SimulatedLibrary.firstObjectOf(target) : -1;
        Edition first = Edition.honest(1).spoiling(spoiled);
        Edition second = Edition.honest(2).spoiling(spoiled);
        try (var cluster = new SimulatedCluster(
                new SimulatedLibrary(topology, scenario.move() == Move.MARK ? first.marking(target) : first),
                scenario.seed(),
                folder)) {
            cluster.pace = scenario.pace();
            if (dice.nextBoolean()) {
                cluster.unpin();
            }
            if (scenario.move() == Move.PRIVATE_MANIFEST) {
                // Under the true one's date, and its name or another.
                byte[] wire = new SimulatedLibrary(
                                topology, (dice.nextBoolean() ? first : second.dated(first.packedAt())).marking(target))
                        .signed.toWire();
                cluster.network.intercept = call -> {
                    if (call.is("GET", "manifest")) {
                        call.answer(wire);
                    }
                    return call.is("GET", "manifest");
                };
            }
            cluster.diskBytes = mishap == Mishap.FULL_DISK ? 0 : Long.MAX_VALUE;
            IOException failure = cluster.clock.run(() -> {
                if (topology.extras().peering() != null) {
                    cluster.startPeers();
                    // Of each slice's two holders, one is among the first half.
                    cluster.machines.stream()
                            .filter(machine -> machine.peer != null && mishap == Mishap.LYING_PEER)
                            .limit(topology.extras().peering().peers() / 2)
                            .forEach(machine -> machine.peer.spoiledObject = SimulatedLibrary.firstObjectOf(target));
                    cluster.clock.sleep(Duration.ofSeconds(5));
                }
                try (PopcornClient client = cluster.connect()) {
                    client.requireAnonymity(2);
                    client.giveUpAfter(Retry.PATIENCE);
                    if (dice.nextBoolean()) {
                        client.useBitrate(client.bitrates().getLast());
                    }
                    List<Title> chosen = titles.stream()
                            .map(title -> client.find(title.toString()).orElseThrow())
                            .toList();
                    cluster.network.trace.add("the viewer chooses");
                    switch (scenario.move()) {
                        case NONE, MARK -> {}
                        case PRIVATE_MANIFEST -> cluster.network.intercept = call -> false;
                        case MARK_LATE -> cluster.publish(new SimulatedLibrary(topology, second.marking(target)));
                        case WITHDRAW_LATE ->
                            cluster.publish(new SimulatedLibrary(topology, second.withdrawing(target)));
                        case MOVE_LATE -> cluster.publish(new SimulatedLibrary(topology, second.moving(target)));
                        case WEAKEN_LATE ->
                            cluster.publish(new SimulatedLibrary(
                                    topology.tolerance() == 1
                                            ? topology
                                            : topology.withDomains(dice.nextBoolean() ? 2 : topology.domains(), 1),
                                    second));
                    }
                    if (!scenario.calm()) {
                        breakThings(cluster, dice);
                    }
                    Delivery delivery = chosen.size() == 1
                            ? cluster.watch(client, chosen.getFirst())
                            : cluster.fetchAll(client, chosen).getFirst();
                    assertThat(delivery.lyingPeers()).matches(liars -> liars.isEmpty() || mishap == Mishap.LYING_PEER);
                    caught += delivery.lyingPeers().size();
                    return null;
                } catch (IOException e) {
                    return e;
                }
            });
            if (topology.domains() > 1) {
                cluster.network.trace.addAll(learnedByCoalitions(cluster, topology.tolerance()));
            }
            return new Run(cluster.network.trace, failure);
        }
    }

    private static void breakThings(SimulatedCluster cluster, Random dice) {
        cluster.network.maxLatency = Duration.ofMillis(5L << dice.nextInt(8));
        cluster.network.lossShare = dice.nextInt(3) == 0 ? 0.05 : 0;
        for (int faults = 1 + dice.nextInt(3); faults > 0; faults--) {
            SimulatedMachine machine = cluster.machines.get(dice.nextInt(cluster.machines.size()));
            double at = dice.nextDouble()
                    * dice.nextDouble()
                    * 3
                    * (cluster.published
                                    .getFirst()
                                    .manifest()
                                    .collections()
                                    .getLast()
                                    .objectSeconds()
                            - 3.9);
            double lasting = dice.nextInt(10) == 0 ? 1000 : 10 * dice.nextDouble();
            switch (dice.nextInt(6)) {
                case 0, 1 -> cluster.outage(machine.id, at, lasting);
                case 2 -> {
                    cluster.after(at, () -> machine.silent = true);
                    cluster.after(at + lasting, () -> machine.silent = false);
                }
                case 3 -> cluster.after(at, machine::drain);
                case 4 -> cluster.lieAboutWhatIsReady(machine.id.substring(0, 2), dice.nextLong());
                default -> machine.failingPasses++;
            }
        }
    }

    /** A random share has about half its bits set. Two that differ in no more than two name the title's rows. */
    private static List<String> learnedByCoalitions(SimulatedCluster cluster, int tolerance) {
        List<Set<BitSet>> held = cluster.domains.stream()
                .map(domain -> cluster.sharesSentTo(domain.name()))
                .toList();
        var learned = new ArrayList<String>();
        for (int one = 0; one < held.size(); one++) {
            for (int other = one; other < (tolerance == 1 ? one + 1 : held.size()); other++) {
                for (BitSet share : held.get(one)) {
                    for (BitSet another : held.get(other)) {
                        BitSet difference = (BitSet) share.clone();
                        difference.xor(another);
                        if (!difference.isEmpty() && difference.cardinality() <= 2) {
                            learned.add("domains %d and %d learn rows %s".formatted(one, other, difference));
                        }
                    }
                }
            }
        }
        return learned;
    }
}
