package popcorn.planner.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import popcorn.planner.report.Document.Chart;
import popcorn.planner.report.Document.Mark;
import popcorn.planner.report.Document.Part;
import popcorn.planner.report.Document.Series;
import popcorn.sim.Run;
import popcorn.sim.Scenario;

/** One simulated run over time, with each fault marked where it begins. */
final class TimelineCharts {
    private final List<Run.Moment> moments;
    private final boolean hours;
    private final List<Mark> marks;

    private TimelineCharts(List<Run.Moment> moments, List<Scenario.Fault> faults) {
        this.moments = moments;
        double end = moments.getLast().seconds();
        hours = end > 4 * 3600;
        marks = faults.stream()
                .filter(fault -> fault.atSeconds() <= end)
                .map(fault -> new Mark(position(fault.atSeconds()), fault.machine() + " " + ReportText.fault(fault)))
                .toList();
    }

    static Part of(List<Run.Moment> moments, List<Scenario.Fault> faults) {
        var charts = new TimelineCharts(moments, faults);
        return new Part("The first run over time")
                .add(charts.chart("Load", "line", "viewers", "downloading", Run.Moment::viewers))
                .add(charts.chart(
                        "The busiest machine", "line", "%", "time in passes", moment -> 100 * moment.busiest()))
                .add(charts.chart("Batches of the first segment", "line", "queries", "largest", moment ->
                        (double) moment.firstSegmentBatch()))
                .add(charts.chart("Batches of any segment", "line", "queries", "largest", moment ->
                        (double) moment.largestBatch()))
                .add(charts.chart(
                        "Deadline slack; below zero, a pass ate into the playback buffer",
                        "signed",
                        "seconds",
                        "least",
                        Run.Moment::leastSlackSeconds));
    }

    private double position(double seconds) {
        return seconds / (hours ? 3600 : 60);
    }

    private Chart chart(
            String title, String style, String unit, String label, Function<Run.Moment, @Nullable Double> figure) {
        return new Chart(
                title,
                style,
                hours ? "hours" : "minutes",
                unit,
                moments.stream().map(moment -> position(moment.seconds())).toList(),
                List.of(new Series(
                        label,
                        moments.stream()
                                .map(figure)
                                .collect(Collectors.toCollection(ArrayList<@Nullable Double>::new)))),
                marks);
    }
}
