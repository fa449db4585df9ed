package popcorn.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * The part of this computer that a program is given.
 *
 * @param cores listed as for taskset
 * @param slowDisk whether it joins the control group that libexec/dev/bench has made, if there is one
 */
record Seat(String cores, boolean slowDisk, String javaOptions) {
    /** With this process's POPCORN_JAVA_OPTS. */
    static Seat on(String cores) {
        return new Seat(cores, false, Objects.requireNonNullElse(System.getenv("POPCORN_JAVA_OPTS"), ""));
    }

    Seat withSlowDisk() {
        return new Seat(cores, true, javaOptions);
    }

    Seat withHeap(long bytes) {
        return new Seat(cores, slowDisk, javaOptions + " -Xmx" + (bytes >> 20) + "m");
    }

    ProcessBuilder builder(List<Object> command) {
        var whole = new ArrayList<Object>();
        String group = System.getenv("POPCORN_SLOW_DISK");
        if (slowDisk && group != null) {
            whole.addAll(List.of("sh", "-c", "echo $$ >\"$0/cgroup.procs\" && exec \"$@\"", group));
        }
        whole.addAll(List.of("taskset", "--cpu-list", cores));
        whole.addAll(command);
        return Programs.builder(javaOptions, whole.toArray());
    }
}
