package popcorn.planner.input;

import java.util.List;
import java.util.SequencedMap;

/** A YAML value. Scalars stay text, so {@code 1917}, {@code Yes} and {@code 23:59} mean what their key wants. */
public sealed interface Node {
    Place place();

    /** A single value; an empty one is the empty string. */
    record Scalar(String text, Place place) implements Node {}

    /** A list. */
    record Sequence(List<Node> items, Place place) implements Node {}

    /** Keys and their values, in the order written. */
    record Mapping(SequencedMap<String, Member> members, Place place) implements Node {}

    /** A value, and the place of its key. */
    record Member(Node value, Place place) {}
}
