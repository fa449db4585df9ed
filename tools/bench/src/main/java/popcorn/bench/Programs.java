package popcorn.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Other programs that benchmarks run and watch. */
final class Programs {
    private Programs() {}

    static ProcessBuilder builder(String javaOptions, Object... command) {
        var builder = new ProcessBuilder(Stream.of(command).map(String::valueOf).toList())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().put("POPCORN_JAVA_OPTS", javaOptions);
        return builder;
    }

    static void pinThisProcess(String cores) throws IOException, InterruptedException {
        pin(ProcessHandle.current(), cores);
    }

    static void pin(ProcessHandle process, String cores) throws IOException, InterruptedException {
        output("taskset", "--all-tasks", "--cpu-list", "--pid", cores, process.pid());
    }

    /** What a program prints; it must succeed. */
    static String output(Object... command) throws IOException, InterruptedException {
        return output(builder("", command).start());
    }

    static String output(Process process) throws IOException, InterruptedException {
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException("a program exited with " + process.exitValue() + " after printing: " + output);
        }
        return output;
    }

    /** A figure of Linux's /proc/PID/status, such as VmRSS or VmHWM; 0 once the process has gone. */
    static long memoryBytes(long pid, String key) {
        try (Stream<String> lines = Files.lines(Path.of("/proc/" + pid + "/status"))) {
            return lines.filter(line -> line.startsWith(key + ":"))
                    .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException | UncheckedIOException gone) {
            return 0;
        }
    }
}
