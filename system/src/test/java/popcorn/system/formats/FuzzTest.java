package popcorn.system.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.system.rig.Workbench;

/** A short seeded run of Jazzer over every target; {@code make fuzz} makes it a long one. */
class FuzzTest {
    @Test
    void noParserFailsInAWayOfItsOwn(@TempDir Path folder) throws Exception {
        Path corpus = Files.createDirectory(folder.resolve("corpus"));
        for (int i = 0; i < FuzzTargets.ALL.size(); i++) {
            byte[] seed = FuzzTargets.ALL.get(i).seed().call();
            Files.write(
                    corpus.resolve(FuzzTargets.ALL.get(i).name()),
                    ByteBuffer.allocate(1 + seed.length).put((byte) i).put(seed).array());
        }
        String seconds = System.getProperty("popcorn.fuzz.seconds");
        CommandResult run = new Workbench(folder)
                .exec(
                        Map.of(),
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        "-Xmx1g",
                        "-XX:+UseSerialGC",
                        "-Xmn256m",
                        "-XX:TieredStopAtLevel=" + (seconds == null ? 1 : 4),
                        "-XX:+EnableDynamicAgentLoading",
                        "-Dpopcorn.root=" + Cli.ROOT,
                        "-Dpopcorn.fuzz.scratch=" + folder,
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + FuzzTargets.class.getName(),
                        "--instrumentation_includes=popcorn.**",
                        "--custom_hook_includes=popcorn.**",
                        "-artifact_prefix=" + Cli.ROOT.resolve("system/target/fuzz-"),
                        "-timeout=60",
                        "-rss_limit_mb=4096",
                        seconds == null ? "-runs=1000" : "-max_total_time=" + seconds,
                        seconds == null ? "-seed=1" : "-seed=0",
                        corpus);

        assertThat(run.status())
                .as(() -> run.err().substring(Math.max(0, run.err().indexOf("== Java Exception"))))
                .isZero();
        assertThat(run.err()).containsPattern("Done \\d{4,} runs");
        run.err().lines().filter(line -> line.startsWith("Done ")).forEach(System.out::println);
    }
}
