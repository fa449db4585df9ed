package popcorn.bench;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.SplittableRandom;
import popcorn.core.units.Bytes;
import popcorn.core.units.Figures;
import popcorn.cpir.KeyFetch;
import popcorn.cpir.KeyScheme;
import popcorn.cpir.KeyTable;
import popcorn.cpir.Seal;
import popcorn.terminal.Table;

/** What a key fetch costs, and whether memory stays flat. */
final class KeySuite {
    private static final int FETCHES = 1000;

    private KeySuite() {}

    static void run() {
        Table costs = Table.of("titles", "server CPU", "client CPU", "up", "down", "noise budget, bits");
        for (int titles : List.of(1, 257, 8192, 100_000)) {
            try (KeyTable table = table(titles)) {
                fetch(table, 5);
                double[] seconds = fetch(table, 15);
                costs.add(
                        Figures.count(titles),
                        Figures.rounded(1000 * seconds[0]) + " ms",
                        Figures.rounded(1000 * seconds[1]) + " ms",
                        new Bytes(table.scheme().queryBytes()).toString(),
                        new Bytes(table.scheme().replyBytes()).toString(),
                        Integer.toString(table.noiseBudgetBits()));
            }
        }
        Suites.print("A key fetch, SEAL " + Seal.get().version(), costs);

        Table memory = Table.of("fetches", "resident memory");
        try (KeyTable table = table(8192)) {
            for (int done = FETCHES / 5; done <= FETCHES; done += FETCHES / 5) {
                fetch(table, FETCHES / 5);
                memory.add(
                        Figures.count(done),
                        new Bytes(Programs.memoryBytes(ProcessHandle.current().pid(), "VmRSS")).toString());
            }
        }
        Suites.print("Both halves in one process with a fixed heap, 8,192 titles", memory);
    }

    private static KeyTable table(int titles) {
        byte[] records = new byte[titles * KeyScheme.RECORD_BYTES];
        new SplittableRandom(1).nextBytes(records);
        return new KeyTable(Seal.get(), records);
    }

    /** The mean CPU seconds of the server's half, and of the client's. */
    private static double[] fetch(KeyTable table, int times) {
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        long start = clock.getCurrentThreadCpuTime();
        long server = 0;
        for (int i = 0; i < times; i++) {
            try (var fetch = new KeyFetch(table.scheme(), 0)) {
                byte[] query = fetch.query();
                server -= clock.getCurrentThreadCpuTime();
                byte[] reply = table.answer(query);
                server += clock.getCurrentThreadCpuTime();
                if (fetch.decode(reply).isEmpty()) {
                    throw new IllegalStateException("a reply did not decode");
                }
            }
        }
        return new double[] {server / 1e9 / times, (clock.getCurrentThreadCpuTime() - start - server) / 1e9 / times};
    }
}
