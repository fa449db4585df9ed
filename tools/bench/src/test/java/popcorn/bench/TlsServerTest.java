package popcorn.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import popcorn.calibrate.Crowd;
import popcorn.calibrate.NoiseLibrary;

/** The benchmarks run seldom, so a change to the server's options could otherwise break them unnoticed. */
@EnabledOnOs(OS.LINUX)
class TlsServerTest {
    @Test
    void aViewerGetsEverySliceFromTheBenchmarksServer(@TempDir Path folder) throws IOException, InterruptedException {
        NoiseLibrary library = NoiseLibrary.write(folder.resolve("library"), 3, 1000, 2);
        var received = new ArrayList<Integer>();
        try (var server = new TlsServer(
                        library.folder(),
                        library.tokenKey(),
                        Seat.on("0-1023").withOptions("-XX:TieredStopAtLevel=1"),
                        folder);
                Crowd crowd = server.crowd()) {
            crowd.viewTogether(1, 2, (slice, seconds) -> received.add(slice));
        }
        assertThat(received).containsExactly(0, 1);
    }
}
