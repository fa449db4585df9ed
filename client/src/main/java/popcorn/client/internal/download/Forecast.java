package popcorn.client.internal.download;

/**
 * Estimates when a streamed download ends. Each part begins by the clock, however soon the one before has come, so only the
 * last can end early.
 *
 * @param partSeconds how long one part takes at the plan's rate
 * @param shareAtStart what was on disk when it began, or was resumed
 */
record Forecast(int parts, double partSeconds, double shareAtStart) {
    double secondsLeft(double share, double elapsedSeconds) {
        double lastBeginsAfter = Math.max(0, parts - 1 - parts * shareAtStart) * partSeconds;
        // A download that has fallen behind goes on at the plan's rate.
        double untilLast = Math.max(lastBeginsAfter - elapsedSeconds, (parts - 1 - parts * share) * partSeconds);
        double gained = ofLast(share) - ofLast(shareAtStart);
        double lastSeconds =
                gained > 0 ? Math.clamp((elapsedSeconds - lastBeginsAfter) / gained, 0, partSeconds) : partSeconds;
        return Math.max(0, untilLast) + (1 - ofLast(share)) * lastSeconds;
    }

    private double ofLast(double share) {
        return Math.max(0, parts * share - (parts - 1));
    }
}
