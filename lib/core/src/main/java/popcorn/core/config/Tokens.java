package popcorn.core.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import popcorn.base.BadInputException;
import popcorn.base.io.InputFiles;
import popcorn.base.io.Json;
import popcorn.core.crypto.Sha256;

/** The content of a token file: one subscriber's tokens, by operator. */
public record Tokens(int formatVersion, String subscriber, Map<String, String> tokens) {
    public static final int FORMAT_VERSION = 1;

    public static String textOf(Path file) {
        return new String(InputFiles.read(file, 1 << 20), UTF_8);
    }

    public static Tokens parse(String text) {
        Tokens parsed;
        try {
            parsed = Json.read(text.getBytes(UTF_8), "the token file", Tokens.class, "token file", FORMAT_VERSION);
        } catch (BadInputException e) {
            throw malformed();
        }
        if (!parsed.tokens.values().stream().allMatch(token -> token.matches("[A-Za-z0-9_.-]{1,2048}"))) {
            throw malformed();
        }
        return parsed;
    }

    /** Without the parser's own words, which could quote a token. */
    private static BadInputException malformed() {
        return new BadInputException(
                "the token file is not one that this release's 'popcorn token' writes. Get it again.");
    }

    /** The one key server that counts for a subscriber, among those of the manifest. */
    public static String home(String subscriber, List<String> keyservers) {
        return keyservers.stream()
                .sorted()
                .toList()
                .get(Math.floorMod(
                        ByteBuffer.wrap(Sha256.digest().digest(subscriber.getBytes(UTF_8)))
                                .getInt(),
                        keyservers.size()));
    }

    /** The key servers in the order that a subscriber tries them. The order of the others differs by subscriber, so they share a loss. */
    public static List<String> inOrder(String subscriber, List<String> keyservers) {
        String home = home(subscriber, keyservers);
        return keyservers.stream()
                .sorted(Comparator.comparing(
                        id -> id.equals(home) ? "" : Sha256.hex((subscriber + " " + id).getBytes(UTF_8))))
                .toList();
    }

    @Override
    public String toString() {
        return "Tokens";
    }
}
