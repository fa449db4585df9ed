package popcorn.client.internal.manifest;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import popcorn.core.details.Description;
import popcorn.core.details.Details;

/** What a library's details say of each title. They may be those of an earlier generation than the title's. */
public final class StatedDescriptions {
    public static final StatedDescriptions NONE = new StatedDescriptions(Details.NONE);

    private final Details details;
    private final Map<String, Description> byName = new HashMap<>();

    public StatedDescriptions(Details details) {
        this.details = details;
        details.titles().forEach(title -> byName.putIfAbsent(title.name(), title.description()));
    }

    /** Names may repeat, so a title's place counts first. */
    public Description of(SignedCatalog.Entry entry) {
        String name = entry.listing().name();
        int place = entry.placeInManifest();
        return place < details.titles().size()
                        && details.titles().get(place).name().equals(name)
                ? details.titles().get(place).description()
                : byName.getOrDefault(name, Description.NONE);
    }

    public Optional<byte[]> posterOf(SignedCatalog.Entry entry) {
        return Optional.ofNullable(of(entry).poster()).flatMap(details::poster);
    }
}
