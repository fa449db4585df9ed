package popcorn.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The C programs that Popcorn is compared with. libexec/dev/bench builds them. */
final class Yardsticks {
    private static final Path PEER = Path.of("tools/bench/target/peer");

    /** Built only where its source is there, and the processor has GFNI. */
    private static final Path GFNI_LIMIT = Path.of("tools/bench/target/gfni_limit");

    private Yardsticks() {}

    static double m4riGbps(int rows, int rowBytes, int batch) throws IOException, InterruptedException {
        return figures(PEER, "m4ri", rows, rowBytes, batch).max().orElseThrow();
    }

    /** The rate at which one thread reads so much memory. */
    static double readingGbps(long bytes) throws IOException, InterruptedException {
        return figures(PEER, "read", bytes).max().orElseThrow();
    }

    /** What the AVX2 kernel would reach with nothing to load or transpose. */
    static OptionalDouble bareShuffleGbps() throws IOException, InterruptedException {
        return figures(PEER, "shuffle").max();
    }

    static OptionalDouble bareGfniGbps(int batch) throws IOException, InterruptedException {
        // It prints its batch first.
        return batch > 1 && Files.exists(GFNI_LIMIT)
                ? figures(GFNI_LIMIT, batch).skip(1).max()
                : OptionalDouble.empty();
    }

    /** A program gets huge pages, as the kernel does. */
    private static DoubleStream figures(Path program, Object... arguments) throws IOException, InterruptedException {
        String output = Programs.output(
                Stream.concat(Stream.of("env", "GLIBC_TUNABLES=glibc.malloc.hugetlb=1", program), Stream.of(arguments))
                        .toArray());
        return Pattern.compile("\\S+")
                .matcher(output)
                .results()
                .mapToDouble(figure -> Double.parseDouble(figure.group()));
    }
}
