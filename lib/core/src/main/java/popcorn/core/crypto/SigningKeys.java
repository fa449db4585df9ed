package popcorn.core.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import popcorn.base.BadInputException;
import popcorn.base.io.Json;
import popcorn.base.io.OutputFiles;

/**
 * The keys that outlive generations. Viewers pin the public half of {@code main}, with which a distributor signs
 * manifests and a mirror its receipts.
 *
 * @param rotations how {@code main} follows from the first key, oldest first
 * @param earlierTokens the token keys whose tokens may still be in use. Revoking those takes the pseudonyms that they made.
 */
public record SigningKeys(
        SigningKey main, SigningKey tokens, List<Rotation> rotations, List<SigningKey> earlierTokens) {
    private static final int FORMAT_VERSION = 2;

    /** The keys' file, in base64. */
    public record Stored(
            int formatVersion,
            String privateKey,
            String publicKey,
            String tokenPrivateKey,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<Rotation> rotations,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> earlierTokenPrivateKeys) {
        @Override
        public String toString() {
            return "SigningKeys.Stored";
        }
    }

    public SigningKeys {
        List<VerifyingKey> unused = Rotation.signers(rotations, main.verifyingKey());
    }

    public static SigningKeys fresh() {
        return new SigningKeys(SigningKey.fresh(), SigningKey.fresh(), List.of(), List.of());
    }

    /** New keys, for which these vouch. No earlier token is taken after the grace. */
    public SigningKeys rotated(Instant now, Duration grace) {
        SigningKey next = SigningKey.fresh();
        long until = grace.isZero() ? 0 : now.plus(grace).getEpochSecond();
        List<Rotation> all = Stream.concat(
                        rotations.stream().map(earlier -> earlier.endingBy(until)),
                        Stream.of(Rotation.of(this, next.verifyingKey(), until)))
                .toList();
        List<VerifyingKey> taken = all.stream()
                .flatMap(rotation -> rotation.tokenKeyAt(now).stream())
                .toList();
        return new SigningKeys(
                next,
                SigningKey.fresh(),
                all,
                allTokenKeys().stream()
                        .filter(key -> taken.contains(key.verifyingKey()))
                        .toList());
    }

    /** Every manifest key that these follow from, and last their own. */
    public List<VerifyingKey> signers() {
        return Rotation.signers(rotations, main.verifyingKey());
    }

    public List<SigningKey> allTokenKeys() {
        return Stream.concat(earlierTokens.stream(), Stream.of(tokens)).toList();
    }

    public static SigningKeys read(Path file) {
        Stored stored = Json.read(file, Stored.class, "signing key", FORMAT_VERSION);
        try {
            var keys = new SigningKeys(
                    SigningKey.decode(stored.privateKey()),
                    SigningKey.decode(stored.tokenPrivateKey()),
                    stored.rotations(),
                    stored.earlierTokenPrivateKeys().stream()
                            .map(SigningKey::decode)
                            .toList());
            if (!keys.main.verifyingKey().base64().equals(stored.publicKey())) {
                throw new IllegalArgumentException("its halves do not match");
            }
            return keys;
        } catch (IllegalArgumentException e) {
            throw new BadInputException("%s is not a sound signing key. Restore it from a backup.".formatted(file), e);
        }
    }

    /** Writes a new file that only its owner can read. */
    public void write(Path file) throws IOException {
        var stored = new Stored(
                FORMAT_VERSION,
                main.encoded(),
                main.verifyingKey().base64(),
                tokens.encoded(),
                rotations,
                earlierTokens.stream().map(SigningKey::encoded).toList());
        OutputFiles.writeSecret(file, Json.write(stored).getBytes(UTF_8));
    }
}
