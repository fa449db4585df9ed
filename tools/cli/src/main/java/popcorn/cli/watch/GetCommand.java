package popcorn.cli.watch;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleConsumer;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import popcorn.base.BadInputException;
import popcorn.base.concurrent.Clock;
import popcorn.base.concurrent.Tasks;
import popcorn.base.io.Staged;
import popcorn.base.units.BitRate;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.cli.terminal.Commands;
import popcorn.cli.terminal.ProgressLine;
import popcorn.cli.terminal.StandardOutput;
import popcorn.client.Delivery;
import popcorn.client.PopcornClient;
import popcorn.client.PopcornException;
import popcorn.client.Title;
import popcorn.client.TitleStream;

@Command(
        name = "get",
        description =
                "Fetch, verify and decrypt a title, or several. How long it takes does not depend on the title, within its class.")
public final class GetCommand extends ViewerCommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "TITLE",
            description = "Its name or id, as list shows them. Files in blocks come together, in one round.")
    private List<String> names;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description =
                    "Where to save it, or - to pipe it to a player as it arrives. For several titles, a folder (default: this one).")
    private @Nullable Path output;

    @Option(
            names = "--report",
            paramLabel = "FILE",
            description = "If mirrors send wrong data, save their receipts for the vendor. They show what you fetched.")
    private @Nullable Path report;

    @Override
    protected int call(PopcornClient client) throws IOException, InterruptedException {
        if (names.size() > 1) {
            return getAll(client, Objects.requireNonNullElse(output, Path.of(".")));
        }
        if (output == null) {
            throw new BadInputException("say where to save it with -o FILE, or pipe it with -o -.");
        }
        Title title = TitleChoice.of(client, names.getFirst());
        tellAnonymity(client, title);
        boolean piped = output.toString().equals("-");
        if (piped && title.runningTime().isEmpty()) {
            warn(
                    "this title is a plain file and not a fitted video, so its bytes are passed on as they are. A player that takes them for a playlist could fetch an address, and show what you chose.");
        }
        try (Staged staged = piped ? null : Staged.file(output);
                TitleStream stream = client.openWhenAllowed(title, telling(done -> {}))) {
            err().printf(
                            "Fetching%s takes at most about %s. Servers can see if you stop early.%n",
                            client.bitrates().size() == 1 ? "" : " at " + new BitRate((double) stream.bitrate()),
                            Durations.format(Durations.seconds(title.downloadTime())));
            var out = new StandardOutput();
            if (staged == null) {
                pipe(stream, out);
            }
            Delivery delivery = await(stream);
            nameLiars(List.of(delivery));
            if (staged != null) {
                staged.commit(stream);
            } else if (!out.readerQuit()) {
                out.requireWritten();
            }
            err().printf(
                            "%s%s. Startup took %s, and stalls %s.%n",
                            verdict(List.of(delivery)),
                            piped ? "" : " and saved",
                            Durations.format(Durations.seconds(delivery.startup())),
                            Durations.format(Durations.seconds(delivery.stalled())));
        }
        return Commands.DONE;
    }

    private int getAll(PopcornClient client, Path folder) throws IOException, InterruptedException {
        if (report != null || folder.toString().equals("-")) {
            throw new BadInputException("several titles go to a folder. --report and -o - are for one title.");
        }
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new BadInputException("%s is a file. For several titles, -o names a folder.".formatted(folder));
        }
        var files = new LinkedHashMap<Title, Path>();
        for (String name : names) {
            Title title = TitleChoice.of(client, name);
            files.put(title, folder.resolve(TitleChoice.fileName(title)));
        }
        tell(client.guarantee());
        tell("Servers see no more than each title's class. The smallest of these holds %s."
                .formatted(Formats.count(
                        files.keySet().stream().mapToInt(Title::anonymity).min().orElseThrow(), "title")));
        for (Path file : files.values()) {
            Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
        }
        List<Delivery> rounds = client.downloadAll(files);
        nameLiars(rounds);
        err().printf(
                        "%s and saved %s in %s, in %s.%n",
                        verdict(rounds),
                        Formats.count(files.size(), "title"),
                        folder,
                        Formats.count(rounds.size(), "round"));
        return Commands.DONE;
    }

    private String verdict(List<Delivery> deliveries) {
        if (deliveries.stream().allMatch(Delivery::verified)) {
            return "Verified";
        }
        warn(
                "this library has no hashes, so a server with a subscription could have altered what came. Its distributor can add them with 'popcorn upgrade'.");
        return "Decrypted";
    }

    private void nameLiars(List<Delivery> deliveries) {
        deliveries.stream()
                .flatMap(delivery -> delivery.lyingPeers().stream())
                .distinct()
                .forEach(peer -> warn(
                        "the peer at %s sent wrong data, and another's copy was used. Nobody has been told: it may have spoiled one title to see who reports it."
                                .formatted(peer)));
    }

    /** An output that fails is no reason to stop: the moment would show on the wire. */
    private void pipe(TitleStream stream, StandardOutput out) throws IOException {
        try (out;
                var tasks = new Tasks(Clock.system())) {
            tasks.forkBackground(() -> stream.await(telling(done -> {})));
            byte[] piece = new byte[64 << 10];
            for (int length = 0; length >= 0; length = out.failed() ? -1 : stream.read(piece)) {
                out.write(piece, 0, length);
            }
        } catch (PopcornException e) {
            if (stream.receipts().isEmpty()) {
                throw e;
            }
        }
        if (out.failed()) {
            warn("the output %s. The download runs on to its end, so that servers cannot tell; Ctrl-C stops it."
                    .formatted(out.readerQuit() ? "was closed" : "cannot be written"));
        }
    }

    private Delivery await(TitleStream stream) throws IOException, InterruptedException {
        var line = new ProgressLine(err(), "Fetching");
        try {
            return stream.await(telling(done -> line.update(done, Durations.seconds(stream.timeLeft()))));
        } catch (PopcornException e) {
            stream.receipts().ifPresent(receipts -> {
                if (report == null) {
                    warn("with --report FILE, the vendor can be shown which mirror is at fault.");
                } else {
                    Staged.writeSecret(report, receipts);
                    warn(
                            "%s lets the vendor name the mirror at fault, and also shows what you fetched. Nothing has been sent."
                                    .formatted(report));
                }
            });
            throw e;
        }
    }

    private PopcornClient.Progress telling(DoubleConsumer share) {
        return new PopcornClient.Progress() {
            @Override
            public void update(int chunks, int ofChunks) {
                share.accept((double) chunks / ofChunks);
            }

            @Override
            public void waiting(String why) {
                warn(StringUtils.uncapitalize(why));
            }

            @Override
            public void outage(boolean begun) {
                if (!begun) {
                    tell("The download goes on.");
                }
            }
        };
    }
}
