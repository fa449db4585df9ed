package popcorn.keyserver;

import java.util.List;

/** Viewings by month and by length class. Nobody can count them by title. */
public record Usage(List<Month> months) {
    /**
     * One month in UTC, as in 2027-03.
     *
     * @param hours the most that can have been watched, since a title counts as long as its class
     * @param subscribers those who began a viewing
     */
    public record Month(String month, long viewings, double hours, long subscribers, List<OfClass> lengthClasses) {}

    /** {@code seconds} is the length that its titles are padded to, and 0 for files in blocks. */
    public record OfClass(long seconds, long viewings, double hours, long subscribers) {}
}
