package popcorn.planner.provision;

import java.util.Locale;

/** What keeps a set of machines from being smaller. */
public enum Limit {
    CPU("cannot compute a pass in time"),
    DISK("cannot read a slice in time"),
    EGRESS("cannot send a slice's replies fast enough"),
    STORAGE("has no room for a slice and its replies"),
    MEMORY("has too little memory for a batch's replies, or its viewers' queries");

    /** What to say of a type that hits the limit with a single slice. */
    public final String alone;

    Limit(String alone) {
        this.alone = alone;
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
