package popcorn.client.internal.transport;

import popcorn.core.config.ClientConfig;

/** What a server must prove itself under. */
public sealed interface Trust {
    /** Nothing: it is on loopback, without TLS. */
    record None() implements Trust {}

    /** Nothing yet: it is only asked for its authority. */
    record Unproven() implements Trust {}

    /** Its operator's authority, in PEM. */
    record Authority(String pem) implements Trust {}

    /** The very certificate that a peer was listed with. */
    record Exactly(String pem) implements Trust {}

    static Trust of(ClientConfig.Endpoints operator) {
        return operator.ca() == null ? new None() : new Authority(operator.ca());
    }
}
