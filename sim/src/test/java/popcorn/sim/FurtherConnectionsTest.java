package popcorn.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import popcorn.plan.Plan;

class FurtherConnectionsTest {
    /** The plan's chunks last 2 s, and its startup delay is 15 s. */
    @Test
    void aViewerHasAsManyConnectionsAsItHasEverHadRequestsWaiting() {
        Plan plan = Plan.read(Path.of(System.getProperty("popcorn.root"), "sim/src/test/resources/plan.json"));
        var lane = new Lane(Stage.allIn(plan, false).getFirst(), new double[] {0, 3, 6}, 0, new Ticks(0, 1, 100));
        var connections = new FurtherConnections(lane, new int[] {0, 1, 2, 3, 40});

        connections.answered(0, 0, 3, 6.5);
        assertThat(connections.count())
                .as("the first has asked for four slices, the second for two")
                .isEqualTo(3 + 1);
        connections.answered(1, 0, 3, 7.5);
        assertThat(connections.count()).as("those are used again").isEqualTo(4);
        connections.answered(2, 0, 3, 12.5);
        assertThat(connections.count()).as("the third now waits for two").isEqualTo(5);
    }
}
