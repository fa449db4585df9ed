package popcorn.keyserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import popcorn.core.Generation;
import popcorn.server.auth.Grant;

class LedgerTest {
    private static final Generation FIRST = new Generation("1".repeat(32));
    private static final Generation SECOND = new Generation("2".repeat(32));

    @TempDir
    Path folder;

    @Test
    void onlyAnIdenticalRetryIsFreeAndCountsOutliveARestart() {
        var holder = new Grant("sample", 1, 2);
        try (var ledger = new Ledger(folder.resolve("a ledger?.db"))) {
            assertThat(charge(ledger, holder, FIRST, List.of(new byte[] {1}))).isTrue();
            assertThat(charge(ledger, holder, SECOND, List.of(new byte[] {1}))).isTrue();
        }
        try (var ledger = new Ledger(folder.resolve("a ledger?.db"))) {
            assertThat(charge(ledger, holder, FIRST, List.of(new byte[] {1}))).isTrue();
            assertThat(charge(ledger, holder, FIRST, List.of(new byte[] {2}))).isFalse();
            assertThat(charge(ledger, new Grant("other", 1, 2), FIRST, List.of(new byte[] {1})))
                    .isTrue();
            assertThat(ledger.counts()).isEqualTo(Map.of("sample", 2L, "other", 1L));
        }
    }

    @Test
    void requestsAtOnceNeverPassTheQuota() {
        var holder = new Grant("sample", 1, 5);
        var granted = new AtomicInteger();
        try (var ledger = new Ledger(folder.resolve("ledger.db"));
                ExecutorService threads = Executors.newFixedThreadPool(8)) {
            IntStream.range(0, 40)
                    .forEach(i -> threads.execute(() ->
                            granted.addAndGet(charge(ledger, holder, FIRST, List.of(new byte[] {(byte) i})) ? 1 : 0)));
        }
        assertThat(granted).hasValue(5);
    }

    @Test
    void aFileFromALaterReleaseOrOfAnotherKindIsLeftAlone() throws Exception {
        Path later = folder.resolve("later.db");
        try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + later);
                Statement statement = database.createStatement()) {
            statement.execute("PRAGMA user_version = 99");
        }
        assertThatThrownBy(() -> new Ledger(later)).hasMessageContaining("from a later release");
        Path notes = Files.writeString(folder.resolve("notes.txt"), "not a ledger\n".repeat(100));
        assertThatThrownBy(() -> new Ledger(notes)).hasMessageContaining("Choose another file");
        assertThat(notes).hasContent("not a ledger\n".repeat(100));
    }

    @Test
    void ledgersMergeByUnionAndARunningServerCountsWhatWasMergedIn() {
        var holder = new Grant("sample", 1, 3);
        try (var own = new Ledger(folder.resolve("own.db"));
                var spare = new Ledger(folder.resolve("it's spare?.db"));
                var merging = new Ledger(folder.resolve("own.db"))) {
            Stream.of(1, 2).forEach(i -> charge(own, holder, FIRST, List.of(new byte[] {i.byteValue()})));
            Stream.of(2, 3).forEach(i -> charge(spare, holder, FIRST, List.of(new byte[] {i.byteValue()})));

            assertThat(Stream.generate(() -> merging.merge(folder.resolve("it's spare?.db")))
                            .limit(2))
                    .containsExactly(1, 0);
            assertThat(charge(own, holder, FIRST, List.of(new byte[] {4}))).isFalse();
            assertThat(own.counts()).isEqualTo(Map.of("sample", 3L));
        }
    }

    @Test
    void aBatchIsCountedWholeOrNotAtAll(@TempDir Path here) {
        var holder = new Grant("holder", 1, 4);
        Function<String, List<byte[]>> batch =
                text -> text.chars().mapToObj(c -> new byte[] {(byte) c}).toList();
        try (var ledger = new Ledger(here.resolve("ledger"))) {
            assertThat(charge(ledger, holder, FIRST, batch.apply("aba"))).isTrue();
            assertThat(charge(ledger, holder, FIRST, batch.apply("cde"))).isFalse();
            assertThat(ledger.counts()).containsEntry("holder", 2L);
            assertThat(charge(ledger, holder, FIRST, batch.apply("bcd"))).isTrue();
        }
        try (var reopened = new Ledger(here.resolve("ledger"))) {
            assertThat(reopened.counts()).containsEntry("holder", 4L);
        }
    }

    private static boolean charge(Ledger ledger, Grant holder, Generation generation, List<byte[]> blinded) {
        return ledger.charge(holder, generation, blinded, Optional.empty());
    }

    @Test
    void usageAgreesWithTheViewingsWhateverIsRetriedRefusedOrCountedTwice() {
        record Seen(String subscriber, ViewingStart viewing) {}
        var random = new Random(1);
        var seen = new ArrayList<Seen>();
        List<Path> files = List.of(folder.resolve("one.db"), folder.resolve("two.db"));
        try (var one = new Ledger(files.getFirst());
                var two = new Ledger(files.getLast())) {
            for (byte number = 0; number < 120; number++) {
                var holder =
                        new Grant("subscriber-" + random.nextInt(25), 1, random.nextInt(8) == 0 ? 0 : Long.MAX_VALUE);
                var viewing =
                        new ViewingStart(YearMonth.of(2027, 1 + random.nextInt(3)), 1800L * (1 + random.nextInt(3)));
                Generation generation = number < 60 ? FIRST : SECOND;
                boolean counted = false;
                for (int tries = 1 + random.nextInt(3); tries > 0; tries--) {
                    counted = (random.nextBoolean() ? one : two)
                            .charge(holder, generation, List.of(new byte[] {number}), Optional.of(viewing));
                }
                if (counted) {
                    seen.add(new Seen(holder.holder(), viewing));
                }
                charge(one, holder, generation, List.of(new byte[] {number, 1}));
            }
            Usage apart = Ledger.usageOf(files);
            one.merge(files.getLast());
            assertThat(Ledger.usageOf(files.subList(0, 1))).isEqualTo(apart);
        }

        assertThat(seen.size()).isBetween(90, 119);
        assertThat(Ledger.usageOf(files).months()).hasSize(3).allSatisfy(month -> {
            List<Seen> within = seen.stream()
                    .filter(each -> each.viewing().month().toString().equals(month.month()))
                    .toList();
            assertThat(month.viewings()).isEqualTo(within.size());
            assertThat(month.hours())
                    .isEqualTo(within.stream()
                                    .mapToLong(each -> each.viewing().seconds())
                                    .sum()
                            / 3600.0);
            assertThat(month.subscribers())
                    .isEqualTo(within.stream().map(Seen::subscriber).distinct().count());
            assertThat(month.lengthClasses()).hasSize(3).allSatisfy(each -> {
                List<String> who = within.stream()
                        .filter(one -> one.viewing().seconds() == each.seconds())
                        .map(Seen::subscriber)
                        .toList();
                assertThat(each)
                        .isEqualTo(new Usage.OfClass(
                                each.seconds(),
                                who.size(),
                                who.size() * each.seconds() / 3600.0,
                                who.stream().distinct().count()));
            });
        });
    }
}
