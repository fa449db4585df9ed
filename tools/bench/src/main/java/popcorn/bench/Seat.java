package popcorn.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import popcorn.pir.simd.NativeKernel;
import popcorn.pir.simd.VectorSupport;

/**
 * The part of this computer that a program is given.
 *
 * @param cores listed as for taskset
 * @param prefix commands that run it in turn
 */
record Seat(String cores, List<String> prefix, String javaOptions) {
    /** With this process's POPCORN_JAVA_OPTS. */
    static Seat on(String cores) {
        return new Seat(cores, List.of(), Objects.requireNonNullElse(System.getenv("POPCORN_JAVA_OPTS"), ""));
    }

    /** In the control group that libexec/dev/bench has made, if there is one. */
    Seat withSlowDisk() {
        String group = System.getenv("POPCORN_SLOW_DISK");
        return group == null ? this : under("sh", "-c", "echo $$ >\"$0/cgroup.procs\" && exec \"$@\"", group);
    }

    Seat withoutNativeKernel() {
        return under("env", NativeKernel.LIBRARY_VARIABLE + "=none");
    }

    Seat withVectorBits(int bits) {
        return withOptions("-D" + VectorSupport.BITS_PROPERTY + "=" + bits);
    }

    Seat withScalarKernel() {
        return withoutNativeKernel().withVectorBits(0);
    }

    Seat withOptions(String options) {
        return new Seat(cores, prefix, javaOptions + " " + options);
    }

    private Seat under(String... command) {
        return new Seat(
                cores, Stream.concat(prefix.stream(), Stream.of(command)).toList(), javaOptions);
    }

    ProcessBuilder builder(List<Object> command) {
        var whole = new ArrayList<Object>(prefix);
        whole.addAll(List.of("taskset", "--cpu-list", cores));
        whole.addAll(command);
        return Programs.builder(javaOptions, whole.toArray());
    }
}
