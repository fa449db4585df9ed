package popcorn.system.rig;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import popcorn.base.io.Json;
import popcorn.base.io.Staged;
import popcorn.cli.Cli;
import popcorn.core.protocol.Routes;

/** oidc-provider on loopback, for a key server whose rule admits the group "students". Any password lets an account in. */
public final class TestProvider implements AutoCloseable {
    public final Map<String, String> groups = new HashMap<>();

    private final Workbench bench;
    private final String issuer = "http://127.0.0.1:" + Workbench.freePort();
    private URI keyServer;
    private Process process;

    /** Writes sign-in.json. */
    public TestProvider(Workbench bench) throws IOException {
        this.bench = bench;
        Files.writeString(bench.folder.resolve("sign-in.json"), """
                {"format_version": 1, "issuer": "%s", "client_id": "popcorn", "client_secret": "shared", "scopes": ["groups"],
                 "admit": [{"claim": "groups", "value": "students"}]}""".formatted(issuer));
    }

    public void start(URI client) throws IOException, InterruptedException {
        keyServer = client;
        Path log = bench.folder.resolve("provider.log");
        process = bench.program(Cli.ROOT.resolve("libexec/dev/provider"), saveAccounts())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Workbench.until(() -> Files.readString(log).contains("listening"));
    }

    public Path saveAccounts() {
        Path file = bench.folder.resolve("provider.json");
        Staged.write(
                file,
                Json.write(Map.of(
                        "issuer",
                        issuer,
                        "client_id",
                        "popcorn",
                        "client_secret",
                        "shared",
                        "redirect_uris",
                        List.of(keyServer.resolve(Routes.SIGN_IN_RETURN)),
                        "accounts",
                        groups.entrySet().stream()
                                .collect(Collectors.toMap(
                                        Map.Entry::getKey,
                                        account -> Map.of("groups", List.of(account.getValue())))))));
        return file;
    }

    @Override
    public void close() {
        process.destroy();
    }
}
