package popcorn.planner.catalog;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import popcorn.core.io.Json;
import popcorn.planner.input.Node;
import popcorn.planner.input.Place;
import popcorn.planner.input.Row;

/** Turns JSON, JSON Lines and YAML lists of records into the rows of a table, the first of them its header. */
final class Records {
    private static final int MAX_DEPTH = 16;
    private static final int MAX_COLUMNS = 500;
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private final String source;
    private final Map<String, Integer> columns = new LinkedHashMap<>();
    private final List<Row> rows = new ArrayList<>();

    private Records(String source) {
        this.source = source;
    }

    static boolean looksLikeJson(String text) {
        return Pattern.compile("\\s*(\\[\\s*[{\\]\\[]|\\{\\s*[\"}])")
                .matcher(text)
                .lookingAt();
    }

    static List<Row> ofYaml(List<Node> items, String source) {
        var records = new Records(source);
        for (Node item : items) {
            if (!(item instanceof Node.Mapping mapping)) {
                throw item.place().error("write each title like {title: Heat, duration: 170 min}.");
            }
            var cells = new LinkedHashMap<String, String>();
            mapping.members()
                    .forEach((key, member) ->
                            cells.put(key, member.value() instanceof Node.Scalar scalar ? scalar.text() : ""));
            records.add(item.place().line(), cells);
        }
        return records.table();
    }

    /** Takes a list of records, an object that holds such a list, or one record a line. */
    static List<Row> ofJson(String text, String source, Predicate<String> isDurationKey) {
        var records = new Records(source);
        try (JsonParser parser = JSON.createParser(text)) {
            while (parser.nextToken() != null) {
                records.readValue(parser, isDurationKey);
            }
        } catch (JsonProcessingException e) {
            int line = e.getLocation() == null ? 0 : e.getLocation().getLineNr();
            boolean atEnd = e.getLocation() != null
                    && e.getLocation().getCharOffset() >= text.stripTrailing().length();
            // A file that merely ends too soon loses its last record, like a cut-off CSV.
            if (!atEnd || records.rows.isEmpty()) {
                throw new Place(source, line)
                        .error("this is not valid JSON (%s). Correct it, or export it again.".formatted(Json.cause(e)));
            }
            records.rows.add(new Row(line, List.of(), true));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return records.table();
    }

    private void readValue(JsonParser parser, Predicate<String> isDurationKey) throws IOException {
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                readValue(parser, isDurationKey);
            }
        } else if (parser.currentToken() == JsonToken.START_OBJECT) {
            int line = parser.currentTokenLocation().getLineNr();
            int before = rows.size();
            boolean wrapper = parser.getParsingContext().getParent().inRoot();
            var cells = new LinkedHashMap<String, String>();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String key = parser.currentName();
                JsonToken value = parser.nextToken();
                if (value.isScalarValue()) {
                    cells.put(
                            key,
                            value == JsonToken.VALUE_NULL
                                    ? ""
                                    : parser.getText().strip());
                } else if (wrapper && value == JsonToken.START_ARRAY) {
                    readValue(parser, isDurationKey);
                } else {
                    parser.skipChildren();
                }
            }
            boolean heldTitles = rows.size() > before
                    && cells.keySet().stream().noneMatch(isDurationKey)
                    && columns.keySet().stream().anyMatch(isDurationKey)
                    && before == 0;
            if (!heldTitles) {
                // Its lists were genres or cast, not titles.
                rows.subList(before, rows.size()).clear();
                add(line, cells);
            }
        }
    }

    private void add(int line, Map<String, String> cells) {
        cells.keySet().forEach(key -> columns.putIfAbsent(key, columns.size()));
        if (columns.size() > MAX_COLUMNS) {
            throw new Place(source, line)
                    .error("the records have more than %d different keys. Give a list with one record for each title."
                            .formatted(MAX_COLUMNS));
        }
        rows.add(new Row(
                line,
                columns.keySet().stream()
                        .map(key -> cells.getOrDefault(key, ""))
                        .toList(),
                false));
    }

    private List<Row> table() {
        rows.addFirst(new Row(rows.isEmpty() ? 1 : rows.getFirst().line(), List.copyOf(columns.keySet()), false));
        return rows;
    }
}
