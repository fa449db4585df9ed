package popcorn.core.layout;

import java.util.Locale;

/** How objects are retrieved. It follows from the number of domains. */
public enum PirKind {
    /** From two or more domains, which must not collude. */
    XOR,
    /** From one, under encryption. */
    HOMOMORPHIC;

    public static PirKind of(int domains) {
        return domains == 1 ? HOMOMORPHIC : XOR;
    }

    /** Its name within a sentence. */
    public String label() {
        return this == XOR ? name() : key();
    }

    /** Its name in client.json. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
