package popcorn.system.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import popcorn.cli.Cli;
import popcorn.cli.CommandResult;
import popcorn.core.library.LibraryFolder;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A SeaweedFS server of our own, on loopback. */
public final class LocalStore implements AutoCloseable {
    public static final Map<String, String> CREDENTIALS = Map.of(
            "AWS_ACCESS_KEY_ID", "test", "AWS_SECRET_ACCESS_KEY", "test-secret", "AWS_EC2_METADATA_DISABLED", "true");

    public final URI endpoint = URI.create("http://127.0.0.1:" + Workbench.freePort());
    private final Process process;

    public LocalStore(Workbench bench) throws IOException, InterruptedException {
        Path data = Files.createDirectory(bench.folder.resolve("weed"));
        Path identities = Files.writeString(data.resolve("s3.json"), """
                {"identities": [{"name": "test", "credentials": [{"accessKey": "test", "secretKey": "test-secret"}], "actions": ["Admin", "Read", "Write", "List"]}]}""");
        var command = new ArrayList<Object>(List.of(
                bench.exec(Map.of(), Cli.ROOT.resolve("libexec/dev/tool"), "weed", "seaweedfs")
                        .succeeded()
                        .out()
                        .strip(),
                "server",
                "-dir=" + data,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=40",
                "-volume.minFreeSpace=0",
                "-s3",
                "-s3.config=" + identities,
                "-s3.port=" + endpoint.getPort(),
                "-s3.port.iceberg=0"));
        for (String port : List.of(
                "master.port",
                "master.port.grpc",
                "volume.port",
                "volume.port.grpc",
                "filer.port",
                "filer.port.grpc",
                "s3.port.grpc")) {
            command.add("-" + port + "=" + Workbench.freePort());
        }
        process = bench.program(command.toArray())
                .redirectErrorStream(true)
                .redirectOutput(data.resolve("log").toFile())
                .start();
        try (S3Client s3 = client()) {
            Workbench.until(() -> {
                assertThat(process.isAlive())
                        .as(Files.readString(data.resolve("log")))
                        .isTrue();
                try {
                    return s3.createBucket(request -> request.bucket("films")) != null;
                } catch (SdkException starting) {
                    return false;
                }
            });
        }
    }

    public CommandResult publish(LibraryFolder library, String prefix, Object... options) {
        System.setProperty("aws.accessKeyId", CREDENTIALS.get("AWS_ACCESS_KEY_ID"));
        System.setProperty("aws.secretAccessKey", CREDENTIALS.get("AWS_SECRET_ACCESS_KEY"));
        return Cli.popcorn(Stream.concat(
                        Stream.of("publish", library.root(), "--store", "s3://films/" + prefix, "--endpoint", endpoint),
                        Stream.of(options))
                .toArray());
    }

    /** The size of all that is stored under a prefix. */
    public long bytesIn(String prefix) {
        try (S3Client s3 = client()) {
            return s3.listObjectsV2Paginator(request -> request.bucket("films").prefix(prefix)).contents().stream()
                    .mapToLong(S3Object::size)
                    .sum();
        }
    }

    public S3Client client() {
        return S3Client.builder()
                .endpointOverride(endpoint)
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                // As in Bucket. SeaweedFS now and then refuses a chunked upload with a trailing checksum.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .serviceConfiguration(configuration -> configuration.chunkedEncodingEnabled(false))
                .credentialsProvider(() -> AwsBasicCredentials.create("test", "test-secret"))
                .build();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
