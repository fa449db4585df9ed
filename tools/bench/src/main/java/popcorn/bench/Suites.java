package popcorn.bench;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import popcorn.base.io.Staged;
import popcorn.base.text.Table;

/** Runs one suite, from the top of the checkout, and prints its results as Markdown. */
public final class Suites {
    private static final Path TARGET = Path.of("tools", "bench", "target");

    private Suites() {}

    public static void main(String[] arguments) throws Exception {
        try (Staged scratch = Staged.folder(TARGET.resolve("scratch"))) {
            switch (arguments[0]) {
                case "kernel" -> KernelSuite.run();
                case "server" -> ServerSuite.run(scratch.path());
                case "network" -> NetworkSuite.run(scratch.path());
                case "memory" -> MemorySuite.run(scratch.path());
                case "pir" -> PirSuite.run();
                case "keys" -> KeySuite.run();
                case "planner" -> PlannerSuite.run(scratch.path());
                case "viewer" -> ViewerSuite.run(scratch.path());
                case "closing" -> ClosingSuite.run(scratch.path());
                case "failover" -> FailoverSuite.run(scratch.path());
                case "updates" -> UpdatesSuite.run(scratch.path(), TARGET.resolve("packages"));
                case "hostile" -> HostileSuite.run();
                case "sources" -> SourcesSuite.run(scratch.path());
                case "sealing" -> SealingSuite.run(scratch.path());
                case "weekly" -> new WeeklySuite(scratch.path(), URI.create(arguments[1])).run();
                case "collection" -> CollectionSuite.run(scratch.path());
                case "waiting" -> CollectionSuite.validate(scratch.path());
                case "soak" -> Soak.run(scratch.path());
                case "validate" -> new Validation(scratch.path()).run();
                default -> throw new IllegalArgumentException("no such suite: " + arguments[0]);
            }
        }
    }

    static void print(String heading, Table table) {
        System.out.println("\n" + heading + "\n\n" + table.markdown());
    }

    static String ratio(double ours, double theirs) {
        return String.format(Locale.ROOT, "%.2f", ours / theirs);
    }

    static <T> double median(List<T> rounds, ToDoubleFunction<T> figure) {
        return median(rounds.stream().mapToDouble(figure).boxed().toList());
    }

    static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }
}
