package popcorn.client.internal.player;

import popcorn.client.internal.download.AnonymityFloor;
import popcorn.client.internal.manifest.SignedCatalog;
import popcorn.client.internal.store.Card;

/** A fetch that the viewer has asked for. */
sealed interface Job {
    Card card();

    default boolean isFor(Card title) {
        return card().key().equals(title.key());
    }

    /** A title to fetch from its beginning. */
    record Fresh(Card card, SignedCatalog.Entry entry, AnonymityFloor.Consent consent) implements Job {}

    /** A download to go on with. */
    record Resumption(Viewing viewing) implements Job {
        @Override
        public Card card() {
            return viewing.card();
        }
    }
}
