package popcorn.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.system.rig.Workbench;

/** A folder of videos through the launchers, on the newest JDK that is installed. {@link DemoTest} takes them on 21. */
@Timeout(400)
class LaunchersTest {
    @TempDir
    Path folder;

    /** Two processors, whatever the computer has, since that leaves the common pool one thread. */
    @Test
    @Tag("viewer")
    void theDemoPlansPacksServesFetchesAndDecodes() throws Exception {
        var bench = new Workbench(folder);
        String javaHome = bench.exec(Map.of(), Cli.ROOT.resolve("libexec/dev/newest-jdk"))
                .succeeded()
                .out()
                .strip();
        CommandResult demo = bench.exec(
                        Map.of(
                                "JAVA_HOME",
                                javaHome,
                                "POPCORN_JAVA_OPTS",
                                Workbench.QUICK_JVM + " -XX:ActiveProcessorCount=2"),
                        Cli.ROOT.resolve("libexec/dev/demo"))
                .succeeded();
        assertThat(demo.out()).contains("the same pictures as the original");
        assertThat(demo.out() + demo.err()).doesNotContain("WARNING", "{\"", "Exception");
    }
}
