package popcorn.cli.watch;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import popcorn.base.concurrent.Clock;
import popcorn.base.concurrent.Tasks;
import popcorn.base.text.Table;
import popcorn.base.units.Bytes;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.cli.terminal.Arguments;
import popcorn.cli.terminal.Commands;
import popcorn.cli.web.PageFiles;
import popcorn.client.PopcornClient;
import popcorn.client.PopcornException;
import popcorn.client.Title;
import popcorn.client.TitleStream;

@Command(
        name = "check",
        description = "Check a service from outside: fetch and verify a title as a viewer would, and keep nothing.")
public final class CheckCommand extends ViewerCommand {
    /** Beyond the startup delay, how long the next chunk is waited for. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    @Option(
            names = "--for",
            defaultValue = "1 min",
            paramLabel = "TIME",
            converter = Arguments.Time.class,
            description = "Stop after so long, if the title takes longer (default: ${DEFAULT-VALUE}).")
    private Duration limit;

    @Option(
            names = "--page",
            paramLabel = "ADDRESS",
            description = "Check instead that the web page at this address or link is this release's, byte for byte.")
    private @Nullable URI page;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (page == null) {
            return super.call();
        }
        URI address = URI.create(StringUtils.substringBefore(page.toString(), "#"));
        List<String> differing = PageFiles.differencesAt(address);
        if (!differing.isEmpty()) {
            throw new IOException("the page at %s is not this release's. These differ: %s."
                    .formatted(address, String.join(", ", differing)));
        }
        out().printf(
                        "The page at %s is this release's, byte for byte. A host could still give others another.%n",
                        address);
        return Commands.DONE;
    }

    @Override
    protected int call(PopcornClient client) throws IOException, InterruptedException {
        Title title = Collections.min(
                client.titles(),
                Comparator.comparing(Title::downloadTime).thenComparing(Title::bytes, Comparator.reverseOrder()));
        client.giveUpAfter(limit);
        // A check hides nothing, since it always takes the shortest title.
        client.acceptSmallClasses();
        client.markAsChecks();
        long start = System.nanoTime();
        boolean whole = title.downloadTime().compareTo(limit) <= 0;
        try (TitleStream stream = client.open(title)) {
            long bytes = whole
                    ? stream.transferTo(OutputStream.nullOutputStream())
                    : readUntil(stream, start + limit.toNanos(), client.startupDelay());
            if (whole) {
                stream.await();
            }
            out().printf(
                            "The service works: it lists %s, and %s of %s came and was %s in %s.%n",
                            Formats.count(client.titles().size(), "title"),
                            whole ? "all " + new Bytes(bytes) : "the first " + new Bytes(bytes),
                            Table.printable(title.name()),
                            client.verifies() ? "verified" : "decrypted",
                            Durations.format((System.nanoTime() - start) / 1e9));
        }
        return Commands.DONE;
    }

    /** Reads until the time has passed, and then stops the download. A stream that stands still has failed, though it says so only at its end. */
    private static long readUntil(TitleStream stream, long endNanos, Duration startupDelay) throws IOException {
        var stalled = new AtomicBoolean();
        long bytes = 0;
        try (var tasks = new Tasks(Clock.system())) {
            tasks.forkBackground(() -> {
                Thread.sleep(startupDelay.plus(GRACE).plusNanos(endNanos - System.nanoTime()));
                stalled.set(true);
                stream.cancel();
            });
            byte[] piece = new byte[64 << 10];
            for (int length = 0; length >= 0 && (bytes == 0 || System.nanoTime() - endNanos < 0); ) {
                length = stream.read(piece);
                bytes += Math.max(0, length);
            }
            return bytes;
        } catch (PopcornException e) {
            throw stalled.get()
                    ? new IOException(
                            "the title stood still after %s: a server is failing, or sent wrong data."
                                    .formatted(new Bytes(bytes)),
                            e)
                    : e;
        } finally {
            stream.cancel();
        }
    }
}
