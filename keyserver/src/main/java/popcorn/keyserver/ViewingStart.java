package popcorn.keyserver;

import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Optional;
import popcorn.core.protocol.Routes;
import popcorn.server.http.Exchange;

/**
 * All that the key server learns of a viewing.
 *
 * @param month in UTC
 * @param seconds the length that its class is padded to; 0 for files in blocks
 */
record ViewingStart(YearMonth month, long seconds) {
    /** The one that a request for keys begins. Its header says how many objects that takes, and 0 for a later part or a check. */
    static Optional<ViewingStart> begunBy(Exchange exchange, KeyGeneration served, Instant now) {
        String header = Objects.requireNonNullElse(exchange.header(Routes.VIEWING_HEADER), "1");
        if (!header.matches("\\d{1,9}")) {
            throw new IllegalArgumentException(Routes.VIEWING_HEADER + " must be a number");
        }
        int parts = Integer.parseInt(header);
        KeyGeneration.Length length = Routes.ofCollection(exchange.header(Routes.COLLECTION_HEADER), served.lengths);
        return parts == 0
                ? Optional.empty()
                : Optional.of(new ViewingStart(
                        YearMonth.from(now.atOffset(ZoneOffset.UTC)),
                        Math.round(Math.min(parts, length.maxParts()) * length.objectSeconds())));
    }
}
