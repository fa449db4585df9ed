package popcorn.server.store;

import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.io.Json;
import popcorn.core.address.AddressScope;
import popcorn.core.config.PinnedCa;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.utils.Md5Utils;

/** The objects under one prefix of an S3-compatible store. */
public final class Bucket implements AutoCloseable {
    /** S3 takes at most 5 GB at once, and a slice can be far larger. */
    private static final long PART_BYTES = Long.getLong("popcorn.store.part.bytes", 256 << 20);

    /** Scaleway takes no more. At 5 GB each, they make an object of 5 TB. */
    private static final int MAX_PARTS = 1_000;

    private final String location;
    private final String name;
    private final String prefix;
    private final S3Client s3;

    /**
     * @param endpoint null for Amazon's
     * @param ca the one authority to trust for the store, in PEM; null for the public ones
     */
    public Bucket(String location, @Nullable URI endpoint, String region, StoreIdentity identity, @Nullable String ca) {
        Matcher parts = Pattern.compile("s3://([a-z0-9][a-z0-9._-]{1,221})(?:/(.*?))?/*")
                .matcher(location);
        if (!parts.matches()) {
            throw new BadInputException(
                    "'%s' is not a store. Write it like s3://bucket or s3://bucket/prefix.".formatted(location));
        }
        this.location = location;
        name = parts.group(1);
        prefix = parts.group(2) == null || parts.group(2).isEmpty() ? "" : parts.group(2) + "/";
        // The newer checksums and chunked signatures are Amazon's alone. Every store checks Content-MD5.
        S3ClientBuilder builder = S3Client.builder()
                .region(Region.of(region))
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .tlsTrustManagersProvider(ca == null ? null : () -> PinnedCa.trust(ca)))
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(configuration -> configuration.chunkedEncodingEnabled(false));
        identity.applyTo(builder);
        if (endpoint != null) {
            if (!AddressScope.isSecure(endpoint)) {
                throw new BadInputException("--endpoint must be an https address, or http on loopback.");
            }
            builder.endpointOverride(endpoint).forcePathStyle(true);
        }
        s3 = builder.build();
    }

    private <T> T call(Supplier<T> request) throws IOException {
        try {
            return request.get();
        } catch (SdkException | UncheckedIOException e) {
            String message = String.valueOf(e.getMessage());
            throw new IOException(
                    "%s: %s"
                            .formatted(
                                    location,
                                    message.startsWith("Unable to load credentials")
                                            ? "no credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE."
                                            : message),
                    e);
        }
    }

    /** The lengths of the objects in a folder, by key. */
    Map<String, Long> list(String folder) throws IOException {
        return call(() ->
                s3.listObjectsV2Paginator(request -> request.bucket(name).prefix(prefix + folder)).contents().stream()
                        .collect(Collectors.toMap(object -> object.key().substring(prefix.length()), S3Object::size)));
    }

    InputStream open(String key, long from) throws IOException {
        return call(() -> s3.getObject(
                request -> request.bucket(name).key(prefix + key).range(from == 0 ? null : "bytes=" + from + "-")));
    }

    Optional<byte[]> read(String key) throws IOException {
        try (InputStream in = open(key, 0)) {
            return Optional.of(in.readNBytes(Json.MAX_BYTES));
        } catch (IOException e) {
            if (e.getCause() instanceof NoSuchKeyException) {
                return Optional.empty();
            }
            throw e;
        }
    }

    void write(String key, byte[] bytes) throws IOException {
        call(() -> s3.putObject(
                request -> request.bucket(name).key(prefix + key).contentMD5(Md5Utils.md5AsBase64(bytes)),
                RequestBody.fromBytes(bytes)));
    }

    /** The object appears whole or not at all. */
    void upload(String key, Path file) throws IOException {
        long length = Files.size(file);
        if (length <= PART_BYTES) {
            String md5 = md5(file, 0, length);
            call(() -> s3.putObject(
                    request -> request.bucket(name).key(prefix + key).contentMD5(md5), RequestBody.fromFile(file)));
            return;
        }
        String id = call(
                () -> s3.createMultipartUpload(request -> request.bucket(name).key(prefix + key))
                        .uploadId());
        try {
            uploadParts(key, id, file, length);
        } catch (IOException | RuntimeException e) {
            // Parts that are left behind are billed, and no listing shows them.
            try {
                call(() -> s3.abortMultipartUpload(
                        request -> request.bucket(name).key(prefix + key).uploadId(id)));
            } catch (IOException alsoFailed) {
                e.addSuppressed(alsoFailed);
            }
            throw e;
        }
    }

    private void uploadParts(String key, String id, Path file, long length) throws IOException {
        long partBytes = Math.max(PART_BYTES, Math.ceilDiv(length, MAX_PARTS));
        var parts = new ArrayList<CompletedPart>();
        for (long at = 0; at < length; at += partBytes) {
            int number = parts.size() + 1;
            long from = at;
            long bytes = Math.min(partBytes, length - at);
            String md5 = md5(file, from, bytes);
            var body = RequestBody.fromContentProvider(() -> openAt(file, from), bytes, "application/octet-stream");
            parts.add(CompletedPart.builder()
                    .partNumber(number)
                    .eTag(call(() -> s3.uploadPart(
                                    request -> request.bucket(name)
                                            .key(prefix + key)
                                            .uploadId(id)
                                            .partNumber(number)
                                            .contentMD5(md5),
                                    body)
                            .eTag()))
                    .build());
        }
        call(() -> s3.completeMultipartUpload(request ->
                request.bucket(name).key(prefix + key).uploadId(id).multipartUpload(upload -> upload.parts(parts))));
    }

    private static String md5(Path file, long from, long bytes) throws IOException {
        return Md5Utils.md5AsBase64(ByteStreams.limit(openAt(file, from), bytes));
    }

    @SuppressWarnings("MustBeClosedChecker") // The SDK closes it.
    private static InputStream openAt(Path file, long offset) {
        try {
            return Channels.newInputStream(FileChannel.open(file).position(offset));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void delete(String key) throws IOException {
        call(() -> s3.deleteObject(request -> request.bucket(name).key(prefix + key)));
    }

    @Override
    public String toString() {
        return location;
    }

    @Override
    public void close() {
        s3.close();
    }
}
