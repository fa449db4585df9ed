package popcorn.calibrate;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TurnsTest {
    private static final int ROUNDS = 11;
    private static final int TIMINGS = 3;

    private int turnsTaken;

    /** Its timings take so many seconds, times the machine's slowdown. */
    private static Probe probe(DoubleSupplier slowdown, double... seconds) {
        return new Probe() {
            @Override
            public List<Timing> timings() {
                return Arrays.stream(seconds)
                        .<Timing>mapToObj(each -> () -> each * slowdown.getAsDouble())
                        .toList();
            }

            @Override
            public String entry(double[] measured) {
                return Arrays.toString(measured);
            }

            @Override
            public void close() {}
        };
    }

    /** On a machine that is half as fast for so many rounds. Turns of no length have no warm-up. */
    private List<String> entries(int firstSlowTurn, int slowRounds) throws Exception {
        turnsTaken = 0;
        DoubleSupplier slowdown = () -> {
            int intoSpell = turnsTaken++ - firstSlowTurn;
            return intoSpell >= 0 && intoSpell < slowRounds * TIMINGS ? 2 : 1;
        };
        return new Turns(Duration.ZERO, ROUNDS)
                .take(List.of(probe(slowdown, 1, 3), probe(slowdown), probe(slowdown, 5)));
    }

    @Test
    void aLongSlowSpellShowsInEveryFigureAndAShortOneInNoneWheneverItComes() throws Exception {
        for (int start : IntStream.rangeClosed(0, (ROUNDS - 3) * TIMINGS).toArray()) {
            assertThat(entries(start, 3)).containsExactly("[2.0, 6.0]", "[]", "[10.0]");
            assertThat(entries(start, 2)).containsExactly("[1.0, 3.0]", "[]", "[5.0]");
        }
    }
}
