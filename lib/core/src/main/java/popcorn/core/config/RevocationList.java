package popcorn.core.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import popcorn.base.io.InputFiles;
import popcorn.base.io.Json;
import popcorn.core.crypto.Sha256;
import popcorn.core.crypto.SigningKey;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.protocol.Routes;

/**
 * Subscribers whose tokens have ended. Lists merge by taking the later time, so an old one that is sent again undoes
 * nothing, and a token that is issued afterwards is good.
 *
 * @param revokedAtEpochSeconds by the subject of a token; those issued up to and in that second have ended
 * @param domains the same for each domain, by the pseudonyms that it knows. Only the distributor's own list has any.
 * @param reinstatedAtEpochSeconds when a subscriber was let sign in at a provider again
 */
public record RevocationList(
        int formatVersion,
        SortedMap<String, Long> revokedAtEpochSeconds,
        @JsonSetter(nulls = Nulls.AS_EMPTY) SortedMap<String, SortedMap<String, Long>> domains,

        @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(JsonInclude.Include.NON_EMPTY)
        SortedMap<String, Long> reinstatedAtEpochSeconds) {
    public static final int MAX_BYTES = 16 << 20;
    public static final RevocationList EMPTY = new RevocationList(2, new TreeMap<>(), new TreeMap<>(), new TreeMap<>());

    private static final int DIGEST_BYTES = 32;

    /** An empty list if there is no such file. */
    public static RevocationList read(Path file) {
        return Files.exists(file) ? parse(InputFiles.read(file, Json.MAX_BYTES), file.toString()) : EMPTY;
    }

    public static RevocationList parse(byte[] json, String source) {
        return Json.read(json, source, RevocationList.class, "list of revocations", EMPTY.formatVersion);
    }

    public RevocationList with(Map<String, Long> more) {
        return new RevocationList(
                EMPTY.formatVersion, later(revokedAtEpochSeconds, more), domains, reinstatedAtEpochSeconds);
    }

    public RevocationList reinstating(Map<String, Long> more) {
        return new RevocationList(
                EMPTY.formatVersion, revokedAtEpochSeconds, domains, later(reinstatedAtEpochSeconds, more));
    }

    /** Whether a subscriber may not sign in anew at a provider, which would otherwise undo a revocation. */
    public boolean bars(String subscriber) {
        Long revoked = revokedAtEpochSeconds.get(subscriber);
        return revoked != null && revoked >= reinstatedAtEpochSeconds.getOrDefault(subscriber, Long.MIN_VALUE);
    }

    public RevocationList and(RevocationList other) {
        var all = new TreeMap<>(domains);
        other.domains.forEach((domain, ended) -> all.merge(domain, ended, RevocationList::later));
        return new RevocationList(
                EMPTY.formatVersion,
                later(revokedAtEpochSeconds, other.revokedAtEpochSeconds),
                all,
                later(reinstatedAtEpochSeconds, other.reinstatedAtEpochSeconds));
    }

    private static SortedMap<String, Long> later(Map<String, Long> some, Map<String, Long> more) {
        var merged = new TreeMap<>(some);
        more.forEach((subject, at) -> merged.merge(subject, at, Math::max));
        return merged;
    }

    /** The same, with every subscriber's pseudonym at each of these domains. */
    public RevocationList withPseudonyms(List<String> names, SigningKey tokenKey) {
        var all = new TreeMap<String, SortedMap<String, Long>>();
        for (String domain : names) {
            var ended = new TreeMap<String, Long>();
            revokedAtEpochSeconds.forEach((subscriber, at) -> ended.put(tokenKey.pseudonym(subscriber, domain), at));
            all.put(domain, ended);
        }
        return and(new RevocationList(EMPTY.formatVersion, new TreeMap<>(), all, new TreeMap<>()));
    }

    /** What one domain is told. It holds no name. */
    public RevocationList forDomain(String domain) {
        return EMPTY.with(domains.getOrDefault(domain, new TreeMap<>()));
    }

    public boolean ends(String subscriber, Instant issued) {
        return issued.getEpochSecond() <= revokedAtEpochSeconds.getOrDefault(subscriber, Long.MIN_VALUE);
    }

    /** The header that vouches for a list: its SHA-256, then the token key's signature. A server checks that before it reads the list. */
    public static String sign(byte[] json, SigningKey key) {
        String digest = Sha256.hex(json);
        return digest + HexFormat.of().formatHex(key.sign(statement(digest)));
    }

    /** The SHA-256 that the header vouches for, or nothing if another key signed it. */
    public static Optional<String> vouchedFor(@Nullable String header, VerifyingKey key) {
        byte[] bytes = Routes.hexHeader(Routes.SIGNATURE_HEADER, header, DIGEST_BYTES + VerifyingKey.SIGNATURE_BYTES);
        return Optional.of(HexFormat.of().formatHex(bytes, 0, DIGEST_BYTES))
                .filter(digest ->
                        key.verifies(statement(digest), Arrays.copyOfRange(bytes, DIGEST_BYTES, bytes.length)));
    }

    /** No token's signed part has a space in it, so neither can pass for the other. */
    private static byte[] statement(String digest) {
        return ("popcorn revocations 1\n" + digest).getBytes(UTF_8);
    }
}
