package popcorn.system.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import popcorn.base.text.Table;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.cli.Cli;
import popcorn.client.PopcornClient;
import popcorn.client.TitleStream;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.PinnedCa;
import popcorn.core.library.LibraryFolder;
import popcorn.core.protocol.Pkce;
import popcorn.core.protocol.Routes;
import popcorn.system.rig.Fleet;
import popcorn.system.rig.TestProvider;
import popcorn.system.rig.Workbench;

/** A term's first minute: 2,000 people join while others begin films. 'libexec/dev/bench sign-in' runs it. */
@Timeout(1800)
class SignInBenchmark {
    private static final int PEOPLE = 2000;
    private static final Duration WITHIN = Duration.ofSeconds(55);
    private static final String KEY_SERVER = "keyserver-1";

    @TempDir
    Path folder;

    private interface Joining {
        int statusOf(int person) throws Exception;
    }

    /** As a browser goes through the provider's two forms. Returns where it is sent in the end. */
    private static String visit(HttpClient http, URI start, String account) throws Exception {
        var cookies = new HashMap<String, String>();
        var forms = new ArrayDeque<>(List.of("prompt=login&password=any&login=" + account, "prompt=consent"));
        URI next = start;
        while (!next.getPath().equals("/signed-in")) {
            HttpRequest.Builder request = HttpRequest.newBuilder(next);
            if (!next.getScheme().equals("https")) {
                request.header("Cookie", String.join("; ", cookies.values()));
            }
            if (next.getPath().startsWith("/interaction/")) {
                request.header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(HttpRequest.BodyPublishers.ofString(forms.remove()));
            }
            HttpResponse<String> answer = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
            answer.headers()
                    .allValues("Set-Cookie")
                    .forEach(cookie -> cookies.put(
                            StringUtils.substringBefore(cookie, "="), StringUtils.substringBefore(cookie, ";")));
            next = next.resolve(
                    answer.headers().firstValue("Location").orElseThrow(() -> new AssertionError(answer.body())));
        }
        return StringUtils.substringAfter(next.getQuery(), "code=");
    }

    private static void measure(Table table, String label, Fleet fleet, int people, Joining joining) throws Exception {
        long start = System.nanoTime();
        var waits = new ArrayList<Double>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Integer>> statuses = IntStream.range(0, people)
                    .mapToObj(person -> threads.submit(() -> {
                        Thread.sleep(WITHIN.multipliedBy(person).dividedBy(people));
                        return joining.statusOf(person);
                    }))
                    .toList();
            while (System.nanoTime() - start < WITHIN.toNanos()
                    || !statuses.stream().allMatch(Future::isDone)) {
                String tokens = fleet.tokenFile("viewer-" + System.nanoTime());
                try (PopcornClient client = PopcornClient.connect(fleet.config, () -> tokens)) {
                    long asked = System.nanoTime();
                    try (TitleStream stream = client.open(client.titles().getFirst())) {
                        assertThat(stream.read()).isNotNegative();
                        waits.add((System.nanoTime() - asked) / 1e9);
                    }
                }
            }
            int in = 0;
            for (Future<Integer> status : statuses) {
                in += status.get() == 200 ? 1 : 0;
            }
            table.add(
                    label,
                    Formats.count(in),
                    Durations.format((System.nanoTime() - start) / 1e9),
                    Formats.count(waits.size()),
                    Durations.format(Collections.max(waits)));
        }
    }

    @Test
    void keysComeInTimeWhileEveryoneJoins() throws Exception {
        var bench = new Workbench(folder, 100_000, 100_000, 100_000);
        LibraryFolder library = bench.pack("workload.concurrent_viewers=5");
        Cli.popcorn("keygen", "--token-keys-of", library.signingKey(), "-o", folder.resolve("token-keys.json"))
                .succeeded();
        try (var provider = new TestProvider(bench);
                var fleet = new Fleet(
                        bench,
                        library,
                        id -> id.equals(KEY_SERVER)
                                ? List.of(library.root(), "--token-keys=token-keys.json", "--sign-in=sign-in.json")
                                : List.of(library.root()));
                HttpClient http = HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .sslContext(
                                PinnedCa.context(ClientConfig.read(fleet.config).keyserverCa()))
                        .build()) {
            List<String> names =
                    IntStream.range(0, PEOPLE).mapToObj("student-%d"::formatted).toList();
            names.forEach(name -> provider.groups.put(name, "students"));
            provider.start(fleet.address(KEY_SERVER));
            fleet.environment.putAll(Workbench.FULL_JVM);
            fleet.start();

            Files.write(folder.resolve("names.txt"), names);
            long start = System.nanoTime();
            List<String> links = bench.exec(
                            Workbench.FULL_JVM, Workbench.POPCORN, "invite", "library", "--subscribers=names.txt")
                    .succeeded()
                    .out()
                    .lines()
                    .skip(1)
                    .toList();
            System.out.printf(
                    "%s took %s. The plan's startup delay is %s.%n%n",
                    Formats.count(links.size(), "invitation"),
                    Durations.format((System.nanoTime() - start) / 1e9),
                    Durations.format(
                            fleet.manifest.collections().getFirst().timetable().startupDelaySeconds()));

            Table table = Table.of(
                    "meanwhile", "let in", "within", "titles begun", "the longest until a key and a first byte");
            measure(table, "nobody joins", fleet, 0, person -> 0);
            measure(
                    table,
                    "invitations",
                    fleet,
                    PEOPLE,
                    person -> fleet.send(
                                    KEY_SERVER,
                                    "POST",
                                    Routes.SESSION_BY_INVITATION,
                                    StringUtils.substringAfter(links.get(person), "&invitation=")
                                            .getBytes(UTF_8))
                            .statusCode());
            measure(table, "sign-ins at a provider", fleet, PEOPLE, person -> {
                Pkce proof = Pkce.fresh(new SecureRandom());
                String code = visit(
                        http,
                        fleet.address(KEY_SERVER)
                                .resolve(Routes.SIGN_IN + "?return=http://127.0.0.1:1/signed-in&challenge="
                                        + proof.challenge()),
                        names.get(person));
                return fleet.send(
                                KEY_SERVER,
                                "POST",
                                Routes.SESSION_BY_CODE,
                                (code + " " + proof.verifier()).getBytes(UTF_8))
                        .statusCode();
            });
            System.out.println(table.markdown());
        }
    }
}
