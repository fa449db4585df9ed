package popcorn.core.crypto;

import java.nio.file.Path;
import java.util.List;
import popcorn.base.BadInputException;
import popcorn.base.io.Json;
import popcorn.base.io.Staged;

/** What a key server is given of a distributor's {@link SigningKeys}: those that sign tokens, and never the one that signs manifests. */
public record TokenKeys(List<SigningKey> keys) {
    private static final int FORMAT_VERSION = 1;

    record Stored(int formatVersion, List<String> tokenPrivateKeys) {
        @Override
        public String toString() {
            return "TokenKeys.Stored";
        }
    }

    /** Those in a distributor's file of signing keys. */
    public static TokenKeys takenFrom(Path signingKeys) {
        return new TokenKeys(SigningKeys.read(signingKeys).allTokenKeys());
    }

    public static TokenKeys read(Path file) {
        Stored stored = Json.read(file, Stored.class, "file of token keys", FORMAT_VERSION);
        try {
            return new TokenKeys(
                    stored.tokenPrivateKeys().stream().map(SigningKey::decode).toList());
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    "%s is damaged. Write it again with 'popcorn keygen --token-keys-of'.".formatted(file), e);
        }
    }

    /** For its owner alone, in the place of any earlier one. */
    public void write(Path file) {
        Staged.writeSecret(
                file,
                Json.write(new Stored(
                        FORMAT_VERSION, keys.stream().map(SigningKey::encoded).toList())));
    }

    /** Those that are here of these public keys. */
    public List<SigningKey> among(List<VerifyingKey> wanted) {
        return keys.stream().filter(key -> wanted.contains(key.verifyingKey())).toList();
    }
}
