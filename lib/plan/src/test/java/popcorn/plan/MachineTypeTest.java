package popcorn.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MachineTypeTest {
    private static final MachineType TYPE =
            Plan.read(PlanTest.STORED).domains().getFirst().machineTypes().getFirst();

    @Test
    void aMeasuredBatchTakesItsMeasuredTime() {
        for (MachineType.XorRate rate : TYPE.xor()) {
            assertThat(rate.batch() * 8 / TYPE.xorSeconds(rate.batch(), 1e9))
                    .isCloseTo(rate.gbps(), withinPercentage(1e-6));
        }
    }

    @Property(seed = "1", tries = 300)
    void aLargerBatchIsNeverQuickerAndNeverSlowerThanItsTwoHalves(@ForAll long seed) {
        var random = new Random(seed);
        double batch = Math.pow(10_000, random.nextDouble());
        double more = Math.pow(10_000, random.nextDouble());

        assertThat(TYPE.xorSeconds(batch + more, 1e9))
                .isBetween(
                        TYPE.xorSeconds(batch, 1e9),
                        (TYPE.xorSeconds(batch, 1e9) + TYPE.xorSeconds(more, 1e9)) * (1 + 1e-9));
    }

    @Test
    void onlyEstimatesMoveWithTheirRange() {
        assertThat(TYPE.xorEstimated()).isFalse();
        assertThat(TYPE.withEstimatesTimes(0.5)).isEqualTo(TYPE);
    }
}
