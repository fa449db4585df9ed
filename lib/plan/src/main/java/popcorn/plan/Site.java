package popcorn.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where machines are rented, and on what terms.
 *
 * @param commitment {@code on-demand}, {@code 1y} or {@code 3y}; or {@code monthly}, where machines are let by the month alone
 * @param hosts the addresses of machines that the operator has already, for the provider {@code hosts}
 * @param area the part of the world that the region is in
 * @param network which of them carries the traffic, if the provider has several
 * @param ordering what to know when ordering its machines by hand
 */
public record Site(
        String provider,
        @Nullable String region,
        String commitment,
        double discount,
        List<String> hosts,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String area,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String network,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String ordering) {
    public static final Pattern HOST = Pattern.compile("[A-Za-z0-9]([A-Za-z0-9.-]{0,251}[A-Za-z0-9])?");

    /** What a provider, a region, an area or a network may be called. */
    public static final Pattern NAME = Pattern.compile("[a-z0-9-]{1,40}");

    /** The values of {@code provider} that name no company. */
    public static final List<String> UNLISTED = List.of("local", "hosts", "custom");

    /** Whether the provider has a price list. */
    public boolean listed() {
        return !UNLISTED.contains(provider);
    }

    /** The provider, with its region and network. */
    public String place() {
        return provider + (region == null ? "" : " " + region) + (network == null ? "" : " " + network);
    }
}
