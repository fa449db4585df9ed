package popcorn.calibrate;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;
import popcorn.base.BadInputException;
import popcorn.base.io.Staged;
import popcorn.base.units.BitRate;
import popcorn.base.units.Bytes;
import popcorn.base.units.Formats;
import popcorn.core.crypto.SealFinder;
import popcorn.engine.kernel.Kernel;
import popcorn.engine.pass.Workers;
import popcorn.pir.ring.Fourier;

/** Measures what the planner charges for on this computer, and writes it as a machine file. */
public final class Calibration {
    private Calibration() {}

    /** The machine file's text. Scratch files are written in {@code folder}, which should be on the library's disk. */
    public static String measure(
            String name, int threads, Path folder, Bytes scratchSize, Turns turns, Consumer<String> progress)
            throws IOException, InterruptedException {
        int cores = Math.min(threads, Runtime.getRuntime().availableProcessors());
        BitRate write;
        BitRate read;
        List<String> entries;
        try (Staged scratch = Staged.scratch(folder)) {
            progress.accept("Timing the disk of " + folder.toAbsolutePath().normalize());
            Path file = scratch.path().resolve("disk");
            write = DiskTimer.write(file, scratchSize);
            read = DiskTimer.read(file, Workers.readers(cores));
            progress.accept("Timing viewers and their replies under TLS, and passes on %s: %s"
                    .formatted(Formats.count(cores, "thread"), Kernel.best().description()));
            try (Probe xor = new XorProbe(scratch.path(), scratchSize, cores, turns.length());
                    Probe homomorphic = homomorphic(scratch.path(), cores, turns, progress);
                    Probe serving = new ServingProbe(scratch.path(), turns.length())) {
                progress.accept("These timings take turns, for a few minutes.");
                entries = turns.take(List.of(xor, homomorphic, serving));
            }
        }
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return """
                # Name this file in a domain's `machines:`. Under the name of a cloud's type it replaces that type's
                # estimates and keeps its prices; otherwise add `price:` and, if the link has a cap, `egress:`.
                format_version: 1
                machines:
                  - name: "%s"
                    vcpus: %d
                    cores: %<d
                    memory: %d MiB
                    storage: %d MiB
                    sequential_read: %s
                    sequential_write: %s
                    %s
                    source: "popcorn calibrate, %s, %s"
                """.formatted(
                        name,
                        cores,
                        memory >> 20,
                        Files.getFileStore(folder).getUsableSpace() >> 20,
                        Probe.gbps(read.bitsPerSecond() / 1e9),
                        Probe.gbps(write.bitsPerSecond() / 1e9),
                        String.join("\n    ", entries),
                        LocalDate.now(ZoneOffset.UTC),
                        Kernel.best().description());
    }

    private static Probe homomorphic(Path scratch, int cores, Turns turns, Consumer<String> progress)
            throws IOException {
        try {
            progress.accept("Timing homomorphic passes on SEAL %s: %s"
                    .formatted(SealFinder.get().version(), Fourier.best().description()));
        } catch (BadInputException missing) {
            progress.accept("Leaving out homomorphic passes, which only one domain needs: " + missing.getMessage());
            return new WithoutSeal();
        }
        return new HomomorphicProbe(scratch, cores, turns.length());
    }

    /** A machine that serves by XOR has no need of it. */
    private static final class WithoutSeal implements Probe {
        @Override
        public List<Timing> timings() {
            return List.of();
        }

        @Override
        public String entry(double[] seconds) {
            return "# SEAL was not found, so homomorphic PIR was not measured.";
        }

        @Override
        public void close() {}
    }
}
