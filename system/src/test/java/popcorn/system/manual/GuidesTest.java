package popcorn.system.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.system.rig.Workbench;

/** Follows the guides as a reader would: it saves their files, types their commands, and compares what those print. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class GuidesTest {
    private final List<Process> running = new ArrayList<>();
    private String javaOptions = "";

    @TempDir
    Path folder;

    @AfterEach
    void stop() throws InterruptedException {
        for (Process process : running) {
            process.destroy();
            process.waitFor();
        }
    }

    @Test
    void aCatalogIsPriced() throws Exception {
        follow("planner", Step.Numbers.EXACT);
    }

    @Test
    void aTrialServiceIsRunAndThenFetchedFromByTheProgramAndFromJava() throws Exception {
        javaOptions = Workbench.QUICK_JVM;
        for (String guide : List.of("operator", "viewer", "java")) {
            follow(guide, Step.Numbers.ANY);
        }
        assertThat(folder.resolve("viewer/brazil.mp4")).isNotEmptyFile();
        assertThat(folder.resolve("fetch/film.mp4")).isNotEmptyFile();
        assertThat(Page.ROOT.resolve("client/target"))
                .isDirectoryContaining("glob:**-javadoc.jar")
                .isDirectoryContaining("glob:**-sources.jar");
    }

    private void follow(String guide, Step.Numbers numbers) throws Exception {
        Path here = folder;
        int steps = 0;
        for (Page.Block block : Page.at("docs/guides/" + guide + ".md").blocks()) {
            if (block.title().isPresent()) {
                Files.writeString(here.resolve(block.title().get()), block.text());
            } else if (block.language().equals("console")) {
                for (Step step : Step.in(block)) {
                    here = type(step, here, numbers);
                    steps++;
                }
            }
        }
        assertThat(steps).as(guide).isPositive();
    }

    /** Returns the folder that the shell is left in. */
    private Path type(Step step, Path here, Step.Numbers numbers) throws Exception {
        Path printed = Files.createTempFile(folder, ".printed", "");
        Path left = Files.writeString(folder.resolve(".folder"), here.toString());
        String script = step.staysRunning()
                ? "exec " + StringUtils.chop(step.command())
                : "trap 'printf %s \"$PWD\" >\"$0\"' EXIT; " + step.command();
        Process process = shell(script, left)
                .directory(here.toFile())
                .redirectErrorStream(true)
                .redirectOutput(printed.toFile())
                .start();
        running.add(process);
        process.getOutputStream().close();
        while (!process.waitFor(100, TimeUnit.MILLISECONDS)) {
            if (step.staysRunning() && step.agreesWith(Files.readString(printed), numbers)) {
                return here;
            }
        }
        String output = Files.readString(printed);
        assertThat(step.agreesWith(output, numbers))
                .as("$ %s%nprinted%n%s", step.command(), output)
                .isTrue();
        assertThat(process.exitValue() != 0)
                .as("whether this fails: %s%n%s", step.command(), output)
                .isEqualTo(step.showsFailure());
        return Path.of(Files.readString(left));
    }

    private ProcessBuilder shell(String script, Path argument) throws IOException {
        var builder = new ProcessBuilder("bash", "-c", script, argument.toString());
        String ffmpeg = new ProcessBuilder(Page.ROOT.resolve("libexec/ffmpeg").toString())
                .start()
                .inputReader(UTF_8)
                .readLine();
        builder.environment()
                .merge(
                        "PATH",
                        String.join(":", Page.ROOT + "/bin", System.getProperty("java.home") + "/bin", ffmpeg),
                        (old, first) -> first + ":" + old);
        builder.environment().put("POPCORN", Page.ROOT.toString());
        builder.environment().put("POPCORN_JAVA_OPTS", javaOptions);
        if (script.contains("java -jar")) {
            // It must find SEAL in the jar that carries it.
            builder.environment().remove("POPCORN_SEAL_LIB");
            builder.environment()
                    .put("POPCORN_CACHE", folder.resolve("no-cache").toString());
        }
        return builder;
    }
}
