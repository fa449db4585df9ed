package popcorn.cli.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import popcorn.base.BadInputException;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.ConfigOption;
import popcorn.cli.terminal.Subcommand;
import popcorn.client.Login;
import popcorn.client.PopcornException;

@Command(
        name = "login",
        description =
                "Make a viewer's configuration from a link, and sign this computer in. Other commands then keep its tokens fresh.")
public final class LoginCommand extends Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "LINK",
            description = "In quotes (default: ask for it, which keeps it out of the shell's history).")
    private @Nullable String link;

    @Mixin
    private ConfigOption config;

    @Mixin
    private PlayerPage page;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (PlayerPage browser = page) {
            Optional<String> subscriber = Login.withLink(link == null ? ask() : link, config.file, address -> {
                tell("Sign in at this address, in a browser on this computer:");
                out().println(address);
                out().flush();
                browser.open(address, err());
            });
            tell("%s Try: popcorn play%s"
                    .formatted(
                            subscriber
                                    .map("Signed in as %s."::formatted)
                                    .orElse("Wrote %s. The link signs nobody in.".formatted(config.file)),
                            config.file.equals(Path.of("client.json")) ? "" : " --config " + config.file));
        } catch (PopcornException e) {
            if (e.reason() == PopcornException.Reason.SETUP) {
                throw new BadInputException(String.valueOf(e.getMessage()), e);
            }
            throw e;
        }
        return Commands.DONE;
    }

    private String ask() throws IOException {
        tell("Paste the link, and press Enter.");
        return Objects.requireNonNullElse(new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine(), "");
    }
}
