package popcorn.calibrate;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** The processor time of threads, but never of the JVM's own. The JIT rests once a server has run for a minute, and the collector takes about 1%. */
final class ThreadTime {
    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final Predicate<String> named;

    /** By thread, and so also of those that have ended. */
    private final Map<Long, Long> nanos = new HashMap<>();

    /** Counts the threads whose names pass. */
    ThreadTime(Predicate<String> named) {
        this.named = named;
    }

    long nanos() {
        for (ThreadInfo thread : threads.getThreadInfo(threads.getAllThreadIds())) {
            if (thread != null && named.test(thread.getThreadName())) {
                nanos.merge(thread.getThreadId(), threads.getThreadCpuTime(thread.getThreadId()), Math::max);
            }
        }
        return nanos.values().stream().mapToLong(Long::longValue).sum();
    }
}
