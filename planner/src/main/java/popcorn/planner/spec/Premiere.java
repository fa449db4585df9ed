package popcorn.planner.spec;

import java.util.Optional;
import popcorn.plan.Library;

/** What a burst comes for. */
public sealed interface Premiere {
    record AnyTitle() implements Premiere {}

    record Titled(String name) implements Premiere {}

    /** Any of the longest titles. A film that an update adds joins the shortest class that holds it, which may be another. */
    record InLongestClass() implements Premiere {}

    /** The one length class that needs room for it, if not all do. */
    default Optional<Integer> lengthClassIn(Library library) {
        return switch (this) {
            case AnyTitle any -> Optional.empty();
            case Titled titled -> library.entry(titled.name).map(Library.Entry::inClass);
            case InLongestClass longest -> Optional.of(library.lengthClasses() - 1);
        };
    }

    /** A title that is not named may be the one with most parts. */
    default int partsIn(Library library) {
        return switch (this) {
            case AnyTitle any -> library.mostParts();
            case Titled titled ->
                library.entry(titled.name).map(Library.Entry::parts).orElse(1);
            case InLongestClass longest -> library.mostParts();
        };
    }
}
