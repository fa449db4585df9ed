package popcorn.client;

import popcorn.core.library.Generation;
import popcorn.core.library.Manifest;

/** A title in the library's public catalog. */
public final class Title {
    final Manifest.Listing listing;
    final Generation generation;

    Title(Manifest.Listing listing, Generation generation) {
        this.listing = listing;
        this.generation = generation;
    }

    /** Its number within this generation of the library. */
    public int id() {
        return listing.object();
    }

    /** Its name, which is the distributor's text: do not use it unchecked as a path or as markup. */
    public String name() {
        return listing.name();
    }

    /** Its length in bytes, without padding. */
    public long bytes() {
        return listing.bytes();
    }

    /** Leaves the name out, so that a log line cannot give it away by accident. */
    @Override
    public String toString() {
        return "Title";
    }
}
