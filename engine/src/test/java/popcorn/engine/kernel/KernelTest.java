package popcorn.engine.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.pir.simd.VectorSupport;

/** The build runs this once for each vector width, with the Vector API's bounds checks on. */
class KernelTest {
    private static final RowOps VECTORS = Kernel.best().ops;
    private static final Workspace WORKSPACE = new Workspace();

    private static void check(int rows, int tiles, int queries, long seed, Function<List<byte[]>, Batch> prepare) {
        var random = new SplittableRandom(seed);
        long[] stripe = Workspace.matrix(rows * tiles);
        Arrays.setAll(stripe, i -> random.nextLong());
        List<byte[]> shares = Stream.generate(() -> {
                    byte[] share = new byte[Math.ceilDiv(rows, 8)];
                    switch (random.nextInt(8)) {
                        case 0 -> Arrays.fill(share, (byte) 0);
                        case 1 -> Arrays.fill(share, (byte) -1);
                        default -> random.nextBytes(share);
                    }
                    return share;
                })
                .limit(queries)
                .toList();

        Batch batch = prepare.apply(shares);
        ByteBuffer stored = ByteBuffer.allocateDirect(8 * stripe.length + 1)
                .position(1)
                .slice()
                .order(ByteOrder.LITTLE_ENDIAN);
        LongBuffer rowsLeft = stored.asLongBuffer().put(stripe).position(Workspace.START);
        var source = new RowSource() {
            @Override
            public void read(long[] into, int at, int count) {
                rowsLeft.get(into, at, 16 * count);
            }

            @Override
            public @Nullable ByteBuffer lend(int count) {
                if (random.nextInt(4) == 0) {
                    return null;
                }
                int at = rowsLeft.position();
                rowsLeft.position(at + 16 * count);
                return stored.slice(8 * at, 128 * count).order(ByteOrder.LITTLE_ENDIAN);
            }
        };
        RowCursor cursor = random.nextBoolean() ? WORKSPACE.stripe.over(stripe) : WORKSPACE.stripe.over(source);
        long[] replies = batch.multiply(cursor, tiles, WORKSPACE);
        assertThat(rowsLeft.position()).isIn(Workspace.START, stripe.length);
        for (int query = 0; query < queries; query++) {
            for (int tile = 0; tile < tiles; tile++) {
                long[] expected = new long[16];
                for (int row = 0; row < rows; row++) {
                    for (int i = 0; i < 16 && (shares.get(query)[row / 8] >> (row % 8) & 1) != 0; i++) {
                        expected[i] ^= stripe[Workspace.START + (tile * rows + row) * 16 + i];
                    }
                }
                int at = batch.replyAt(tile, query);
                assertThat(Arrays.copyOfRange(replies, at, at + 16)).isEqualTo(expected);
            }
        }
    }

    @Test
    void theWidthThatWasAskedForIsTheOneThatRuns() {
        assertThat(Kernel.best().description())
                .endsWith(System.getProperty(VectorSupport.BITS_PROPERTY, "") + "-bit vectors");
    }

    @Property(seed = "1", tries = 400)
    void everyMethodEqualsThePlainProduct(
            @ForAll long seed,
            @ForAll boolean scalar,
            @ForAll @IntRange(min = 1, max = 330) int rows,
            @ForAll @IntRange(min = 1, max = 8) int tiles,
            @ForAll @IntRange(min = 1, max = 37) int queries) {
        var random = new SplittableRandom(seed);
        var method = new Method(
                random.nextInt(Math.min(Method.MAX_HALVINGS, Integer.numberOfTrailingZeros(tiles)) + 1),
                random.nextInt(queries == 1 ? 0 : 1, FourRussians.MAX_GROUP_ROWS + 1),
                random.nextInt(1, 40));
        RowOps ops = scalar ? new ScalarRowOps() : VECTORS;
        check(rows, tiles, queries, seed, shares -> new Batch(method.arrange(ops, Bits.of(shares, rows)), queries));
    }

    @ParameterizedTest
    @CsvSource({"1,1,1", "8191,1,1", "130,3,1", "513,3,2", "1025,2,17", "65,1,1500", "2049,2,2051", "70,4,9000"})
    void theChosenMethodEqualsThePlainProduct(int rows, int tiles, int queries) {
        check(rows, tiles, queries, 1, shares -> Kernel.best().prepare(shares, rows, tiles));
    }

    @Test
    void aStripeShorterThanClaimedIsRefused() {
        Batch batch = Kernel.best().prepare(List.of(new byte[2]), 16, 2);
        assertThatThrownBy(() -> batch.multiply(WORKSPACE.stripe.over(Workspace.matrix(31)), 2, WORKSPACE))
                .isInstanceOf(IndexOutOfBoundsException.class);
    }

    /** A server's start waits until they allocate nothing. */
    @Test
    void theScalarLoopsNeedNoWarmingUp() {
        BufferRows rows = BufferRows.of(ByteBuffer.allocateDirect(1024).order(ByteOrder.LITTLE_ENDIAN));
        var ops = new ScalarRowOps();
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = 0;
        for (int i = 0; i < 2; i++) {
            before = threads.getCurrentThreadAllocatedBytes();
            ops.tabulate(rows, 0, 8, 4, WORKSPACE.tables);
        }
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;
        assertThat(allocated).isZero();
    }

    /** On the scalar loops, since vectors are objects until the JIT has compiled them. */
    @ParameterizedTest
    @CsvSource({"1,0,0", "40,0,4", "2048,1,8"})
    void nothingIsAllocatedAfterTheFirstStripe(int queries, int halvings, int groupRows) throws IOException {
        Bits shares = Bits.of(Collections.nCopies(queries, new byte[256]), 2048);
        var batch = new Batch(new Method(halvings, groupRows, 512).arrange(new ScalarRowOps(), shares), queries);
        var multiplier = new StripeMultiplier(2);
        long[] stripe = Workspace.matrix(2 * 2048);
        StripeMultiplier.Sink sink = (query, piece, length) -> {};
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int i = 0; i < 5; i++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            multiplier.multiply(batch, stripe, 2, sink);
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).isZero();
    }
}
