package popcorn.media;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import popcorn.core.BadInputException;

/** Runs ffmpeg's programs on local files. */
final class Ffmpeg {
    /** With no playlists and no protocols, a file cannot make them open anything else. */
    private static final List<String> INPUT = List.of(
            "-protocol_whitelist", "file", "-format_whitelist", "mov,matroska,avi,mpegts,mpeg,ogg,flv,asf", "-i");

    private static final Map<String, Path> FOLDERS = new ConcurrentHashMap<>();

    /** The program has found fault with its input. */
    static final class Failed extends IOException {
        private static final long serialVersionUID = 1;

        Failed(String complaint) {
            super(complaint);
        }
    }

    private Ffmpeg() {}

    /** Hands each line of output to {@code lines}, and returns the first complaint of a run that succeeded. */
    static Optional<String> run(
            String program, List<String> before, Path input, List<String> after, Consumer<String> lines)
            throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(
                FOLDERS.computeIfAbsent(program, Ffmpeg::locate)
                        .resolve(program)
                        .toString(),
                "-v",
                "error"));
        command.addAll(before);
        command.addAll(INPUT);
        command.add(url(input));
        command.addAll(after);
        Process process = new ProcessBuilder(command).start();
        var stopper = new Thread(process::destroyForcibly);
        Runtime.getRuntime().addShutdownHook(stopper);
        try {
            var complaint = new AtomicReference<String>();
            Thread listener = Thread.ofPlatform()
                    .daemon()
                    .start(() -> read(process.errorReader(UTF_8), line -> complaint.compareAndSet(null, line)));
            Thread reader = Thread.ofPlatform().daemon().start(() -> read(process.inputReader(UTF_8), lines));
            int status = process.waitFor();
            listener.join();
            reader.join();
            Optional<String> said = Optional.ofNullable(complaint.get())
                    .map(line -> line.replaceAll("\\[[^]]* @ 0x\\p{XDigit}+] ", "")
                            .replace(url(input) + ": ", "")
                            .replaceFirst("\\.$", ""));
            if (status != 0) {
                throw new Failed(said.orElse(program + " exited with " + status));
            }
            return said;
        } finally {
            process.destroyForcibly();
            try {
                Runtime.getRuntime().removeShutdownHook(stopper);
            } catch (IllegalStateException stopping) {
                // The hook is running, and does the same.
            }
        }
    }

    private static void read(BufferedReader reader, Consumer<String> lines) {
        try {
            reader.lines().forEach(lines);
        } catch (UncheckedIOException stopped) {
            // Stopping a process closes its streams.
        }
    }

    /** A name that is never taken for an option or a protocol. */
    static String url(Path file) {
        return "file:" + file.toAbsolutePath();
    }

    private static Path locate(String program) {
        try {
            Process finder = new ProcessBuilder(
                            Path.of(System.getProperty("popcorn.root", "."), "libexec", "ffmpeg")
                                    .toString(),
                            program)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            String folder = new String(finder.getInputStream().readAllBytes(), UTF_8).strip();
            if (finder.onExit().join().exitValue() == 0) {
                return Path.of(folder);
            }
        } catch (IOException e) {
            throw new BadInputException("cannot look for %s: %s.".formatted(program, e.getMessage()), e);
        }
        throw new BadInputException("videos need %s. Install ffmpeg 5.1 or later, or name its folder in POPCORN_FFMPEG."
                .formatted(program));
    }
}
