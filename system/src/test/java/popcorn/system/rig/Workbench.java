package popcorn.system.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.base.concurrent.Tasks;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.client.PopcornClient;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.Manifest;

/** A folder of generated files, and the commands that turn it into a library. */
public final class Workbench {

    public static final Path POPCORN = Cli.ROOT.resolve("bin/popcorn");

    /**
     * For processes that live a few seconds, and are not there to test the vector kernel. The archive of classes is made by
     * libexec/dev/test-tools.sh, and fits only the default alignment.
     */
    public static final String QUICK_JVM =
            "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmn16m -XX:+IgnoreUnrecognizedVMOptions -XX:-UseTransparentHugePages"
                    + " -XX:ObjectAlignmentInBytes=8 -Xlog:cds*=off -XX:SharedArchiveFile="
                    + Cli.ROOT.resolve("tools/cli/target/tests.jsa");

    /** As users run it. */
    public static final Map<String, String> FULL_JVM = Map.of("POPCORN_JAVA_OPTS", "");

    /** Below the ports that the system gives to outgoing connections, so none is taken while its server restarts. */
    private static final AtomicInteger NEXT_PORT =
            new AtomicInteger(20_000 + (int) (ProcessHandle.current().pid() % 40) * 300);

    public final Path folder;

    /** File i is named film-i. */
    public Workbench(Path folder, int... sizes) throws IOException {
        this.folder = folder;
        Files.createDirectories(folder.resolve("films"));
        for (int i = 0; i < sizes.length; i++) {
            write(i, sizes[i], i);
        }
        // The planner then confirms a plan on a tenth as many simulated viewers.
        if (!Files.exists(folder.resolve("spec.yaml"))) {
            Files.writeString(
                    folder.resolve("spec.yaml"),
                    Files.readString(Cli.example("local.yaml"))
                            .replace("workload:", "workload:\n  stall_probability: 1%"));
        }
    }

    public Path film(int number) {
        return folder.resolve("films/film-" + number);
    }

    public Path plan(String... overrides) {
        Path plan = folder.resolve("plan.json");
        Stream<Object> settings = Stream.of(overrides).map(override -> "--set=" + override);
        Cli.planner(Stream.concat(Stream.of("plan", folder.resolve("spec.yaml"), "-o", plan), settings)
                        .toArray())
                .succeeded();
        return plan;
    }

    /** Plans and packs the films as they are now, as an update of a library whose plan lies beside it. */
    public LibraryFolder update(LibraryFolder old, String name, Object... planning) {
        var library = new LibraryFolder(folder.resolve(name));
        Cli.planner(Stream.concat(
                                Stream.of(
                                        "plan",
                                        folder.resolve("spec.yaml"),
                                        "--from",
                                        planOf(old),
                                        "-o",
                                        planOf(library)),
                                Stream.of(planning))
                        .toArray())
                .succeeded();
        Cli.popcorn("pack", planOf(library), "--update", old.root(), "-o", library.root())
                .succeeded();
        return library;
    }

    public Path planOf(LibraryFolder library) {
        return folder.resolve(
                library.root().endsWith("library")
                        ? "plan.json"
                        : library.root().getFileName() + ".json");
    }

    public void write(int film, int size, long seed) throws IOException {
        byte[] content = new byte[size];
        new Random(seed).nextBytes(content);
        Files.write(film(film), content);
    }

    /** Fetches these films at once from servers within this process, and compares them. */
    public void assertServes(LibraryFolder library, int... films) throws Exception {
        try (var tap = new Wiretap(library);
                PopcornClient client = PopcornClient.connect(tap.config)) {
            client.acceptSmallClasses();
            Tasks.limited(IntStream.of(films).boxed().toList(), films.length, done -> {}, film -> {
                client.download(client.find("film-" + film).orElseThrow(), folder.resolve("copy-" + film));
                assertThat(folder.resolve("copy-" + film)).hasSameBinaryContentAs(film(film));
            });
        }
    }

    public LibraryFolder pack(String... overrides) {
        Cli.popcorn("pack", plan(overrides), "-o", folder.resolve("library")).succeeded();
        return new LibraryFolder(folder.resolve("library"));
    }

    /** A slice of a library of one volume. */
    public static Path slice(LibraryFolder library, int number) {
        Manifest manifest = library.readManifest().manifest();
        return library.path(manifest.files().get(number));
    }

    /** Runs a program in the folder, as a user would. */
    public CommandResult exec(Map<String, String> environment, Object... command)
            throws IOException, InterruptedException {
        Path err = Files.createTempFile(folder, "stderr", "");
        ProcessBuilder builder = program(command).redirectError(err.toFile());
        builder.environment().putAll(environment);
        Process process = builder.start();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new CommandResult(process.waitFor(), out, Files.readString(err));
    }

    /** Runs popcorn until a file appears, and kills it. It is stopped between looks, so that on no computer can it run far past. */
    public void killOnce(Path appears, List<Object> arguments) throws IOException, InterruptedException {
        Process process = program(
                        Stream.concat(Stream.of(POPCORN), arguments.stream()).toArray())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            exec(
                    Map.of(),
                    "bash",
                    "-c",
                    "while kill -STOP $0 && [ ! -e \"$1\" ]; do kill -CONT $0; sleep 0.01; done",
                    process.pid(),
                    appears);
            assertThat(process.isAlive()).isTrue();
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    public ProcessBuilder program(Object... command) {
        var builder = new ProcessBuilder(Stream.of(command).map(String::valueOf).toList()).directory(folder.toFile());
        builder.environment().put("POPCORN_JAVA_OPTS", QUICK_JVM);
        builder.environment().put("XDG_DATA_HOME", folder.resolve("data").toString());
        builder.environment().put("XDG_CONFIG_HOME", folder.resolve("config").toString());
        return builder;
    }

    public static int freePort() throws IOException {
        while (true) {
            try (var socket = new ServerSocket(NEXT_PORT.incrementAndGet(), 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (BindException taken) {
                // On to the next.
            }
        }
    }

    /** Waits as long as it takes; the test's own time limit ends it. */
    public static void until(Callable<Boolean> condition) throws InterruptedException {
        try {
            while (!condition.call()) {
                Thread.sleep(100);
            }
        } catch (InterruptedException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** An orphan that has ended counts as alive until someone reaps it, but has no command any more. */
    public static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    public static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
