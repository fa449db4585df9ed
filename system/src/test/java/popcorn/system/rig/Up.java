package popcorn.system.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;

/** A run of {@code popcorn up}. If it ends while a test waits for it, the test fails with all that it said. */
public record Up(Process process, Path log) {

    /** Returns once its servers are ready. */
    public static Up in(Workbench bench, Map<String, String> environment, Object... arguments)
            throws IOException, InterruptedException {
        Path log = Files.createTempFile(bench.folder, "up", ".log");
        ProcessBuilder command = bench.program(ArrayUtils.addAll(new Object[] {Workbench.POPCORN, "up"}, arguments))
                .redirectError(log.toFile());
        command.environment().putAll(environment);
        var up = new Up(command.start(), log);
        try {
            up.await("Their health is at");
        } catch (InterruptedException outOfTime) {
            up.stop();
            throw outOfTime;
        }
        return up;
    }

    public void await(String message) throws InterruptedException {
        Workbench.until(() -> !process.isAlive() || Files.readString(log).contains(message));
        assertThat(log).content().contains(message);
    }

    /** What it printed for {@code --web}. It can be read once. */
    public String readLink() throws IOException {
        return process.inputReader(UTF_8).readLine();
    }

    public void stop() throws InterruptedException {
        process.toHandle().destroy();
        process.waitFor();
    }
}
