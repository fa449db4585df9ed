package popcorn.planner.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.stream.IntStream;
import popcorn.core.BadInputException;
import popcorn.core.io.InputFiles;

/** Decodes a file whatever editor or spreadsheet saved it: UTF-8, UTF-16 or Latin-1, with any line endings. */
public final class TextFile {
    private static final Charset WINDOWS_LATIN = Charset.forName("windows-1252");

    private TextFile() {}

    /** The text, with every line ending made a line feed. */
    public static String read(Path file, int maxBytes) {
        byte[] bytes = InputFiles.read(file, maxBytes);
        if (startsWith(bytes, 'P', 'K', 3, 4)
                || startsWith(bytes, 0x1f, 0x8b)
                || startsWith(bytes, 0xd0, 0xcf, 0x11, 0xe0)) {
            throw new BadInputException(
                    "%s is a workbook or an archive, not text. Unpack it, or save it as CSV.".formatted(file));
        }
        String text = decode(bytes).replaceFirst("^\uFEFF+", "").replaceFirst("\u001a$", "");
        if (text.indexOf('\0') >= 0) {
            throw new BadInputException("%s is not a text file. Save it as UTF-8 text.".formatted(file));
        }
        return text.indexOf('\r') < 0 ? text : text.replaceAll("\r{0,2}\n|\r", "\n");
    }

    private static String decode(byte[] bytes) {
        if (startsWith(bytes, 0xff, 0xfe) || (bytes.length > 1 && bytes[0] != 0 && bytes[1] == 0)) {
            return new String(bytes, StandardCharsets.UTF_16LE);
        }
        if (startsWith(bytes, 0xfe, 0xff) || (bytes.length > 1 && bytes[0] == 0 && bytes[1] != 0)) {
            return new String(bytes, StandardCharsets.UTF_16BE);
        }
        CharBuffer text = CharBuffer.allocate(bytes.length);
        // Not "end of input", so that a file cut off within a character is still taken as UTF-8.
        CoderResult result = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes), text, false);
        return result.isError() ? new String(bytes, WINDOWS_LATIN) : text.flip().toString();
    }

    private static boolean startsWith(byte[] bytes, int... prefix) {
        return bytes.length >= prefix.length
                && IntStream.range(0, prefix.length).allMatch(i -> bytes[i] == (byte) prefix[i]);
    }
}
