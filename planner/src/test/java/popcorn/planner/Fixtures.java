package popcorn.planner;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import popcorn.core.io.Json;
import popcorn.core.plan.Plan;
import popcorn.planner.command.PlannerCommand;
import popcorn.planner.spec.Spec;
import popcorn.planner.spec.SpecReader;
import popcorn.terminal.Commands;

/** The files that tests start from, and a way to run the command. */
public final class Fixtures {
    private Fixtures() {}

    public record Outcome(int status, String out, String err) {
        public JsonNode json() throws IOException {
            return new ObjectMapper().readTree(out);
        }
    }

    public static Path example(String name) {
        return Path.of(System.getProperty("popcorn.root"), "examples", name);
    }

    /** Reference data from outside the project. The test is skipped without it. */
    public static Path shared(String name) {
        Path path = Path.of(System.getProperty("popcorn.shared"), name);
        assumeTrue(Files.exists(path), "no reference data at " + path);
        return path;
    }

    public static Spec paper(String... overrides) {
        return SpecReader.read(example("paper.yaml"), List.of(overrides));
    }

    public static Outcome planner(Object... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = Commands.run(
                new PlannerCommand(),
                new PrintWriter(out),
                new PrintWriter(err),
                Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        return new Outcome(status, out.toString(), err.toString());
    }

    /** Writes the plan as someone has edited it. */
    public static Path edited(Plan plan, Path file, Consumer<ObjectNode> edit) throws IOException {
        var tree = (ObjectNode) new ObjectMapper().readTree(Json.write(plan));
        edit.accept(tree);
        return Files.writeString(file, tree.toString());
    }
}
