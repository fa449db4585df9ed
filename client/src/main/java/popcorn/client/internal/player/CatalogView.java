package popcorn.client.internal.player;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import popcorn.client.internal.manifest.SignedCatalog;
import popcorn.client.internal.manifest.StatedDescriptions;
import popcorn.client.internal.store.Card;
import popcorn.core.details.Description;
import popcorn.core.details.Details;
import popcorn.core.manifest.Listing;

/** A catalog with what its details state of each title. It never changes. The page arranges and searches it. */
final class CatalogView {
    /** Nothing until the service has first been reached. */
    final Optional<SignedCatalog> catalog;

    final Details details;

    /** By id. */
    private final List<Title> titles;

    private final Map<String, Title> byKey = new HashMap<>();

    record Title(SignedCatalog.Entry entry, Card card) {}

    CatalogView(Optional<SignedCatalog> catalog, Details details) {
        this.catalog = catalog;
        this.details = details;
        var stated = new StatedDescriptions(details);
        titles = catalog.map(SignedCatalog::entries).orElse(List.of()).stream()
                .map(entry -> new Title(entry, cardOf(entry, stated.of(entry))))
                .toList();
        titles.forEach(title -> byKey.putIfAbsent(title.card().key(), title));
    }

    private static Card cardOf(SignedCatalog.Entry entry, Description stated) {
        Listing.Video video = entry.listing().video();
        return new Card(entry.listing().name(), stated, video == null ? null : video.seconds());
    }

    /** Changes with the titles, and with their details. */
    String version() {
        return digest() + (details.titles().isEmpty() ? "" : "+");
    }

    String digest() {
        return catalog.map(known -> known.signed().digest()).orElse("none");
    }

    List<Title> titles() {
        return titles;
    }

    Optional<Title> withKey(String key) {
        return Optional.ofNullable(byKey.get(key));
    }

    /** For a title of this or another catalog. */
    Card cardOf(SignedCatalog.Entry entry) {
        Card bare = cardOf(entry, Description.NONE);
        return withKey(bare.key()).map(Title::card).orElse(bare);
    }
}
