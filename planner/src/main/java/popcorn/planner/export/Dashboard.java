package popcorn.planner.export;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.base.io.Json;
import popcorn.plan.Machine;
import popcorn.plan.MachineType;
import popcorn.plan.Plan;

/** A Grafana dashboard of one operator's machines, which sets what Prometheus has measured beside what the plan expects. */
record Dashboard(Operator operator) {
    private static final int SCHEMA_VERSION = 39;
    private static final int WIDTH = 12;
    private static final int HEIGHT = 8;
    private static final Map<String, String> SOURCE = new TreeMap<>(Map.of("type", "prometheus", "uid", "${source}"));

    private record Line(String label, String query) {}

    /** {@code unit} is as Grafana names it. */
    private record Panel(String title, String unit, List<Line> lines) {
        Panel(String title, String unit, Line... lines) {
            this(title, unit, List.of(lines));
        }
    }

    private static Line planned(String label, double figure) {
        return new Line(
                label,
                "vector(%s)"
                        .formatted(BigDecimal.valueOf(figure)
                                .round(new MathContext(4))
                                .toPlainString()));
    }

    private double overMachines(ToDoubleBiFunction<MachineType, Machine.Load> figure) {
        return operator.machines().stream()
                .filter(machine -> machine.load() != null)
                .mapToDouble(machine -> figure.applyAsDouble(operator.typeOf(machine), requireNonNull(machine.load())))
                .sum();
    }

    private List<Panel> ofDomain() {
        Plan plan = operator.plan();
        return List.of(
                new Panel(
                        "Downloads on the busiest machine",
                        "none",
                        new Line("now", "max(popcorn_viewers)"),
                        planned("planned viewers at the peak", plan.workload().concurrentViewers() / plan.lanes())),
                new Panel(
                        "Read from disks",
                        "Bps",
                        new Line("now", "sum(rate(popcorn_disk_read_bytes_total[5m]))"),
                        planned("planned at the peak", overMachines((type, load) -> load.disk() * type.readBps() / 8))),
                new Panel(
                        "Late passes",
                        "ops",
                        new Line("late", "sum(rate(popcorn_passes_late_total[5m]))"),
                        new Line("all", "sum(rate(popcorn_batch_size_count[5m]))")),
                new Panel(
                        "Waiting replies",
                        "decbytes",
                        new Line("in {{in}}", "sum by (in) (popcorn_reply_buffer_bytes)"),
                        planned("memory for them", overMachines((type, load) -> (double) type.replyMemoryBytes()))));
    }

    private List<Panel> ofKeyServer() {
        Plan plan = operator.plan();
        return List.of(
                new Panel(
                        "Viewings begun an hour",
                        "none",
                        new Line("now", "3600 * sum(rate(popcorn_viewings_total[15m]))"),
                        planned(
                                "planned at the peak",
                                3600
                                        * plan.workload().concurrentViewers()
                                        / plan.library().viewingSeconds())),
                new Panel(
                        "Time over a key",
                        "s",
                        new Line("the longest of late", "max(popcorn_key_answer_seconds_max)"),
                        planned("planned", plan.keyserver().fetchSeconds())),
                new Panel("Keys waiting", "none", new Line("{{machine}}", "popcorn_key_queue")),
                new Panel(
                        "Sessions given an hour",
                        "none",
                        new Line("by {{by}}", "3600 * sum by (by) (rate(popcorn_sessions_total[15m]))")));
    }

    private List<Panel> common() {
        return List.of(
                new Panel(
                        "Machines ready",
                        "none",
                        new Line("now", "sum(popcorn_ready)"),
                        planned("planned", operator.machines().size())),
                new Panel(
                        "Refusals",
                        "ops",
                        new Line("{{reason}}", "sum by (reason) (rate(popcorn_refusals_total[5m]))")),
                new Panel(
                        "Until a certificate expires",
                        "s",
                        new Line("{{port}}", "min by (port) (popcorn_certificate_expires_seconds) - time()")));
    }

    /** Grafana's keys are in camel case, so they are written from maps. */
    String json() {
        List<Panel> panels = Stream.concat((operator.keys() ? ofKeyServer() : ofDomain()).stream(), common().stream())
                .toList();
        return Json.write(sorted(Map.of(
                "title",
                "Popcorn: " + operator.name(),
                "uid",
                "popcorn-" + operator.name(),
                "schemaVersion",
                SCHEMA_VERSION,
                "refresh",
                "1m",
                "time",
                sorted(Map.of("from", "now-24h", "to", "now")),
                "templating",
                Map.of(
                        "list",
                        List.of(sorted(Map.of(
                                "name",
                                "source",
                                "label",
                                "Prometheus",
                                "type",
                                "datasource",
                                "query",
                                "prometheus")))),
                "panels",
                IntStream.range(0, panels.size())
                        .mapToObj(number -> placed(panels.get(number), number))
                        .toList())));
    }

    private static Map<String, Object> placed(Panel panel, int number) {
        return sorted(Map.of(
                "id",
                number + 1,
                "type",
                "timeseries",
                "title",
                panel.title,
                "datasource",
                SOURCE,
                "gridPos",
                sorted(Map.of("x", number % 2 * WIDTH, "y", number / 2 * HEIGHT, "w", WIDTH, "h", HEIGHT)),
                "fieldConfig",
                Map.of("defaults", sorted(Map.of("unit", panel.unit, "min", 0))),
                "targets",
                IntStream.range(0, panel.lines.size())
                        .mapToObj(line -> sorted(Map.of(
                                "refId",
                                Character.toString('A' + line),
                                "expr",
                                panel.lines.get(line).query,
                                "legendFormat",
                                panel.lines.get(line).label)))
                        .toList()));
    }

    /** So that the same plan gives the same file. */
    private static Map<String, Object> sorted(Map<String, Object> keys) {
        return new TreeMap<>(keys);
    }
}
