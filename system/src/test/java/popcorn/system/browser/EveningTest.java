package popcorn.system.browser;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.core.library.LibraryFolder;
import popcorn.system.rig.Browser;
import popcorn.system.rig.Evening;
import popcorn.system.rig.Workbench;

/** Tests that each spend a fresh {@link Evening} with one library and one browser. */
@Tag("viewer")
@Timeout(240)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class EveningTest {
    Browser browser;
    Evening evening;

    private LibraryFolder library;

    @BeforeAll
    void pack(@TempDir Path folder) throws Exception {
        var bench = new Workbench(folder);
        library = Evening.pack(bench);
        browser = new Browser(bench);
    }

    @AfterAll
    void quit() {
        browser.close();
    }

    @BeforeEach
    void begin() throws Exception {
        evening = new Evening(library, browser);
    }

    @AfterEach
    void end() throws IOException {
        evening.close();
    }
}
