package popcorn.cli;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.client.Player;
import popcorn.client.PopcornClient;
import popcorn.client.Title;
import popcorn.core.BadInputException;
import popcorn.terminal.Commands;

@Command(
        name = "play",
        description = "Watch in a browser, from a page that this command serves on loopback until Ctrl-C.")
final class PlayCommand extends ViewerCommand {
    @Parameters(arity = "0..1", paramLabel = "TITLE", description = "Its name or id (default: open the catalog).")
    private @Nullable String name;

    @Option(names = "--no-browser", description = "Only print the page's address.")
    private boolean noBrowser;

    @Override
    int call(PopcornClient client) throws IOException, InterruptedException {
        Title title = name == null ? null : TitleChoice.of(client, name);
        if (title != null && title.runningTime().isEmpty()) {
            throw new BadInputException(
                    "that is a plain file. Fetch it with 'popcorn get', or pack videos with library.media.");
        }
        try (Player player = client.player()) {
            if (title != null) {
                player.play(title);
            }
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                if (player.downloading()) {
                    warn("stopped during a download; servers can see when.");
                }
            }));
            out().println(player.address());
            err().println(
                            "That address is for you alone. Leave this running until the page says that the download has finished.");
            if (!noBrowser) {
                browse(player.address());
            }
            new CountDownLatch(1).await();
        }
        return Commands.DONE;
    }

    /** Through a private file, since other users can read a command line and the address holds a secret. */
    private void browse(URI address) {
        try {
            Path page = Files.createTempFile("popcorn-", ".html");
            page.toFile().deleteOnExit();
            Files.writeString(page, "<!doctype html><meta http-equiv=refresh content=\"0;url=%s\">".formatted(address));
            new ProcessBuilder(System.getProperty("os.name").startsWith("Mac") ? "open" : "xdg-open", page.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException noBrowserHere) {
            err().println("Open it in a browser.");
        }
    }
}
