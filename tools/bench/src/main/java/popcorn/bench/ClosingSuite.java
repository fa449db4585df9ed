package popcorn.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import popcorn.base.text.Table;
import popcorn.core.layout.StripeFormat;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.Volume;
import popcorn.packager.Packager;
import popcorn.packager.job.Originals;
import popcorn.packager.job.PackingListener;
import popcorn.plan.Plan;

/**
 * When 'popcorn get' closes its last connection, as a TCP proxy sees it, for a tiny title, a large one and a large one that is
 * spoiled. It fails if they differ by more than the limit, since an eavesdropper could then tell them apart.
 */
final class ClosingSuite {
    private static final int LARGE_BYTES = 150_000_000;
    private static final int ROUNDS = 11;
    private static final double LIMIT_SECONDS = 0.1;
    private static final List<String> TITLES = List.of("small", "large", "spoiled");

    private ClosingSuite() {}

    static void run(Path scratch) throws Exception {
        Path films = Files.createDirectory(scratch.resolve("films"));
        byte[] content = new byte[LARGE_BYTES];
        new SplittableRandom(1).nextBytes(content);
        Files.write(films.resolve("small"), Arrays.copyOf(content, 1000));
        Files.createLink(films.resolve("spoiled"), Files.write(films.resolve("large"), content));
        Plan plan = Libraries.plan(scratch, """
                library: {files: films, bitrate: 120 Mbps, chunk: 2 MB}
                workload: {concurrent_viewers: 1, startup_delay: 5 s}
                domains:
                  - {name: a, machines: &one [{name: box, vcpus: 8, memory: 16 GB, storage: 1 TB, sequential_read: 20 Gbps,
                                               sequential_write: 2 Gbps, xor: {1: 1000 Gbps}}]}
                  - {name: b, machines: *one}
                """);
        var library = new LibraryFolder(scratch.resolve("library"));
        spoil(
                library,
                new Packager(plan, library.root(), null).pack(new Originals.OfFiles(films), PackingListener.SILENT));

        var afterFirst = new HashMap<String, List<Double>>();
        var afterLast = new HashMap<String, List<Double>>();
        try (var servers = new Servers(library, command -> Programs.builder("", command.toArray()))) {
            // The first round is for the servers' compilers.
            for (int round = 0; round <= ROUNDS; round++) {
                for (String title : TITLES) {
                    SlowLink.Activity seen = fetch(servers, title, scratch);
                    if (round > 0) {
                        afterFirst
                                .computeIfAbsent(title, key -> new ArrayList<>())
                                .add(seen.lastClose() - seen.secondOpen());
                        afterLast
                                .computeIfAbsent(title, key -> new ArrayList<>())
                                .add(seen.lastClose() - seen.lastByte());
                    }
                }
            }
        }
        Table table = Table.of(
                "title",
                "last close, after the download's first connection",
                "earliest and latest",
                "after its last byte");
        var closes = new DoubleSummaryStatistics();
        for (String title : TITLES) {
            List<Double> rounds = requireNonNull(afterFirst.get(title));
            double close = Suites.median(rounds);
            closes.accept(close);
            table.add(
                    title,
                    String.format(Locale.ROOT, "%.3f s", close),
                    String.format(Locale.ROOT, "%.3f s, %.3f s", Collections.min(rounds), Collections.max(rounds)),
                    Math.round(1000 * Suites.median(requireNonNull(afterLast.get(title)))) + " ms");
        }
        Suites.print("Titles of 1 kB and of 150 MB, through a TCP proxy", table);
        if (closes.getMax() - closes.getMin() > LIMIT_SECONDS) {
            throw new IllegalStateException("the moment of closing shows the title");
        }
    }

    /** As a distributor would: one bit of the title's first chunk, under a checksum that is sound. */
    private static void spoil(LibraryFolder library, Manifest manifest) throws IOException {
        Volume.File first = manifest.files().getFirst();
        StripeFormat format = first.volume().format();
        ByteBuffer slice =
                ByteBuffer.wrap(Files.readAllBytes(library.path(first))).order(ByteOrder.LITTLE_ENDIAN);
        int at = (int) format.offset(0, manifest.titles().getLast().object());
        format.stamp(slice.put(at, (byte) (slice.get(at) ^ 1)), 0, 0);
        Files.write(library.path(first), slice.array());
    }

    private static SlowLink.Activity fetch(Servers servers, String title, Path scratch)
            throws IOException, InterruptedException {
        try (var link = new SlowLink(Double.POSITIVE_INFINITY)) {
            Process get = Programs.builder(
                            "",
                            "bin/popcorn",
                            "get",
                            title,
                            "-o",
                            scratch.resolve("copy"),
                            "--config",
                            link.inFrontOf(servers.config, scratch.resolve("proxied.json")))
                    .start();
            if (!get.waitFor(5, TimeUnit.MINUTES) || get.exitValue() != (title.equals("spoiled") ? 1 : 0)) {
                get.destroy();
                throw new IOException("fetching the title '%s' did not end as it should".formatted(title));
            }
            return link.activity();
        }
    }
}
