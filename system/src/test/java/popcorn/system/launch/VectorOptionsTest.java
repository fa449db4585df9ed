package popcorn.system.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.cli.Cli;
import popcorn.system.rig.Workbench;

/** The launcher's choice of AVX-512, on a processor that is made up. */
class VectorOptionsTest {
    @TempDir
    Path folder;

    private String shell(String userOptions, String script) throws Exception {
        return new Workbench(folder)
                .exec(
                        Map.of("POPCORN_JAVA_OPTS", userOptions),
                        "bash",
                        "-euo",
                        "pipefail",
                        "-c",
                        "root=$0; . $root/libexec/tools.sh; . $root/libexec/vectors.sh; " + script,
                        Cli.ROOT)
                .succeeded()
                .out()
                .strip();
    }

    private String choice(int defaultBytes, String wideRates, String userOptions) throws Exception {
        return shell(userOptions, """
                JAVA_HOME=$(find_java java) POPCORN_CACHE='%s'
                avx512_processor() { echo made up; }
                default_vector_bytes() { echo %d; }
                kernel_rates() { if [ "$1" = "$WIDE_VECTORS" ]; then printf '%%s\\n' %s; else printf '%%s\\n' 100 1000; fi; }
                vector_options
                """.formatted(folder, defaultBytes, wideRates));
    }

    @ParameterizedTest
    @CsvSource({
        "32, 150 900, '', -XX:UseAVX=3 -XX:MaxVectorSize=64",
        "32, 80 1100, '', ''",
        "64, 150 1500, '', ''",
        "32, 150 1500, -XX:UseAVX=2, ''"
    })
    void itIsTurnedOnOnlyWhereItIsOffAndFasterAndTheChoiceIsKept(
            int defaultBytes, String wideRates, String userOptions, String expected) throws Exception {
        assertThat(choice(defaultBytes, wideRates, userOptions)).isEqualTo(expected);
        assertThat(choice(32, expected.isEmpty() ? "900 9000" : "1 1", userOptions))
                .isEqualTo(expected);
    }

    @Test
    void theRealJvmAndKernelGiveWhatTheChoiceReads() throws Exception {
        assertThat(shell("", "default_vector_bytes $(find_java java); kernel_rates -XX:MaxVectorSize=16")
                        .lines())
                .hasSize(5)
                .allMatch(figure -> Double.parseDouble(figure) > 0);
    }
}
