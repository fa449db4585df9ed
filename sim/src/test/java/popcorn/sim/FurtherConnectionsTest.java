package popcorn.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.BitSet;
import org.junit.jupiter.api.Test;
import popcorn.core.schedule.SliceIndex;
import popcorn.plan.Plan;

class FurtherConnectionsTest {
    /** The plan's chunks last 2 s, and its startup delay is 15 s. */
    @Test
    void aViewerHasAsManyConnectionsAsItHasEverHadRequestsWaiting() {
        Plan plan = Plan.read(Path.of(System.getProperty("popcorn.root"), "lib/plan/src/test/resources/plan.json"));
        var lane = new Lane(Stage.allIn(plan, false).getFirst(), new double[] {0, 3, 6}, 0, new Ticks(0, 1, 100));
        var slices = new BitSet();
        slices.set(0, 4);
        slices.set(40);
        var connections = new FurtherConnections(lane, new SliceIndex(slices));

        assertThat(connections.answered(0, 0, 3, 6.5))
                .as("the first has asked for four slices, the second for two")
                .isEqualTo(3 + 1);
        assertThat(connections.answered(1, 0, 3, 7.5))
                .as("those are used again")
                .isZero();
        assertThat(connections.answered(2, 0, 3, 12.5))
                .as("the third now waits for two")
                .isEqualTo(1);
    }
}
