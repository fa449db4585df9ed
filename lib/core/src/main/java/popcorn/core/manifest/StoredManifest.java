package popcorn.core.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import popcorn.base.io.Json;
import popcorn.core.Generation;
import popcorn.core.crypto.Rotation;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.details.Details;
import popcorn.core.scheme.DeliveryScheme;

/** A manifest as JSON has it; docs/reference/formats.md describes each key. Format 2 differs only in having no hash lists. */
record StoredManifest(
        int formatVersion,
        Generation generation,
        long packedAtEpochMillis,
        DeliveryScheme mode,
        int lanes,
        @Nullable String evaluationKey,
        String tokenKey,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<Rotation> rotations,

        List<String> keyservers,
        @Nullable String contentId,
        int rungs,
        List<PackedCollection> collections,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Peering peering,
        @JsonInclude(JsonInclude.Include.NON_NULL) Details.@Nullable Reference details,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<String> languages) {
    private static final int FORMAT_VERSION = 3;

    /** Reads any format. Throws {@link IllegalArgumentException} if it is well formed and breaks a rule. */
    static Manifest read(byte[] json, String source) {
        StoredManifest stored = Json.versionOf(json) == 1
                ? Json.read(json, source, FormatOneManifest.class, "manifest", 1)
                        .upgraded()
                : Json.read(json, source, StoredManifest.class, "manifest", FORMAT_VERSION);
        return new Manifest(
                stored.generation,
                stored.packedAtEpochMillis,
                stored.mode,
                stored.lanes,
                Optional.ofNullable(stored.evaluationKey),
                new VerifyingKey(stored.tokenKey),
                stored.rotations,
                stored.keyservers,
                Optional.ofNullable(stored.contentId),
                stored.rungs,
                stored.collections,
                Optional.ofNullable(stored.peering),
                Optional.ofNullable(stored.details),
                stored.languages);
    }

    /** All that is read of a manifest before its signature has been checked. */
    record Rotations(
            int formatVersion,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<Rotation> rotations) {}

    static List<Rotation> rotationsIn(byte[] json, String source) {
        return Json.read(json, source, Rotations.class, "manifest", FORMAT_VERSION)
                .rotations();
    }

    /** Without indentation, since every viewer fetches it. */
    static byte[] write(Manifest manifest) {
        return Json.writeCompact(new StoredManifest(
                        FORMAT_VERSION,
                        manifest.generation(),
                        manifest.packedAtEpochMillis(),
                        manifest.mode(),
                        manifest.lanes(),
                        manifest.evaluationKey().orElse(null),
                        manifest.tokenKey().base64(),
                        manifest.rotations(),
                        manifest.keyservers(),
                        manifest.contentId().orElse(null),
                        manifest.rungs(),
                        manifest.collections(),
                        manifest.peering().orElse(null),
                        manifest.details().orElse(null),
                        manifest.languages()))
                .getBytes(UTF_8);
    }
}
