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

    /** A name is looked up once, since this runs inside what it times. */
    private final Map<Long, Boolean> counted = new HashMap<>();

    /** By thread, and so also of those that have ended. */
    private final Map<Long, Long> nanos = new HashMap<>();

    /** Counts the threads whose names pass. */
    ThreadTime(Predicate<String> named) {
        this.named = named;
    }

    long nanos() {
        for (long thread : threads.getAllThreadIds()) {
            if (counted.computeIfAbsent(thread, this::isNamed)) {
                nanos.merge(thread, threads.getThreadCpuTime(thread), Math::max);
            }
        }
        return nanos.values().stream().mapToLong(Long::longValue).sum();
    }

    private boolean isNamed(long thread) {
        ThreadInfo info = threads.getThreadInfo(thread);
        return info != null && named.test(info.getThreadName());
    }
}
