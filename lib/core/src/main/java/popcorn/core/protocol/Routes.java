package popcorn.core.protocol;

import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import popcorn.core.Generation;

/** The paths and headers of protocol 2. A viewing uses few paths, since a web page pays a preflight for each. */
public final class Routes {
    public static final String MANIFEST = "/v2/manifest";
    public static final String MANIFEST_DIGEST = "/v2/digest";
    public static final String MACHINES = "/v2/machines";
    public static final String ALLOWANCE = "/v2/allowance";
    public static final String AUTHORITY = "/v2/authority";

    // A browser is sent to the first, and the provider sends it back to the second. The third names the provider.
    public static final String SIGN_IN = "/v2/sign-in";
    public static final String SIGN_IN_RETURN = "/v2/sign-in/return";
    public static final String SIGN_IN_PROVIDER = "/v2/sign-in/provider";

    // Each takes a secret as its body. The first three answer with a session.
    public static final String SESSION_BY_INVITATION = "/v2/session/invitation";
    public static final String SESSION_BY_CODE = "/v2/session/code";
    public static final String SESSION_RENEWAL = "/v2/session/renewal";
    public static final String SESSION_END = "/v2/session/end";

    public static final String PROBE = "/v2/probe";
    public static final String ANNOUNCE = "/v2/peers";

    /** Followed by a slash and a domain's name, it is that domain's list. */
    public static final String REVOCATIONS = "/v2/revocations";

    /** Where a client of protocol 1 begins. The manifest's format tells it to upgrade, and it repeats no other answer to its user. */
    public static final String EARLIER_MANIFEST = "/v1/manifest";

    public static final String EARLIER_PROTOCOL = "/v1/*";

    /** The length of the answer to a {@link #PROBE}. */
    public static final int PROBE_BYTES = 1 << 20;

    // Under a generation.
    public static final String DIGEST = "digest";
    public static final String DETAILS = "details";
    public static final String LEASE = "lease";
    public static final String QUERY = "query";

    public static final String KEYS = "keys";
    public static final String BATCH = "batch";
    public static final String PEERS = "peers";
    public static final String FILES = "files/";
    public static final String REPLY = "reply";
    public static final String MASKED = "masked";

    public static final String SECRET_HEADER = "Popcorn-Secret";
    public static final String COLLECTION_HEADER = "Popcorn-Collection";
    public static final String SIGNATURE_HEADER = "Popcorn-Signature";
    public static final String SLICE_HEADER = "Popcorn-Slice";
    public static final String REASON_HEADER = "Popcorn-Reason";
    public static final String BATCH_HEADER = "Popcorn-Batch";
    public static final String VIEWING_HEADER = "Popcorn-Viewing";
    public static final String MEMBERSHIP_HEADER = "Popcorn-Membership";
    public static final String MASK_HEADER = "Popcorn-Mask";
    public static final String CAPABILITY_HEADER = "Popcorn-Capability";
    public static final String MASKER_HEADER = "Popcorn-Masker";
    public static final String COMPUTED_HEADER = "Popcorn-Computed";
    public static final String DRAINING_HEADER = "Popcorn-Draining";
    public static final String PARK_HEADER = "Popcorn-Park";
    public static final String ABANDONED_HEADER = "Popcorn-Abandoned";
    public static final String ENCRYPTED_HEADER = "Popcorn-Encrypted";

    /** What a page on another origin may send, and may read. */
    public static final Set<String> REQUEST_HEADERS = Set.of(
            "Authorization",
            SECRET_HEADER,
            COLLECTION_HEADER,
            BATCH_HEADER,
            VIEWING_HEADER,
            CAPABILITY_HEADER,
            MASKER_HEADER,
            PARK_HEADER,
            ENCRYPTED_HEADER);

    public static final Set<String> ANSWER_HEADERS =
            Set.of("Retry-After", REASON_HEADER, COMPUTED_HEADER, DRAINING_HEADER, ABANDONED_HEADER);

    /** In {@link #REASON_HEADER}: the server itself is at fault, as when a slice cannot be read. */
    public static final String FAILURE_REASON = "failure";

    /** Likewise: the subscriber has caused as much work as its streams allow for now. */
    public static final String WORK_REASON = "work";

    /** Likewise: nobody can be signed in for now, or this party has tried too often. */
    public static final String SIGN_IN_REASON = "sign-in";

    /** What tokens and configurations call the key servers' operator. Any other has its domain's name. */
    public static final String KEY_OPERATOR = "keyserver";

    private Routes() {}

    public static String under(Generation generation, String leaf) {
        return "/v2/generations/" + generation.id() + "/" + leaf;
    }

    /** The same for any generation, as a router's pattern. */
    public static String pattern(String leaf) {
        return "/v2/generations/:generation/" + leaf;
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
