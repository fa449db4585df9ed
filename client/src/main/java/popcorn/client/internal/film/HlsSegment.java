package popcorn.client.internal.film;

import popcorn.mp4.Fragment;

/** A run of a film's pieces that a player takes as one, from {@code firstPiece} up to {@code endPiece}. */
record HlsSegment(int firstPiece, int endPiece, double startSeconds, double endSeconds) {
    /** One ends at the first keyframe after about four seconds. */
    private static final double LEAST_SECONDS = 3.75;

    /** Or sooner, so as to be no longer than this. Few films have keyframes further apart than ten seconds. */
    static final int MOST_SECONDS = 14;

    /** Whether a piece that would follow these times begins another. */
    static boolean endsBefore(double startSeconds, Fragment.Span next) {
        return next.endSeconds() - startSeconds > MOST_SECONDS
                || (next.startsWithKeyframe() && next.startSeconds() - startSeconds >= LEAST_SECONDS);
    }
}
