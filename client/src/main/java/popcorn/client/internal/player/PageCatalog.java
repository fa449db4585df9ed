package popcorn.client.internal.player;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import popcorn.client.internal.download.AnonymityFloor;
import popcorn.client.internal.manifest.SignedCatalog;
import popcorn.core.details.Description;
import popcorn.core.manifest.Anonymity;
import popcorn.core.manifest.Listing;
import popcorn.core.manifest.Manifest;
import popcorn.core.scheme.Guarantee;

/** A catalog as the page is given it. A title's id is its place in the list. */
public record PageCatalog(String version, int domains, int collusionTolerance, boolean verified, List<Listed> titles) {
    /** {@code leastClassSize} is how many it must hide among, unless the viewer insists. */
    record Listed(
            String name,
            Description description,
            @Nullable Double seconds,
            @Nullable List<String> sounds,
            @Nullable List<String> subtitles,
            int classSize,
            int leastClassSize) {}

    public static PageCatalog of(PlayerModel model) {
        CatalogView view = model.catalogs.view();
        Optional<Manifest> manifest = view.catalog.map(SignedCatalog::manifest);
        Guarantee guarantee = manifest.map(Manifest::guarantee).orElse(new Guarantee(0, 0));
        return new PageCatalog(
                view.version(),
                guarantee.domains(),
                guarantee.collusionTolerance(),
                manifest.map(Manifest::hasHashes).orElse(true),
                view.titles().stream()
                        .map(title -> {
                            Listing.Video video = title.entry().listing().video();
                            Anonymity anonymity = title.entry().anonymity();
                            return new Listed(
                                    title.card().name(),
                                    title.card().description(),
                                    title.card().seconds(),
                                    video == null ? null : video.sounds(),
                                    video == null ? null : video.subtitles(),
                                    anonymity.classSize(),
                                    model.anonymity().least(anonymity, AnonymityFloor.Consent.NOT_ASKED));
                        })
                        .toList());
    }
}
