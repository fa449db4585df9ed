package popcorn.calibrate;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import popcorn.base.units.Formats;

/** Measures one key of a machine file, by several timings. */
interface Probe extends Closeable {
    /** A difference of two disturbed timings could come out below zero. */
    double LEAST_SECONDS = 1e-6;

    /** Gives the seconds that some unit of work takes. */
    interface Timing {
        double run() throws IOException, InterruptedException;
    }

    List<Timing> timings();

    /** The key and its value, given the seconds of each timing. */
    String entry(double[] seconds);

    static String millis(double seconds) {
        return String.format(Locale.ROOT, "%.3f ms", 1000 * seconds);
    }

    static String gbps(double gbps) {
        return Formats.rounded(gbps).replace(",", "") + " Gbps";
    }
}
