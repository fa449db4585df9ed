package popcorn.server.health;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.logging.ConsoleHandler;
import java.util.logging.Formatter;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import popcorn.base.io.Json;
import popcorn.base.text.Table;

/** Logs to standard error, one JSON object a line. */
public final class JsonLog extends Formatter {
    private static final ObjectMapper READER = new ObjectMapper();

    public static void install() {
        Logger root = Logger.getLogger("");
        Stream.of(root.getHandlers()).forEach(root::removeHandler);
        var handler = new ConsoleHandler();
        handler.setFormatter(new JsonLog());
        root.addHandler(handler);
    }

    /** A line of a server's standard error, for a person. The JVM's own lines are in words already. */
    public static String inWords(String line) {
        try {
            JsonNode entry = READER.readTree(line);
            String level = switch (entry.required("level").asText()) {
                case "SEVERE" -> "error: ";
                case "WARNING" -> "warning: ";
                default -> "";
            };
            return level
                    + Table.printable(entry.required("message").asText())
                    + (entry.has("cause") ? "\n" + entry.get("cause").asText() : "");
        } catch (JsonProcessingException | IllegalArgumentException notAnEntry) {
            return line;
        }
    }

    @Override
    public String format(LogRecord record) {
        var line = new LinkedHashMap<String, String>();
        line.put("time", record.getInstant().toString());
        line.put("level", record.getLevel().getName());
        line.put("logger", record.getLoggerName());
        line.put("message", formatMessage(record));
        if (record.getThrown() != null) {
            var trace = new StringWriter();
            record.getThrown().printStackTrace(new PrintWriter(trace));
            line.put("cause", trace.toString());
        }
        return Json.writeCompact(line) + "\n";
    }
}
