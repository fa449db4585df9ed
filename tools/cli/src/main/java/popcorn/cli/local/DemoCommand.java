package popcorn.cli.local;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.base.BadInputException;
import popcorn.base.units.BitRate;
import popcorn.cli.pack.PackingReport;
import popcorn.cli.terminal.Arguments;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.Subcommand;
import popcorn.cli.watch.PlayerPage;
import popcorn.cli.web.LocalHost;
import popcorn.client.Player;
import popcorn.client.PopcornClient;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.Link;

@Command(
        name = "demo",
        description =
                "Plan, pack, serve and play a folder of videos on this computer. Ctrl-C stops it, and removes all that it made.")
public final class DemoCommand extends Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "FOLDER",
            description = "Videos, which are only read (default: a few clips that it makes).")
    private @Nullable Path folder;

    @Option(
            names = "--bitrate",
            defaultValue = "4 Mbps",
            paramLabel = "RATE",
            converter = Arguments.Rate.class,
            description = "The rate of delivery; a video that needs more is encoded again (default: ${DEFAULT-VALUE}).")
    private BitRate bitrate;

    @Option(
            names = "--web",
            description = "Watch in the web page, which fetches by itself, and not through the program.")
    private boolean web;

    @Mixin
    private PlayerPage page;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (folder != null && !Files.isDirectory(folder)) {
            throw new BadInputException("%s is not a folder. Name one that holds videos.".formatted(folder));
        }
        try (var demo = new Demo(new PackingReport(err(), this::warn))) {
            if (web) {
                try (var host = new LocalHost(0)) {
                    show(URI.create(Link.to(
                                    host.address(),
                                    ClientConfig.read(demo.start(folder, bitrate, Optional.of(host.address()))),
                                    new Link.Entry.None())
                            .text()));
                }
            } else {
                try (PopcornClient client = PopcornClient.connect(demo.start(folder, bitrate, Optional.empty()));
                        Player player = client.player()) {
                    show(player.address());
                }
            }
        }
        return Commands.DONE;
    }

    private void show(URI address) throws IOException, InterruptedException {
        try (PlayerPage opened = page) {
            announce(address.toString());
            err().println(
                            "The player is at that address. One computer runs every server here, so this shows how Popcorn"
                                    + " works and hides nothing from that computer. Ctrl-C stops it and cleans up.");
            opened.open(address, err());
            new CountDownLatch(1).await();
        }
    }
}
