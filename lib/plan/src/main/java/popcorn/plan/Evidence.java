package popcorn.plan;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where one of a provider's figures comes from, and how far to trust it. */
public record Evidence(String provider, Figure figure, String source, String date, Strength strength) {
    /** What a source is for. */
    public enum Figure {
        MACHINE_PRICES,
        TRAFFIC,
        PACKET_HEADERS,
        OBJECT_STORE,
        ADDRESSES,
        BOOT_DISKS,
        EXCHANGE_RATE,
        MACHINE_SHAPES,
        DISK_RATES,
        NETWORK_CAPS;

        @JsonValue
        public String key() {
            return name().toLowerCase(Locale.ROOT);
        }

        public String label() {
            return key().replace('_', ' ');
        }
    }

    /** From the strongest to the weakest. */
    public enum Strength {
        /** The provider's own list or documents, or a copy of them. */
        VENDOR,
        /** A third party's catalog or measurement. */
        CATALOG,
        SECOND_HAND,
        ESTIMATE;

        @JsonValue
        public String key() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }
}
