package popcorn.cli.watch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.ConfigOption;
import popcorn.cli.terminal.Subcommand;
import popcorn.client.Login;
import popcorn.client.PopcornException;
import popcorn.client.internal.store.PlayerFolder;
import popcorn.core.config.ClientConfig;

@Command(
        name = "logout",
        description = "Sign this computer out of a service, and delete the player's history and downloads for it.")
public final class LogoutCommand extends Subcommand {
    @Mixin
    private ConfigOption config;

    @Mixin
    private DataOptions data;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path kept = data.location().of(ClientConfig.read(config.file));
        if (Files.exists(kept)) {
            PlayerFolder.erase(kept, Set.of());
        }
        try {
            tell(
                    Login.signOut(config.file)
                            ? "Signed out. This computer has no token, history or download of the service."
                            : "This computer was not signed in. It has no history or download of the service.");
        } catch (PopcornException e) {
            warn("this computer is signed out, but the service was not told: " + e.getMessage());
        }
        return Commands.DONE;
    }
}
