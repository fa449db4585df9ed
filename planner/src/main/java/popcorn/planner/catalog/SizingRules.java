package popcorn.planner.catalog;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import popcorn.plan.Library;

/**
 * How far titles may be bent to share one object length.
 *
 * @param maxCompression how much longer than its object, as a share, a title may be and still be squeezed in
 * @param maxSplitShare the share of titles that may take several objects
 * @param publicContent whether anyone may read the titles
 * @param minAnonymity the least size of a class; null for one collection
 * @param withdrawalMargin how many titles beyond that a class starts with
 * @param growth the share by which the library may grow on the same machines
 * @param watchedShare how much of a title people watch
 */
public record SizingRules(
        @Nullable Duration objectDuration,
        double maxCompression,
        double maxSplitShare,
        int spareObjects,
        boolean publicContent,
        @Nullable Integer minAnonymity,
        int withdrawalMargin,
        double growth,
        double watchedShare) {
    /** The rules within one of several collections. A split title's class would be smaller than its collection, so none is split. */
    public SizingRules withinCollections() {
        return new SizingRules(
                null, maxCompression, 0, 0, publicContent, minAnonymity, withdrawalMargin, growth, watchedShare);
    }

    public SizingRules withMinAnonymity(int least) {
        return new SizingRules(
                objectDuration,
                maxCompression,
                maxSplitShare,
                spareObjects,
                publicContent,
                least,
                withdrawalMargin,
                growth,
                watchedShare);
    }

    public SizingRules withOneCollection() {
        return new SizingRules(
                objectDuration,
                maxCompression,
                maxSplitShare,
                spareObjects,
                publicContent,
                null,
                0,
                growth,
                watchedShare);
    }

    /** The fewest titles that a class starts with, where there are classes. */
    public int smallestClass() {
        return requireNonNull(minAnonymity) + withdrawalMargin;
    }

    /** The same least anonymity, with a margin that brings each class to so many titles. */
    public SizingRules withSmallestClass(int titles) {
        return new SizingRules(
                objectDuration,
                maxCompression,
                maxSplitShare,
                spareObjects,
                publicContent,
                minAnonymity,
                titles - requireNonNull(minAnonymity),
                growth,
                watchedShare);
    }

    /** Whether the planner may make collections, which a stated length and spare objects rule out. */
    public boolean allowCollections() {
        return objectDuration == null && spareObjects == 0;
    }

    /** The longest title that an object holds, over the object's length. */
    public double stretch(Library.Kind kind) {
        return kind.byteForByte() ? 1 : 1 + maxCompression;
    }
}
