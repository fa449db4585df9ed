package popcorn.planner.model.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.plan.Domain;
import popcorn.plan.Library;
import popcorn.plan.Machine;
import popcorn.plan.PackedContent;
import popcorn.plan.Plan;
import popcorn.plan.Update;
import popcorn.planner.Fixtures;
import popcorn.planner.analysis.Curves;
import popcorn.planner.model.Plans;
import popcorn.planner.report.OutlookReport;
import popcorn.planner.report.PlanReport;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.UpdateRequest;
import popcorn.sim.Simulation;

/** Plans that follow another. */
class UpdateTest {
    private static final String LEAST = "library.min_anonymity=5";

    private static Plan update(Plan before, Map<Integer, Integer> seconds, boolean compact, String... overrides) {
        return Fixtures.draft(CollectionsTest.spec(seconds, overrides)
                .following(new UpdateRequest(before, Set.of(), compact, false)));
    }

    private static Map<Integer, Integer> twoClassesOfFive() {
        return IntStream.range(0, 10).boxed().collect(Collectors.toMap(title -> title, title -> title < 5 ? 40 : 300));
    }

    @Property(seed = "1", tries = 4, shrinking = ShrinkingMode.OFF)
    void weekAfterWeekTitlesKeepTheirClassAndSlicesTheirMachines(@ForAll long seed) {
        var random = new Random(seed);
        Map<Integer, Integer> seconds = CollectionsTest.mixed(random, 90);
        String[] keys = {
            LEAST, "library.withdrawal_margin=8", "library.growth=50%", "domains.*.spare_machines=" + random.nextInt(2)
        };
        Plan plan = CollectionsTest.plan(CollectionsTest.spec(seconds, keys));
        for (int week = 0; week < 6; week++) {
            seconds.remove(week);
            seconds.put(100 + week, 30 + random.nextInt(250));
            boolean compact =
                    plan.library().update() != null && plan.library().update().compactionAdvised();
            Plan before = plan;
            plan = update(before, seconds, compact, keys);
            Update update = plan.library().update();

            assertThat(List.of(update.added(), update.replaced(), update.withdrawn()))
                    .containsExactly(List.of("t" + (100 + week)), List.of(), List.of("t" + week));
            assertThat(update.from()).isEqualTo(before.library().contentId());
            assertThat(update.compacted().isEmpty()).isNotEqualTo(compact);
            assertThat(plan.library().entries())
                    .filteredOn(entry -> !entry.needsSealing())
                    .hasSize(89)
                    .allMatch(entry -> before.library()
                            .entry(entry.name())
                            .map(Library.Entry::inClass)
                            .equals(Optional.of(entry.inClass())));
            assertThat(plan.domains())
                    .extracting(Domain::placement, Domain::standby)
                    .isEqualTo(before.domains().stream()
                            .map(domain -> tuple(domain.placement(), domain.standby()))
                            .toList());
            assertThat(PackedContent.of(before).obstaclesToUpdate(plan)).isEmpty();
        }
        assertThat(Simulation.run(plan, seed).verdict().smooth()).isTrue();
    }

    @Test
    void aPremiereHasRoomInTheClassThatItJoins() {
        Plan before =
                Fixtures.draft(CollectionsTest.spec(twoClassesOfFive(), LEAST, "workload.concurrent_viewers=5000"));
        Map<Integer, Integer> seconds = twoClassesOfFive();
        seconds.put(10, 35);
        Plan after = update(
                before,
                seconds,
                false,
                LEAST,
                "workload.concurrent_viewers=5000",
                "workload.burst={viewers: 500, over: 10 s, title: t10}");

        assertThat(after.library().lengthClasses()).isEqualTo(2);
        assertThat(after.workload().burst().lengthClassesOf(after.library())).containsExactly(0);
    }

    @Test
    void theReportSaysWhatAnUpdateKeepsAndWhatWasPaidBefore() {
        String[] keys = {
            LEAST,
            "library.growth=10%",
            "workload.concurrent_viewers=5000",
            "domains=[{name: a, provider: hetzner}, {name: b, provider: scaleway}]"
        };
        Spec first = CollectionsTest.spec(twoClassesOfFive(), keys);
        Spec next = first.following(new UpdateRequest(Fixtures.draft(first), Set.of(), false, false));
        Plans plans = Plans.of(Fixtures.draft(next));
        String report = PlanReport.of(plans, false)
                .document(new OutlookReport(plans, Fixtures.appraisal(next), Curves.NONE, false).document())
                .text();

        assertThat(report)
                .contains("set-up fees, with those paid before", "counts under whole machines", "without --rebalance")
                .doesNotContain("once, set-up fees", "found no change");
        assertThat(report.substring(0, report.indexOf("\nCost")))
                .contains("right for up to 20% of that class's viewers");
    }

    @Test
    void moreViewersAddMachinesAndSlicesMoveOnlyToThose() {
        Plan before = CollectionsTest.plan(CollectionsTest.spec(twoClassesOfFive(), LEAST));
        Plan after = update(before, twoClassesOfFive(), false, LEAST, "workload.concurrent_viewers=6000");
        Domain old = before.domains().getFirst();
        Domain grown = after.domains().getFirst();
        List<String> ids = old.machines().stream().map(Machine::id).toList();

        assertThat(grown.machines()).extracting(Machine::id).containsAll(ids).hasSizeGreaterThan(ids.size());
        for (int slice = 0; slice < old.placement().size(); slice++) {
            assertThat(grown.placement().get(slice))
                    .filteredOn(ids::contains)
                    .isSubsetOf(old.placement().get(slice));
        }
        assertThat(Simulation.run(after, 1).verdict().smooth()).isTrue();
    }

    @Test
    void machinesStayThoughTheirTypeIsNoLongerOffered() {
        Plan before = CollectionsTest.plan(CollectionsTest.spec(
                twoClassesOfFive(), LEAST, "domains.a={name: a, provider: hetzner, machine_types: AX102-1}"));

        Plan after = update(
                before,
                twoClassesOfFive(),
                false,
                LEAST,
                "domains.a={name: a, provider: hetzner, machine_types: AX42-1}");

        assertThat(after.domains().getFirst().machineTypes())
                .isEqualTo(before.domains().getFirst().machineTypes());
        assertThat(after.warnings()).anyMatch(warning -> warning.startsWith("a keeps its AX102-1"));
    }

    @Test
    void theLeastClassSizeHoldsAfterEveryUpdate() {
        Map<Integer, Integer> seconds = twoClassesOfFive();
        Plan before = CollectionsTest.plan(CollectionsTest.spec(seconds, LEAST));
        seconds.remove(9);

        assertThatThrownBy(() -> update(before, seconds, false, LEAST))
                .hasMessageContaining("every class must keep 5 titles");
        assertThatThrownBy(() -> update(before, seconds, false, "library.min_anonymity=4"))
                .hasMessageContaining("cannot be updated");
        seconds.put(10, 40);
        assertThat(update(before, seconds, false, LEAST).library().entry("t10").map(Library.Entry::inClass))
                .as("a short title fills the gap")
                .contains(1);
    }

    @Test
    void aTitleThatIsTooLongIsRefusedWithTheShareThatWouldSplitIt() {
        Map<Integer, Integer> seconds = twoClassesOfFive();
        Plan before = CollectionsTest.plan(CollectionsTest.spec(seconds));
        seconds.put(10, 1000);

        assertThatThrownBy(() -> update(before, seconds, false)).hasMessageContaining("library.max_split_share: 10%");
        assertThat(update(before, seconds, false, "library.max_split_share=10%")
                        .library()
                        .fit()
                        .split())
                .isOne();
    }

    @ParameterizedTest
    @CsvSource({"0,100,have outgrown theirs", "10,1000,no collection holds more than"})
    void aTitleThatItsClassCannotHoldIsRefused(int title, int length, String message) {
        Map<Integer, Integer> seconds = twoClassesOfFive();
        Plan before = CollectionsTest.plan(CollectionsTest.spec(seconds, LEAST));
        seconds.put(title, length);

        assertThatThrownBy(() -> update(before, seconds, false, LEAST)).hasMessageContaining(message);
    }
}
