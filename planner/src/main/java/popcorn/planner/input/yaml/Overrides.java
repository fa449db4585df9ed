package popcorn.planner.input.yaml;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import popcorn.planner.input.SourceLocation;

/** Applies {@code --set key=value}. A step of the key is a name, a position from 0, the name of a list's item, or + for a new item. */
public final class Overrides {
    private Overrides() {}

    public static void apply(Node root, String assignment) {
        var location = new SourceLocation("--set " + assignment, 0);
        int equals = assignment.indexOf('=');
        List<String> steps = Pattern.compile("[.\\[\\]]+")
                .splitAsStream(assignment.substring(0, Math.max(0, equals)).strip())
                .filter(step -> !step.isEmpty())
                .toList();
        if (steps.isEmpty() || steps.size() > YamlFile.MAX_DEPTH) {
            throw location.error("write it as key=value, like workload.concurrent_viewers=1000.");
        }
        String text = assignment.substring(equals + 1).strip();
        set(
                root,
                steps,
                text.startsWith("[") || text.startsWith("{")
                        ? YamlFile.parseOption(text, location.source())
                        : new Node.Scalar(text, location),
                location);
    }

    private static void set(Node node, List<String> steps, Node value, SourceLocation location) {
        String step = steps.getFirst();
        List<String> rest = steps.subList(1, steps.size());
        switch (node) {
            case Node.Mapping mapping
            when rest.isEmpty() -> mapping.members().put(step, new Node.Member(value, location));
            case Node.Mapping mapping ->
                set(
                        mapping.members()
                                .computeIfAbsent(
                                        step,
                                        key -> new Node.Member(
                                                new Node.Mapping(new LinkedHashMap<>(), location), location))
                                .value(),
                        rest,
                        value,
                        location);
            case Node.Sequence sequence
            when step.equals("+") && rest.isEmpty() -> sequence.items().add(value);
            case Node.Sequence sequence -> {
                List<Node> items = sequence.items();
                int[] chosen = IntStream.range(0, items.size())
                        .filter(i ->
                                step.equals("*") || step.equals(Integer.toString(i)) || isNamed(items.get(i), step))
                        .toArray();
                if (chosen.length == 0) {
                    throw location.error(
                            "the list has no item '%s'. Use a name, a position from 0, * for all, or + for a new one."
                                    .formatted(step));
                }
                // From the end, so that a removal moves none that is still to come.
                for (int i : IntStream.of(chosen).boxed().toList().reversed()) {
                    if (!rest.isEmpty()) {
                        set(items.get(i), rest, value, location);
                    } else if (value instanceof Node.Scalar scalar
                            && scalar.text().isEmpty()) {
                        items.remove(i);
                    } else {
                        items.set(i, value);
                    }
                }
            }
            case Node.Scalar scalar ->
                throw location.error(
                        "'%s' cannot be set inside the single value at %s.".formatted(step, scalar.location()));
        }
    }

    private static boolean isNamed(Node item, String name) {
        Node.Member member =
                item instanceof Node.Mapping mapping ? mapping.members().get("name") : null;
        return member != null
                && member.value() instanceof Node.Scalar scalar
                && scalar.text().equals(name);
    }
}
