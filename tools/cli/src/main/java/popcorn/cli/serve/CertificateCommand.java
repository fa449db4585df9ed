package popcorn.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.base.BadInputException;
import popcorn.base.io.InputFiles;
import popcorn.cli.terminal.Arguments;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.Subcommand;
import popcorn.core.config.PinnedCa;
import popcorn.server.tls.PublicCertificate;

@Command(
        name = "certificate",
        description =
                "Get this machine's certificate for browsers by ACME, or renew it if that is due. Run it every hour.")
public final class CertificateCommand extends Subcommand {
    @Parameters(paramLabel = "NAME", description = "A host name that leads to this machine, or its public address.")
    private String name;

    @Option(
            names = "--folder",
            required = true,
            paramLabel = "DIR",
            description = "Where to keep the account, and " + PublicCertificate.FILE_NAME + " for --web-cert.")
    private Path folder;

    @Option(
            names = "--directory",
            required = true,
            paramLabel = "URL",
            description = "The authority's ACME directory. Naming it accepts that authority's terms.")
    private URI directory;

    @Option(
            names = "--directory-ca",
            paramLabel = "FILE",
            description = "The authority of a private directory's certificate, in PEM.")
    private @Nullable Path directoryCa;

    @Option(names = "--email", paramLabel = "ADDRESS", description = "A contact for the account.")
    private @Nullable String email;

    @Option(
            names = "--listen",
            defaultValue = "0.0.0.0",
            paramLabel = "ADDRESS",
            description = "Where to answer the challenge (default: on every address).")
    private String host;

    @Option(
            names = "--port",
            defaultValue = "80",
            paramLabel = "N",
            description = "Its port (default: ${DEFAULT-VALUE}).")
    private int port;

    @Option(
            names = "--force",
            description = "Renew it even if that is not due. Authorities allow only a few such in a week.")
    private boolean force;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!"https".equals(directory.getScheme()) || directory.getHost() == null) {
            throw new BadInputException("--directory takes an address that begins with https://.");
        }
        if (directoryCa != null) {
            SSLContext.setDefault(PinnedCa.context(new String(InputFiles.read(directoryCa, 1 << 20), UTF_8)));
        }
        var certificate = new PublicCertificate(
                Files.createDirectories(folder),
                directory,
                name.toLowerCase(Locale.ROOT),
                Optional.ofNullable(email),
                new InetSocketAddress(host, Arguments.within("--port", port, 1, 65_535)));
        out().println(
                        force || certificate.isDue(Instant.now())
                                ? "Got a certificate for %s, which lasts until %s.".formatted(name, certificate.renew())
                                : "The certificate for %s is not due.".formatted(name));
        return Commands.DONE;
    }
}
