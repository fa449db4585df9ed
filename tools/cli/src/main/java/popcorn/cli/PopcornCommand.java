package popcorn.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import popcorn.cli.local.DemoCommand;
import popcorn.cli.local.UpCommand;
import popcorn.cli.measure.BenchCommand;
import popcorn.cli.measure.CalibrateCommand;
import popcorn.cli.pack.AuditCommand;
import popcorn.cli.pack.InviteCommand;
import popcorn.cli.pack.JoinCommand;
import popcorn.cli.pack.KeygenCommand;
import popcorn.cli.pack.PackCommand;
import popcorn.cli.pack.PublishCommand;
import popcorn.cli.pack.RevokeCommand;
import popcorn.cli.pack.TokenCommand;
import popcorn.cli.pack.UpgradeCommand;
import popcorn.cli.pack.VerifyCommand;
import popcorn.cli.serve.CertificateCommand;
import popcorn.cli.serve.KeyServerCommand;
import popcorn.cli.serve.LedgerCommand;
import popcorn.cli.serve.PeerCommand;
import popcorn.cli.serve.SealCommand;
import popcorn.cli.serve.ServeCommand;
import popcorn.cli.serve.UsageCommand;
import popcorn.cli.terminal.Commands;
import popcorn.cli.watch.CheckCommand;
import popcorn.cli.watch.ForgetCommand;
import popcorn.cli.watch.GetCommand;
import popcorn.cli.watch.ListCommand;
import popcorn.cli.watch.LoginCommand;
import popcorn.cli.watch.LogoutCommand;
import popcorn.cli.watch.PlayCommand;
import popcorn.cli.web.LinkCommand;
import popcorn.cli.web.PageCommand;

/** The entry point. */
@Command(
        name = "popcorn",
        description = "Packs, serves and privately fetches a library.",
        mixinStandardHelpOptions = true,
        versionProvider = Commands.Version.class,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            DemoCommand.class,
            KeygenCommand.class,
            PackCommand.class,
            UpgradeCommand.class,
            VerifyCommand.class,
            PublishCommand.class,
            InviteCommand.class,
            TokenCommand.class,
            RevokeCommand.class,
            JoinCommand.class,
            UpCommand.class,
            PageCommand.class,
            LinkCommand.class,
            LoginCommand.class,
            LogoutCommand.class,
            ListCommand.class,
            GetCommand.class,
            CheckCommand.class,
            PlayCommand.class,
            ForgetCommand.class,
            AuditCommand.class,
            ServeCommand.class,
            KeyServerCommand.class,
            PeerCommand.class,
            CertificateCommand.class,
            SealCommand.class,
            LedgerCommand.class,
            UsageCommand.class,
            CalibrateCommand.class,
            BenchCommand.class
        },
        footer = "%nExit status: 0 done, 1 infeasible, not smooth, not verified or otherwise failed, 2 bad input.")
public final class PopcornCommand {
    public static void main(String[] arguments) {
        System.getProperties().putIfAbsent("java.util.logging.SimpleFormatter.format", "%1$tFT%1$tT %4$s %5$s%6$s%n");
        Commands.runAndExit(new PopcornCommand(), arguments);
    }
}
