package popcorn.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import popcorn.base.text.Table;
import popcorn.base.units.Bytes;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.calibrate.PirTimer;

/** 'popcorn bench pir' on tables of several sizes, in turn with a bare reading of as much memory as a query scans. */
final class PirSuite {
    private static final int ROUNDS = 3;

    private record Case(int records, int recordBytes, int batch) {}

    private static final List<Case> CASES = List.of(
            new Case(8192, 32, 1),
            new Case(100_000, 32, 1),
            new Case(1 << 16, 1024, 1),
            new Case(1 << 20, 288, 1),
            new Case(1 << 20, 288, 16),
            new Case(1 << 20, 288, 64),
            new Case(1 << 20, 288, 256));

    private record Round(PirTimer.Result result, long peakBytes, double readingGbps) {}

    private PirSuite() {}

    static void run() throws IOException, InterruptedException {
        Table table = Table.of(
                "records",
                "batch",
                "server",
                "for each record",
                "scanned, GB/s",
                "reading, GB/s",
                "up",
                "down",
                "peak memory");
        for (Case each : CASES) {
            var rounds = new ArrayList<Round>();
            for (int i = 0; i < ROUNDS; i++) {
                rounds.add(round(each));
            }
            double seconds = Suites.median(rounds, round -> round.result.serverSeconds());
            PirTimer.Result sizes = rounds.getFirst().result;
            table.add(
                    Formats.count(each.records) + " of " + new Bytes(each.recordBytes),
                    Formats.count(each.batch),
                    Durations.format(seconds),
                    Durations.format(seconds / each.batch),
                    Formats.rounded(sizes.scannedBytes() / seconds / 1e9),
                    Formats.rounded(Suites.median(rounds, Round::readingGbps) / 8),
                    new Bytes(sizes.upBytes()).toString(),
                    new Bytes(sizes.downBytes()).toString(),
                    new Bytes((long) Suites.median(rounds, Round::peakBytes)).toString());
        }
        Suites.print("Homomorphic retrieval on one thread", table);
    }

    private static Round round(Case each) throws IOException, InterruptedException {
        Process process = Programs.builder(
                        "",
                        "bin/popcorn",
                        "bench",
                        "pir",
                        "--records",
                        each.records,
                        "--record-bytes",
                        each.recordBytes,
                        "--batch",
                        each.batch,
                        "--runs",
                        each.batch == 1 ? 5 : 1,
                        "--format",
                        "json")
                .start();
        long peak = 0;
        while (!process.waitFor(100, TimeUnit.MILLISECONDS)) {
            peak = Math.max(peak, Programs.memoryBytes(process.pid(), "VmHWM"));
        }
        PirTimer.Result result = new ObjectMapper()
                .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .readValue(Programs.output(process), PirTimer.Result.class);
        return new Round(result, peak, Yardsticks.readingGbps(result.scannedBytes()));
    }
}
