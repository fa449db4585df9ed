package popcorn.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.base.text.Table;
import popcorn.base.units.Bytes;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.cli.measure.LoadRun;
import popcorn.client.PopcornClient;
import popcorn.core.library.LibraryFolder;
import popcorn.packager.Packager;
import popcorn.packager.job.Originals;
import popcorn.packager.job.PackingListener;
import popcorn.plan.Plan;

/**
 * Twenty minutes at 90% of a plan's capacity. It fails if any server's heap, native memory, disk or descriptors climb,
 * if a download fails, or if more viewers stall than the plan allows. Both domains share the {@link Rig}'s core,
 * on the scalar kernel, so that real clients on the other can load them.
 */
final class Soak {
    private static final int OBJECTS = 1536;
    private static final int OBJECT_SECONDS = 30;
    private static final int BYTES_PER_SECOND = 62_500;

    /** The heap is fixed and touched, so that any growth in resident memory is native. */
    private static final Seat SEAT = Seat.on("0").withScalarKernel().withOptions("-Xms1g -Xmx1g -XX:+AlwaysPreTouch");

    private static final int SECONDS = Integer.getInteger("popcorn.soak.seconds", 1200);
    private static final int SAMPLE_SECONDS = 5;

    /** Three JVMs compile themselves on the one core, so they first have this long at half the load. */
    private static final int WARM_UP_SECONDS = 120;

    /** Growth counts past both a share and an amount, since load is random. */
    private static final double GROWTH = 1.25;

    private enum Resource {
        HEAP(48e6),
        NATIVE(48e6),
        DISK(32e6),
        DESCRIPTORS(200);

        final double slack;

        Resource(double slack) {
            this.slack = slack;
        }
    }

    private Soak() {}

    static void run(Path scratch) throws Exception {
        Path films = Libraries.films(scratch, OBJECTS, OBJECT_SECONDS * BYTES_PER_SECOND);
        Plan plan = Rig.largestPlan(
                scratch,
                halved(Rig.calibrate(scratch, SEAT)),
                "files: films, bitrate: %d B/s, chunk: %d B".formatted(BYTES_PER_SECOND, 2 * BYTES_PER_SECOND),
                "startup_delay: 15 s");
        var library = new LibraryFolder(scratch.resolve("library"));
        new Packager(plan, library.root(), null).pack(new Originals.OfFiles(films), PackingListener.SILENT);
        double viewers = 0.9 * plan.workload().concurrentViewers();
        var random = new SplittableRandom(1);
        double[] arrivals = Rig.arrivals(viewers / OBJECT_SECONDS, SECONDS, 1);
        // Little memory for replies, so that any that are never freed soon show on disk.
        try (var servers = new Servers(
                        library,
                        command -> SEAT.builder(Stream.concat(command.stream(), Stream.of("--reply-memory=128MB"))
                                .toList()));
                PopcornClient client = servers.connect();
                ExecutorService thread = Executors.newSingleThreadExecutor();
                HttpClient http = HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .build()) {
            LoadRun warmUp =
                    LoadRun.drive(client, Rig.arrivals(viewers / 2 / OBJECT_SECONDS, WARM_UP_SECONDS, 2), random);
            if (warmUp.failedViewers() > 0) {
                throw new IllegalStateException("downloads failed in the warm-up: " + warmUp);
            }
            Future<LoadRun> load = thread.submit(() -> LoadRun.drive(client, arrivals, random));
            var samples = new ArrayList<List<Map<Resource, Double>>>();
            while (samples.size() < SECONDS / SAMPLE_SECONDS) {
                Thread.sleep(Duration.ofSeconds(SAMPLE_SECONDS));
                var sample = new ArrayList<Map<Resource, Double>>();
                for (int server = 0; server < servers.all.size(); server++) {
                    sample.add(measure(
                            http,
                            servers.adminAddresses.get(server),
                            servers.all.get(server).pid()));
                }
                samples.add(sample);
            }
            judge(samples, plan, viewers, load.get());
        }
    }

    /** A machine file's rates halved, and its times doubled. */
    private static String halved(String machineFile) {
        return Pattern.compile("([0-9.]+) (Gbps|ms)")
                .matcher(machineFile)
                .replaceAll(figure ->
                        Double.parseDouble(figure.group(1)) * (figure.group(2).equals("ms") ? 2 : 0.5) + " $2");
    }

    private static Map<Resource, Double> measure(HttpClient http, URI admin, long pid)
            throws IOException, InterruptedException {
        String metrics = http.send(
                        HttpRequest.newBuilder(admin.resolve("/metrics")).build(), HttpResponse.BodyHandlers.ofString())
                .body();
        ToDoubleFunction<String> sum = series -> metrics.lines()
                .filter(line -> line.startsWith(series))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
        return Map.of(
                Resource.HEAP,
                sum.applyAsDouble("jvm_memory_used_bytes{area=\"heap\""),
                Resource.NATIVE,
                Programs.memoryBytes(pid, "VmRSS") - sum.applyAsDouble("jvm_memory_committed_bytes{area=\"heap\""),
                Resource.DISK,
                sum.applyAsDouble("popcorn_reply_buffer_bytes{in=\"disk\""),
                Resource.DESCRIPTORS,
                sum.applyAsDouble("process_files_open"));
    }

    /** The second quarter against the last. The heap is taken at its lowest, which is after a collection. */
    private static void judge(List<List<Map<Resource, Double>>> samples, Plan plan, double viewers, LoadRun run) {
        Table table = Table.of("server", "resource", "second quarter", "last quarter", "verdict");
        boolean flat = true;
        for (int index = 0; index < samples.getFirst().size(); index++) {
            int server = index;
            for (Resource resource : Resource.values()) {
                double[] levels = IntStream.of(1, 3)
                        .mapToDouble(quarter -> {
                            DoubleSummaryStatistics seen =
                                    samples
                                            .subList(quarter * samples.size() / 4, (quarter + 1) * samples.size() / 4)
                                            .stream()
                                            .mapToDouble(sample -> requireNonNull(
                                                    sample.get(server).get(resource)))
                                            .summaryStatistics();
                            return resource == Resource.HEAP ? seen.getMin() : seen.getAverage();
                        })
                        .toArray();
                boolean grew = levels[1] > GROWTH * levels[0] && levels[1] > levels[0] + resource.slack;
                DoubleFunction<String> text = level -> resource == Resource.DESCRIPTORS
                        ? Formats.count(Math.round(level))
                        : new Bytes((long) level).toString();
                table.add(
                        server == 0 ? "keys" : "objects " + server,
                        resource.name().toLowerCase(Locale.ROOT),
                        text.apply(levels[0]),
                        text.apply(levels[1]),
                        grew ? "GROWS" : "flat");
                flat &= !grew;
            }
        }
        Suites.print("%.0f viewers at once for %s: %s".formatted(viewers, Durations.format(SECONDS), run), table);
        if (!flat || run.failedViewers() > 0 || !plan.workload().tolerates(run.troubledViewers(), run.viewers())) {
            throw new IllegalStateException("the soak has failed");
        }
    }
}
