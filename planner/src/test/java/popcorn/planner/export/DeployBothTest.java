package popcorn.planner.export;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The script that runs one domain's two bundles, here with bundles that only say how they were called. */
class DeployBothTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hosts     | guest     | a L; keyserver L --yes; a L --yes; keyserver L --yes
            terraform | guest     | a L; keyserver L --yes; a L --yes; keyserver L --yes
            hosts     | hosts     | keyserver L; a L --yes; keyserver L --yes
            terraform | terraform | keyserver L; a L; keyserver L --yes
            """)
    void itAsksOnceAndAgainOnlyBeforeTerraformRentsMore(String domain, String keys, String calls) throws Exception {
        bundle("a", domain);
        bundle("keyserver", keys);
        Path script = Files.copy(
                Path.of(System.getProperty("popcorn.root"), "ansible/deploy-both"), folder.resolve("deploy"));

        Process run = new ProcessBuilder("bash", script.toString(), "L")
                .redirectErrorStream(true)
                .start();

        assertThat(run.inputReader().lines()).containsExactly(calls.split("; "));
        assertThat(run.waitFor()).isZero();
    }

    private void bundle(String name, String supply) throws IOException {
        Path bundle = Files.createDirectory(folder.resolve(name));
        Files.writeString(
                bundle.resolve("terraform.tfvars.json"),
                "{\"plan\": {\"domains\": [\"a\"], \"supply\": \"%s\"}}".formatted(supply));
        Files.setPosixFilePermissions(
                Files.writeString(bundle.resolve("deploy"), "#!/bin/sh\necho %s \"$@\"\n".formatted(name)),
                PosixFilePermissions.fromString("rwx------"));
    }
}
