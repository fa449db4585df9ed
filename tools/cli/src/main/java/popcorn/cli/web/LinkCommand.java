package popcorn.cli.web;

import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.ConfigOption;
import popcorn.cli.terminal.Subcommand;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.Link;
import popcorn.core.config.Tokens;

@Command(name = "link", description = "Print the link that opens a service in a web page, or with 'popcorn login'.")
public final class LinkCommand extends Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "PAGE",
            description = "Where the page is hosted, like https://watch.example/ (default: as the configuration says).")
    private @Nullable URI page;

    @Mixin
    private ConfigOption config;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "From 'popcorn token'. The link is then that subscriber's, and as secret as the file.")
    private @Nullable Path tokenFile;

    @Override
    public Integer call() {
        ClientConfig service = ClientConfig.read(config.file);
        out().println(Link.to(
                        Optional.ofNullable(page)
                                .or(() -> Optional.ofNullable(service.page()))
                                .orElse(Link.NO_PAGE),
                        service,
                        tokenFile == null
                                ? new Link.Entry.None()
                                : new Link.Entry.TokenFile(Tokens.parse(Tokens.textOf(tokenFile))))
                .text());
        return Commands.DONE;
    }
}
