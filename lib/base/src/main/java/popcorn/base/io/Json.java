package popcorn.base.io;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.AnnotationIntrospector;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;

/** The JSON dialect of every stored document: records, snake_case keys and a {@code format_version}. */
public final class Json {
    private static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                    .streamReadConstraints(
                            StreamReadConstraints.builder().maxNestingDepth(32).build())
                    .build())
            .setDefaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
            .setAnnotationIntrospector(
                    AnnotationIntrospector.pair(new JacksonAnnotationIntrospector(), new NullableComponents()))
            .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, DeserializationFeature.ACCEPT_FLOAT_AS_INT);

    /** The largest document that is read. */
    public static final int MAX_BYTES = 256 << 20;

    private Json() {}

    public static String write(Object document) {
        var printer = new DefaultPrettyPrinter(
                        Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER))
                .withObjectIndenter(new DefaultIndenter("  ", "\n"));
        try {
            return MAPPER.writer(printer).writeValueAsString(document) + "\n";
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    public static String writeCompact(Object document) {
        return MAPPER.valueToTree(document).toString();
    }

    public static <T extends Record> T read(Path file, Class<T> type, String kind, int version) {
        return read(InputFiles.read(file, MAX_BYTES), file.toString(), type, kind, version);
    }

    /**
     * Reads a document in which only components marked {@code @Nullable} may be absent.
     *
     * @param source what to call the bytes in a message
     * @param kind what to call the document in a message
     * @param version the newest format that this release reads
     */
    public static <T extends Record> T read(byte[] bytes, String source, Class<T> type, String kind, int version) {
        return read(type, MAPPER.reader(), bytes, source, kind, version);
    }

    private static <T extends Record> T read(
            Class<T> type, ObjectReader reader, byte[] bytes, String source, String kind, int version) {
        try {
            int found = formatVersion(bytes);
            if (found < 1) {
                throw new BadInputException("%s is not a %s: it has no format_version.".formatted(source, kind));
            }
            if (found > version) {
                throw new BadInputException(
                        "%s has format_version %d, and this release reads up to %d. Upgrade Popcorn."
                                .formatted(source, found, version));
            }
            return reader.readValue(bytes, type);
        } catch (UnrecognizedPropertyException e) {
            throw new BadInputException(
                    "%s: a %s has no key %s. Check its spelling.".formatted(source, kind, path(e)), e);
        } catch (InvalidNullException e) {
            throw new BadInputException("%s is not a whole %s: %s is missing.".formatted(source, kind, path(e)), e);
        } catch (JsonProcessingException e) {
            String line = e.getLocation() == null ? "" : ":" + e.getLocation().getLineNr();
            throw new BadInputException("%s%s: not a valid %s: %s.".formatted(source, line, kind, cause(e)), e);
        } catch (IOException e) {
            throw new BadInputException("%s is not a %s: it is not UTF-8 text.".formatted(source, kind), e);
        }
    }

    /** As {@link #read}, for a file that people write, in which a misspelt key must not pass for an absent one. */
    public static <T extends Record> T readExactly(Path file, Class<T> type, String kind, int version) {
        return read(
                type,
                MAPPER.reader().with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES),
                InputFiles.read(file, MAX_BYTES),
                file.toString(),
                kind,
                version);
    }

    /** Its format_version, or 0 if it has none or is not JSON, which {@link #read} then explains. */
    public static int versionOf(byte[] bytes) {
        try {
            return formatVersion(bytes);
        } catch (IOException e) {
            return 0;
        }
    }

    /** A document of an earlier format, with its tree changed. One that cannot be parsed is left for {@link #read} to explain. */
    public static byte[] migrated(byte[] bytes, Consumer<ObjectNode> migration) {
        try {
            if (MAPPER.readTree(bytes) instanceof ObjectNode tree) {
                migration.accept(tree);
                return MAPPER.writeValueAsBytes(tree);
            }
            return bytes;
        } catch (IOException e) {
            return bytes;
        }
    }

    private static int formatVersion(byte[] bytes) throws IOException {
        try (JsonParser parser = MAPPER.createParser(bytes)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return 0;
            }
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                parser.nextToken();
                if (key.equals("format_version")) {
                    return parser.getValueAsInt();
                }
                parser.skipChildren();
            }
            return 0;
        }
    }

    /** What is wrong with a JSON text, without the parser's own vocabulary. */
    public static String cause(JsonProcessingException e) {
        if (e instanceof JsonMappingException mapping) {
            if (e.getCause() instanceof JsonProcessingException syntax) {
                return cause(syntax);
            }
            return path(mapping).isEmpty()
                    ? "there is text after its end"
                    : path(mapping) + " is missing or of the wrong type";
        }
        return e.getOriginalMessage()
                .replaceFirst("(?s)(: was expecting|: expected|\\s*\\(start marker|, from `).*", "");
    }

    private static String path(JsonMappingException e) {
        return e.getPath().stream()
                .map(step -> step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                .collect(Collectors.joining())
                .replaceFirst("^\\.", "");
    }

    /** Lets a record's component be null or absent only if it is marked {@code @Nullable}. */
    private static final class NullableComponents extends NopAnnotationIntrospector {
        private static final long serialVersionUID = 1;

        @Override
        public JsonSetter.Value findSetterInfo(Annotated member) {
            return member instanceof AnnotatedParameter parameter
                            && parameter.getOwner().getAnnotated() instanceof Executable creator
                            && creator.getAnnotatedParameterTypes()[parameter.getIndex()].isAnnotationPresent(
                                    Nullable.class)
                    ? JsonSetter.Value.forValueNulls(Nulls.SET)
                    : JsonSetter.Value.empty();
        }
    }
}
