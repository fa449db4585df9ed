package popcorn.core.details;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import popcorn.base.BadInputException;
import popcorn.base.io.Json;
import popcorn.core.crypto.Sha256;

/**
 * The descriptions and posters of a generation's titles. They are one file that every viewer fetches whole, since to ask for
 * one poster would show an interest in it. docs/reference/formats.md gives the layout.
 */
public final class Details {
    public static final int MAX_BYTES = 64 << 20;

    /** Of the descriptions, before they are compressed. */
    public static final int MAX_TEXT_BYTES = 64 << 20;

    private static final int FORMAT_VERSION = 1;

    public static final Details NONE = new Details(List.of(), Map.of());

    private final List<Title> titles;
    private final Map<String, ByteBuffer> posters;

    /** How a manifest names the file. */
    public record Reference(String sha256, int bytes) {
        public static Reference to(byte[] file) {
            return new Reference(Sha256.hex(file), file.length);
        }

        public void check() {
            if (!sha256.matches("[0-9a-f]{64}") || bytes < 0 || bytes > MAX_BYTES) {
                throw new IllegalArgumentException(
                        "its details have no digest, or pass the limit of %d MiB".formatted(MAX_BYTES >> 20));
            }
        }
    }

    /** A title of the manifest. */
    public record Title(String name, Description description) {}

    record Poster(String name, int bytes) {}

    record Index(int formatVersion, List<Title> titles, List<Poster> posters) {}

    /** Takes the titles in the manifest's order, and JPEG files by the names that their descriptions use. */
    public Details(List<Title> titles, Map<String, ByteBuffer> posters) {
        this.titles = List.copyOf(titles);
        this.posters = new TreeMap<>(posters);
    }

    /** Takes the array over. Throws {@link IllegalArgumentException} if it is malformed. */
    public static Details read(byte[] file) {
        try {
            ByteBuffer rest = ByteBuffer.wrap(file);
            int indexBytes = take(rest, rest.getInt()).remaining();
            Index index;
            try (var text = new GZIPInputStream(new ByteArrayInputStream(file, Integer.BYTES, indexBytes))) {
                index = Json.read(
                        text.readNBytes(MAX_TEXT_BYTES), "the library", Index.class, "list of details", FORMAT_VERSION);
            }
            var posters = new HashMap<String, ByteBuffer>();
            index.posters().forEach(poster -> posters.put(poster.name(), take(rest, poster.bytes())));
            return new Details(index.titles(), posters);
        } catch (IOException | BadInputException | BufferUnderflowException | IndexOutOfBoundsException e) {
            throw new IllegalArgumentException("the library's details are malformed", e);
        }
    }

    private static ByteBuffer take(ByteBuffer rest, int length) {
        ByteBuffer taken = rest.slice(rest.position(), length);
        rest.position(rest.position() + length);
        return taken;
    }

    /** Nothing if it would pass a limit. */
    public Optional<byte[]> write() throws IOException {
        byte[] text = Json.writeCompact(new Index(
                        FORMAT_VERSION,
                        titles,
                        posters.entrySet().stream()
                                .map(poster -> new Poster(
                                        poster.getKey(), poster.getValue().remaining()))
                                .toList()))
                .getBytes(UTF_8);
        var index = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(index)) {
            out.write(text);
        }
        long bytes = Integer.BYTES
                + index.size()
                + posters.values().stream().mapToLong(ByteBuffer::remaining).sum();
        if (text.length > MAX_TEXT_BYTES || bytes > MAX_BYTES) {
            return Optional.empty();
        }
        ByteBuffer file = ByteBuffer.allocate((int) bytes).putInt(index.size()).put(index.toByteArray());
        posters.values().forEach(poster -> file.put(poster.duplicate()));
        return Optional.of(file.array());
    }

    public List<Title> titles() {
        return titles;
    }

    public Optional<byte[]> poster(String name) {
        return Optional.ofNullable(posters.get(name)).map(poster -> {
            byte[] copy = new byte[poster.remaining()];
            poster.duplicate().get(copy);
            return copy;
        });
    }
}
