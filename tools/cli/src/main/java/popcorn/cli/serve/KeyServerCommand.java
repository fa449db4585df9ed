package popcorn.cli.serve;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import popcorn.base.BadInputException;
import popcorn.base.io.WatchedFile;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.Subcommand;
import popcorn.cli.web.PageFiles;
import popcorn.core.crypto.SealFinder;
import popcorn.core.crypto.TokenKeys;
import popcorn.keyserver.Front;
import popcorn.keyserver.KeyServer;
import popcorn.keyserver.signin.ProviderSettings;
import popcorn.pir.seal.SealContext;
import popcorn.server.vertx.ListenerConfig;

@Command(name = "keyserver", description = "Run the key server of a library; it needs secret/.")
public final class KeyServerCommand extends Subcommand {
    @Mixin
    private ServerOptions options;

    @Option(
            names = "--machine",
            paramLabel = "ID",
            description = "Which key server of the plan this is, if there are several.")
    private @Nullable String machine;

    @Option(
            names = "--ledger",
            paramLabel = "FILE",
            description =
                    "Where subscribers' counts are kept; use the same file for every generation (default: ledger.db in LIBRARY).")
    private @Nullable Path ledger;

    @Option(
            names = "--token-keys",
            paramLabel = "FILE",
            description =
                    "From 'keygen --token-keys-of'. With it, devices get their tokens here. It is read again when it changes.")
    private @Nullable Path tokenKeys;

    @Mixin
    private SignInOptions signIn;

    @Option(
            names = "--serve-page",
            description = "Serve the web page too. Viewers must then trust the distributor not to change it.")
    private boolean servePage;

    private Front front() throws IOException {
        if (tokenKeys == null && signIn.file().isPresent()) {
            throw new BadInputException("--sign-in needs --token-keys.");
        }
        return new Front(
                Optional.ofNullable(tokenKeys)
                        .map(file -> new Front.Issuing(
                                new WatchedFile<>(file, TokenKeys::read),
                                signIn.tokenLife(),
                                signIn.file().map(ProviderSettings::read))),
                servePage ? PageFiles.routes() : Front.NONE.page());
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        ListenerConfig listener = options.listener(Optional.empty());
        SealContext seal = SealFinder.get();
        try (var server = new KeyServer(
                seal,
                options.source(),
                listener,
                machine,
                Objects.requireNonNullElse(ledger, options.library.resolve("ledger.db")),
                front())) {

            options.run(server, this);
        }
        return Commands.DONE;
    }
}
