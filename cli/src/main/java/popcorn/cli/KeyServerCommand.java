package popcorn.cli;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import popcorn.cpir.Seal;
import popcorn.keyserver.KeyServer;
import popcorn.terminal.Commands;
import popcorn.terminal.Subcommand;

@Command(name = "keyserver", description = "Run the key server of a library; it needs secret/.")
final class KeyServerCommand extends Subcommand {
    @Mixin
    private ServerOptions options;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Seal seal = Seal.get();
        try (var server = new KeyServer(seal, options.library(), options.port)) {
            seal.version().warning().ifPresent(this::warn);
            err().printf(
                            "SEAL %s; a trial query had %d bits of noise budget left%n",
                            seal.version(), server.noiseBudgetBits());
            options.run(server.address(), out());
        }
        return Commands.DONE;
    }
}
