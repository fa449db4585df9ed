package popcorn.cli.serve;

import picocli.CommandLine.Command;
import popcorn.base.VerificationException;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.Subcommand;
import popcorn.core.crypto.SealFinder;
import popcorn.pir.seal.SealVersion;

@Command(
        name = "seal",
        description =
                "Show the release of Microsoft SEAL that is used; exit with 1 if it is before 4.4, and so unfit to face a network.")
public final class SealCommand extends Subcommand {
    @Override
    public Integer call() {
        SealVersion version = SealFinder.get().version();
        out().println(version);
        if (!version.hasSecurityFixes()) {
            throw new VerificationException(
                    "SEAL %s lacks the security fixes of 4.4.0. docs/reference/seal.md says how to supply a later one; in a bundle, set popcorn_seal_source."
                            .formatted(version));
        }
        return Commands.DONE;
    }
}
