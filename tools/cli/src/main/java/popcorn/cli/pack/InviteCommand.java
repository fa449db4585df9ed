package popcorn.cli.pack;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import popcorn.base.BadInputException;
import popcorn.base.io.Staged;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.cli.terminal.Arguments;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.ConfigOption;
import popcorn.cli.terminal.Subcommand;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.Link;
import popcorn.core.crypto.SigningKey;
import popcorn.core.manifest.SignedManifest;
import popcorn.planner.report.Csv;
import popcorn.server.auth.Envelopes;
import popcorn.server.auth.Invitation;

@Command(
        name = "invite",
        description =
                "Make a link for each subscriber, as CSV. A device opens it once, and then keeps its own tokens fresh.")
public final class InviteCommand extends Subcommand {
    @Mixin
    private TokenKeyOptions library;

    @Option(
            names = "--subscribers",
            required = true,
            paramLabel = "FILE",
            description = "One name on each line. Only the key server learns them.")
    private Path subscribers;

    @Mixin
    private ConfigOption config;

    @Mixin
    private LimitOptions limits;

    @Option(
            names = "--accept-within",
            defaultValue = "30 d",
            paramLabel = "TIME",
            converter = Arguments.Time.class,
            description = "How long a link lets further devices in (default: ${DEFAULT-VALUE}).")
    private Duration toAccept;

    @Option(
            names = "--expires",
            paramLabel = "TIME",
            converter = Arguments.Time.class,
            description = "How long the subscriptions last (default: until they are revoked).")
    private @Nullable Duration lasting;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Where to write it, for its owner alone (default: standard output).")
    private @Nullable Path output;

    @Override
    public Integer call() {
        SignedManifest signed = library.signed();
        SigningKey key = library.keysOf(signed.manifest()).tokens();
        ClientConfig service = ClientConfig.read(config.file);
        if (!signed.followsFrom(service.trustedKey())) {
            throw new BadInputException(
                    "%s is for another service than this library. Name its own with --config.".formatted(config.file));
        }
        Link link = Link.to(Objects.requireNonNullElse(service.page(), Link.NO_PAGE), service, new Link.Entry.None());
        List<String> names = SubscriberList.read(subscribers, this::warn);
        var envelopes = new Envelopes(key, List.of());
        Instant now = Instant.now();
        var csv = new Csv();
        csv.row("subscriber", "link");
        for (String name : names) {
            Invitation invitation = Invitation.of(limits.grantTo(name), now, toAccept, Optional.ofNullable(lasting));
            csv.row(
                    name,
                    link.with(new Link.Entry.Invitation(envelopes.seal(Invitation.KIND, invitation)))
                            .text());
        }
        if (output == null) {
            out().print(csv.text());
        } else {
            // Excel takes a file for UTF-8 only by this mark.
            Staged.writeSecret(
                    output, (StringUtils.isAsciiPrintable(String.join("", names)) ? "" : "\ufeff") + csv.text());
        }
        tell("Made %s. Each is as secret as a password, and lets devices in for %s.%s"
                .formatted(
                        Formats.count(names.size(), "link"),
                        Durations.format(Durations.seconds(toAccept)),
                        service.page() == null ? " The service has no page, so they are for 'popcorn login'." : ""));
        return Commands.DONE;
    }
}
