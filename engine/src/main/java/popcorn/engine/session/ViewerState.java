package popcorn.engine.session;

/**
 * Where a viewer who has sent a query stands on one machine. docs/design/architecture.md draws the moves between these. One who is silent
 * or has lapsed is parked: it has given up its holder's stream, and its replies are kept for a while.
 */
sealed interface ViewerState {
    /** It has a stream, and is collecting its replies. */
    record Collecting() implements ViewerState {}

    /** It has not been heard from for a minute. Any request makes it a collector again, if a stream is free. */
    record Silent() implements ViewerState {}

    /** It stopped collecting, or said that it would. It goes on only by sending its query again. */
    record Lapsed(double since) implements ViewerState {}

    /** It stands for one block of a request whose connection is open. It ends with that, so nothing of it expires. */
    record Connected(String holder) implements ViewerState {}
}
