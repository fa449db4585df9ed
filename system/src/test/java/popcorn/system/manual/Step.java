package popcorn.system.manual;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A command in a guide, and the output that is shown under it. Three dots stand for any text, or alone for any lines. */
record Step(String command, List<String> shown) {
    private static final String NUMBER = "\\d[\\d,.]*(?: ?(?:[kMG]?B|[mµ]?s)\\b)?";

    /** How closely the output must agree. */
    enum Numbers {
        EXACT,
        /** Times differ from run to run, and sizes from one ffmpeg to another. */
        ANY
    }

    static List<Step> in(Page.Block console) {
        return Stream.of(console.text().split("(?m)^\\$ ", -1))
                .skip(1)
                .map(step -> step.lines().toList())
                .map(lines -> new Step(lines.getFirst(), lines.subList(1, lines.size())))
                .toList();
    }

    boolean staysRunning() {
        return command.endsWith("&");
    }

    boolean showsFailure() {
        return shown.stream().anyMatch(line -> line.matches("(?i)error: .*|.*not smooth.*"));
    }

    boolean agreesWith(String output, Numbers numbers) {
        String regex = shown.stream()
                .filter(line -> !line.isBlank())
                .map(line -> line.strip().equals("...") ? "(?s:.*?)^" : regexOf(plain(line, numbers)) + "\n")
                .collect(Collectors.joining());
        String actual = output.lines()
                .filter(line -> !line.isBlank())
                .map(line -> plain(line, numbers) + "\n")
                .collect(Collectors.joining());
        return Pattern.compile(regex + "END", Pattern.MULTILINE)
                .matcher(actual + "END")
                .matches();
    }

    private static String plain(String line, Numbers numbers) {
        return StringUtils.normalizeSpace(
                numbers == Numbers.ANY
                        ? line.replace("...", "\0").replaceAll(NUMBER, "0").replace("\0", "...")
                        : line);
    }

    private static String regexOf(String line) {
        return Stream.of(line.split("\\.\\.\\.", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
    }
}
