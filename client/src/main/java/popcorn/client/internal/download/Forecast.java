package popcorn.client.internal.download;

/**
 * Estimates when a streamed download ends. Each part begins by the clock, however soon the one before has come, so only the
 * last can end early. That is expected to take as long as the quickest before it. Safe for concurrent use.
 */
final class Forecast {
    private final int parts;
    private final double partSeconds;
    private final double partsAtStart;
    private double arrived;
    private double quickestSeconds;

    /**
     * @param partSeconds how long one part takes at the plan's rate
     * @param shareAtStart what was on disk when the download began, or was resumed
     */
    Forecast(int parts, double partSeconds, double shareAtStart) {
        this.parts = parts;
        this.partSeconds = partSeconds;
        partsAtStart = parts * shareAtStart;
        arrived = partsAtStart;
        quickestSeconds = partSeconds;
    }

    /** Hears that so much has arrived in all. */
    synchronized void reached(double share, double elapsedSeconds) {
        arrived = parts * share;
        double latestWhole = Math.floor(arrived + 1e-9) - 1;
        if (latestWhole >= partsAtStart) {
            quickestSeconds = Math.min(quickestSeconds, elapsedSeconds - beginning(latestWhole));
        }
    }

    synchronized double secondsLeft(double elapsedSeconds) {
        int last = parts - 1;
        // A download that has fallen behind goes on at the plan's rate.
        double untilLast = Math.max(beginning(last) - elapsedSeconds, (last - arrived) * partSeconds);
        double gained = arrived - Math.max(last, partsAtStart);
        double spent = elapsedSeconds - beginning(last);
        double lastSeconds = gained <= 0
                ? quickestSeconds
                : Math.min(spent / gained, spent > quickestSeconds ? partSeconds : quickestSeconds);
        return Math.max(0, untilLast) + Math.min(1, parts - arrived) * Math.max(0, lastSeconds);
    }

    private double beginning(double part) {
        return Math.max(0, part - partsAtStart) * partSeconds;
    }
}
