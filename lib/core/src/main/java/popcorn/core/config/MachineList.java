package popcorn.core.config;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.net.URI;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import popcorn.base.io.Json;
import popcorn.core.address.AddressScope;

/**
 * Where one operator's machines are now. Any of them gives it out, so it comes under the authority that a client pins for
 * that operator, and can steer nobody to another.
 *
 * @param validSeconds how long a client may use it before it asks again
 * @param web the addresses for browsers, if they are others
 */
public record MachineList(
        int formatVersion,
        String name,
        Map<String, URI> machines,
        long validSeconds,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Map<String, URI> web) {
    public static final int MAX_BYTES = 4 << 20;
    private static final int FORMAT_VERSION = 1;
    private static final Duration VALIDITY = Duration.ofHours(1);

    public static MachineList of(ClientConfig.Endpoints operator) {
        return new MachineList(
                FORMAT_VERSION, operator.name(), operator.machines(), VALIDITY.toSeconds(), operator.web());
    }

    /** Throws a {@link BadInputException} unless it is one. */
    public static MachineList parse(byte[] json, String source) {
        return Json.read(json, source, MachineList.class, "list of machines", FORMAT_VERSION);
    }

    /** However long the operator says, a client asks again within this. */
    public Duration validity() {
        return Duration.ofSeconds(Math.clamp(validSeconds, 0, Duration.ofDays(1).toSeconds()));
    }

    /**
     * The pinned operator, at these addresses.
     *
     * @throws IllegalArgumentException if one is not under its authority, or is nearer than any that was pinned. An operator
     *     could otherwise send a viewer into the viewer's own network.
     */
    public ClientConfig.Endpoints under(ClientConfig.Endpoints pinned) {
        ClientConfig.Endpoints listed = pinned.at(machines);
        listed.check();
        if (!name.equals(pinned.name()) || machines.isEmpty() || nearest(listed).compareTo(nearest(pinned)) < 0) {
            throw new IllegalArgumentException("it is another operator's, is empty, or leads to a nearer network");
        }
        return listed;
    }

    private static AddressScope nearest(ClientConfig.Endpoints operator) {
        return operator.machines().values().stream()
                .map(address -> AddressScope.ofHost(address.getHost()))
                .min(Comparator.naturalOrder())
                .orElse(AddressScope.PUBLIC);
    }
}
