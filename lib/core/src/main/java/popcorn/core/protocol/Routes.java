package popcorn.core.protocol;

import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import popcorn.core.Generation;

/** The paths and headers of the protocol. */
public final class Routes {
    public static final String MANIFEST = "/v1/manifest";
    public static final String MANIFEST_DIGEST = "/v1/manifest/digest";
    public static final String ALLOWANCE = "/v1/allowance";
    public static final String PROBE = "/v1/probe";
    public static final String ANNOUNCE = "/v1/peers";
    public static final String REVOCATIONS = "/v1/revocations";

    /** The length of the answer to a {@link #PROBE}. */
    public static final int PROBE_BYTES = 1 << 20;

    // Under a generation. The last two are followed by the number of a slice.
    public static final String DIGEST = "digest";
    public static final String DETAILS = "details";
    public static final String LEASE = "lease";
    public static final String QUERY = "query";
    public static final String KEY = "key";
    public static final String KEYS = "keys";
    public static final String BATCH = "batch";
    public static final String PEERS = "peers";
    public static final String FILES = "files/";
    public static final String REPLIES = "replies/";
    public static final String MASKED = "masked/";

    public static final String SECRET_HEADER = "Popcorn-Secret";
    public static final String COLLECTION_HEADER = "Popcorn-Collection";
    public static final String SIGNATURE_HEADER = "Popcorn-Signature";
    public static final String BLINDED_HEADER = "Popcorn-Blinded";
    public static final String BATCH_HEADER = "Popcorn-Batch";
    public static final String MEMBERSHIP_HEADER = "Popcorn-Membership";
    public static final String MASK_HEADER = "Popcorn-Mask";
    public static final String CAPABILITY_HEADER = "Popcorn-Capability";
    public static final String MASKER_HEADER = "Popcorn-Masker";
    public static final String COMPUTED_HEADER = "Popcorn-Computed";
    public static final String DRAINING_HEADER = "Popcorn-Draining";
    public static final String PARK_HEADER = "Popcorn-Park";
    public static final String ABANDONED_HEADER = "Popcorn-Abandoned";

    /** The audience of a token for the key servers; any other is a domain's name. */
    public static final String KEY_AUDIENCE = "keyserver";

    private Routes() {}

    public static String under(Generation generation, String leaf) {
        return "/v1/generations/" + generation.id() + "/" + leaf;
    }

    /** The same for any generation, as a router's pattern. */
    public static String pattern(String leaf) {
        return "/v1/generations/:generation/" + leaf;
    }

    /** How many blocks a mirror lets wait for a pass, if the largest class has so many. */
    public static int maxWaitingBlocks(int maxParts) {
        return Math.max(4096, 4 * maxParts);
    }

    /** The value of a header that holds so many bytes in hexadecimal. */
    public static byte[] hexHeader(String name, @Nullable String value, int bytes) {
        if (value == null || value.length() != 2 * bytes || !value.chars().allMatch(HexFormat::isHexDigit)) {
            throw new IllegalArgumentException("%s must be %d hexadecimal digits".formatted(name, 2 * bytes));
        }
        return HexFormat.of().parseHex(value);
    }

    /** The item of the collection that a request's header names; the first without one. */
    public static <T> T ofCollection(@Nullable String header, List<T> items) {
        if (header != null && !(header.matches("\\d{1,4}") && Integer.parseInt(header) < items.size())) {
            throw new IllegalArgumentException(
                    "%s must be a number below %d".formatted(COLLECTION_HEADER, items.size()));
        }
        return items.get(header == null ? 0 : Integer.parseInt(header));
    }
}
