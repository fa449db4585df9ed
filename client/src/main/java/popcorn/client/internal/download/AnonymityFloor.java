package popcorn.client.internal.download;

import java.util.Collection;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import popcorn.base.units.Formats;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.manifest.SignedCatalog;
import popcorn.core.config.ClientConfig;
import popcorn.core.manifest.Anonymity;

/** The fewest titles that a title must hide among before anything is asked for it (privacy rule 11). Safe for concurrent use. */
public final class AnonymityFloor {
    /** Whether the viewer has seen how small a title's class is, and wants it all the same. */
    public enum Consent {
        NOT_ASKED,
        INSISTS
    }

    private final int pinned;
    private final AtomicInteger required = new AtomicInteger(1);
    private volatile Consent standing = Consent.NOT_ASKED;

    AnonymityFloor(ClientConfig config) {
        pinned = Objects.requireNonNullElse(config.minAnonymity(), 1);
    }

    /** The viewer's own limit, which no insisting lowers. */
    public void require(int titles) {
        required.accumulateAndGet(titles, Math::max);
    }

    /** The viewer insists on every title from now on. */
    public void waive() {
        standing = Consent.INSISTS;
    }

    public int least(Anonymity anonymity, Consent consent) {
        int usual = anonymity.classSize() == anonymity.librarySize() ? 1 : Anonymity.USUAL_LEAST;
        return Math.max(
                required.get(),
                consent == Consent.INSISTS || standing == Consent.INSISTS ? 1 : Math.max(pinned, usual));
    }

    public void check(Collection<SignedCatalog.Entry> titles, Consent consent) throws ClientFailure {
        for (SignedCatalog.Entry title : titles) {
            int least = least(title.anonymity(), consent);
            if (title.anonymity().classSize() < least) {
                throw new ClientFailure(
                        ClientFailure.Kind.ANONYMITY,
                        "%s hides among %s, and the minimum is %s. Nothing was asked for."
                                .formatted(
                                        titles.size() == 1 ? "this title" : "one of these titles",
                                        Formats.count(title.anonymity().classSize(), "title"),
                                        Formats.count(least)));
            }
        }
    }
}
