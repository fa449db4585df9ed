package popcorn.core.scheme;

/** What one domain's machines do under a {@link DeliveryScheme}. */
public enum DomainRole {
    /** Sends its replies to the viewer. */
    DIRECT,
    /** Pulls the masker's replies, and sends the viewer their XOR with its own. */
    RELAY,
    /** Sends its replies to the relay, under a mask that only the viewer shares. */
    MASKER,
    /** Answers a batch of shares at once, and signs what it sent. */
    MIRROR;

    /**
     * What an operator must give a machine besides the library.
     *
     * @param maskers the addresses of the last domain
     * @param receiptKey a key to sign replies with
     */
    public record Needs(boolean maskers, boolean receiptKey) {}

    public Needs needs() {
        return switch (this) {
            case DIRECT, MASKER -> new Needs(false, false);
            case RELAY -> new Needs(true, false);
            case MIRROR -> new Needs(false, true);
        };
    }
}
