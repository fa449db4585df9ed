package popcorn.sim;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** When viewers arrive. Times are seconds from the end of warm-up. */
public sealed interface Traffic {

    /** Poisson arrivals at a constant rate, measured for so long, or if null for long enough to judge the plan. */
    record Steady(@Nullable Double seconds) implements Traffic {}

    /** Poisson arrivals whose rate follows straight lines through points, and repeats after the last. */
    record Curve(List<Point> points) implements Traffic {
        /** The rate at a time, as a multiple of the planned one. */
        public record Point(double atSeconds, double load) {}

        double seconds() {
            return points.getLast().atSeconds();
        }

        double loadAt(double time) {
            double within = time - Math.floor(time / seconds()) * seconds();
            Point before = points.getFirst();
            for (Point after : points) {
                if (after.atSeconds() > within && after.atSeconds() > before.atSeconds()) {
                    double along = Math.max(0, within - before.atSeconds()) / (after.atSeconds() - before.atSeconds());
                    return before.load() + along * (after.load() - before.load());
                }
                before = after;
            }
            return before.load();
        }
    }

    /**
     * The steady load, and on top of it a crowd that arrives at random within a stretch of time. The load goes on until enough
     * viewers have come to judge the plan.
     *
     * @param lengthClasses such a crowd comes for a title of each
     * @param parts that title's, for each of which the crowd comes again
     */
    record Burst(double viewers, double atSeconds, double overSeconds, List<Integer> lengthClasses, int parts)
            implements Traffic {}

    /** The steady load, judged on those who are watching at time 0 or arrive within so long after it. */
    record Moment(double seconds) implements Traffic {}

    /** Exactly these arrivals, in order, on an idle system. */
    record Replay(List<Double> seconds) implements Traffic {}
}
