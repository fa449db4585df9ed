package popcorn.calibrate;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.Map;

/** The processor time of all threads but the JVM's own. The JIT rests once a server has run for a minute, and the collector takes about 1%. */
final class ThreadTime {
    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();

    /** By thread, and so also of those that have ended. */
    private final Map<Long, Long> nanos = new HashMap<>();

    long nanos() {
        for (long thread : threads.getAllThreadIds()) {
            nanos.merge(thread, threads.getThreadCpuTime(thread), Math::max);
        }
        return nanos.values().stream().mapToLong(Long::longValue).sum();
    }
}
