package popcorn.engine.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import popcorn.core.crypto.ChunkCipher;
import popcorn.core.layout.Layout;
import popcorn.pir.simd.NativeKernel;
import popcorn.pir.simd.VectorSupport;

/** The build runs this for each vector width, with the Vector API's bounds checks on, and once under AddressSanitizer. */
class KernelTest {
    private static final RowOps VECTORS = VectorSupport.obstacle().isEmpty() ? new VectorRowOps() : new ScalarRowOps();
    private static final int CELL = Matrix.CELL_BYTES;

    /** Each form that this processor runs. */
    private static List<Method> nativeMethods() {
        return NativeKernel.get() instanceof NativeKernel.Loaded kernel
                ? kernel.forms().stream()
                        .<Method>map(form -> new Method.Native(kernel, form))
                        .toList()
                : List.of();
    }

    private static List<byte[]> shares(int queries, int rows, SplittableRandom random) {
        return Stream.generate(() -> {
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
    }

    /** Over a stripe of up to a few volumes. Each ends where its memory does, so that the sanitizer sees a read past it. */
    private static void check(int rows, int tiles, int queries, long seed, Function<List<byte[]>, Batch> prepare)
            throws IOException {
        var random = new SplittableRandom(seed);
        byte[][] table = new byte[rows][tiles * CELL];
        Stream.of(table).forEach(random::nextBytes);
        var parts = new ArrayList<Stripe.Part>();
        var checksums = new LinkedHashMap<RunningChecksum, Integer>();
        for (int first = 0, height; first < rows; first += height) {
            height = random.nextBoolean()
                    ? rows - first
                    : random.nextInt(1, Math.min(rows - first, random.nextBoolean() ? 9 : rows) + 1);
            int skew = 8 * random.nextInt(3);
            ByteBuffer bytes = ByteBuffer.allocateDirect(skew + height * tiles * CELL)
                    .position(skew)
                    .slice();
            for (int cell = 0; cell < height * tiles; cell++) {
                bytes.put(table[first + cell % height], cell / height * CELL, CELL);
            }
            var crc = new CRC32C();
            crc.update(random.nextInt());
            var checksum = new RunningChecksum(bytes, (int) crc.getValue());
            crc.update(bytes.flip());
            checksums.put(checksum, (int) crc.getValue());
            parts.add(new Stripe.Part(bytes, height, tiles, checksum));
        }
        List<byte[]> shares = shares(queries, rows, random);

        byte[][] replies = new byte[queries][tiles * CELL];
        try (Batch batch = prepare.apply(shares)) {
            batch.multiply(
                    new Stripe(parts),
                    soiledWorkspace(random),
                    (query, at, piece) -> piece.get(replies[query], at, piece.remaining()));
        }

        for (int query = 0; query < queries; query++) {
            long[] expected = new long[tiles * CELL / 8];
            for (int row = 0; row < rows; row++) {
                if ((shares.get(query)[row / 8] >> (row % 8) & 1) != 0) {
                    LongBuffer words = ByteBuffer.wrap(table[row]).asLongBuffer();
                    Arrays.setAll(expected, i -> expected[i] ^ words.get(i));
                }
            }
            assertThat(ByteBuffer.wrap(replies[query]).asLongBuffer())
                    .as("query %d", query)
                    .isEqualTo(LongBuffer.wrap(expected));
        }
        checksums.forEach((checksum, right) -> assertThat(checksum.finish()).isEqualTo(right));
    }

    /** A new one, whose memory is then no larger than needed; or one that an earlier product has left its bytes in. */
    private static Workspace soiledWorkspace(SplittableRandom random) {
        return random.nextInt(3) == 0 ? new Workspace() : USED;
    }

    private static final Workspace USED = new Workspace();

    private static Method halved(Method base, int levels) {
        return levels == 0 ? base : new Method.Halved(halved(base, levels - 1));
    }

    @Test
    void theKernelSaysWhichLoopsRunAndWhyOthersDoNot() {
        assertThat(Kernel.best().description())
                .contains(VectorSupport.obstacle().orElseGet(() -> VectorSupport.bits() + "-bit vectors"))
                .contains(
                        switch (NativeKernel.get()) {
                            case NativeKernel.Loaded kernel ->
                                "native with " + kernel.form().description();
                            case NativeKernel.Absent absent -> absent.reason();
                        });
    }

    @Property(seed = "1", tries = 250)
    void theJavaLoopsGiveThePlainProduct(
            @ForAll long seed,
            @ForAll boolean scalar,
            @ForAll @IntRange(min = 1, max = 700) int rows,
            @ForAll @IntRange(min = 1, max = 9) int tiles,
            @ForAll @IntRange(min = 1, max = 37) int queries)
            throws IOException {
        var random = new SplittableRandom(seed);
        Method base = queries == 1 && random.nextBoolean()
                ? new Method.Picking()
                : new Method.Tables(random.nextInt(1, FourRussians.MAX_GROUP_ROWS + 1), random.nextInt(1, 40));
        Method method = halved(base, Math.max(0, random.nextInt(-2, Method.MAX_HALVINGS + 1)));
        check(
                rows,
                tiles,
                queries,
                seed,
                shares -> new Batch(method, scalar ? new ScalarRowOps() : VECTORS, shares, rows));
    }

    @Property(seed = "2", tries = 150)
    void everyNativeFormGivesThePlainProduct(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 700) int rows,
            @ForAll @IntRange(min = 1, max = 9) int tiles,
            @ForAll @IntRange(min = 1, max = 70) int queries)
            throws IOException {
        assumeTrue(!nativeMethods().isEmpty());
        int levels = Math.max(0, new SplittableRandom(seed).nextInt(-2, Method.MAX_HALVINGS + 1));
        for (Method method : nativeMethods()) {
            check(rows, tiles, queries, seed, shares -> new Batch(halved(method, levels), VECTORS, shares, rows));
        }
    }

    /** The last has several slabs. */
    @ParameterizedTest
    @CsvSource({"1,1,1", "8191,1,1", "130,3,1", "513,3,2", "1025,2,17", "65,1,1500", "2049,2,2051", "70,7,9000"})
    void theChosenMethodGivesThePlainProduct(int rows, int tiles, int queries) throws IOException {
        Layout layout = Layout.of(rows, 2, tiles * CELL - ChunkCipher.TAG_BYTES, 1);
        check(rows, tiles, queries, 1, shares -> Kernel.best().prepare(shares, layout));
    }

    @Test
    void noMatrixReachesOutsideItsBuffer() {
        ByteBuffer bytes = ByteBuffer.allocateDirect(31 * CELL);
        assertThatThrownBy(() -> new Stripe.Part(bytes, 16, 2, RunningChecksum.ofNothing()))
                .isInstanceOf(IndexOutOfBoundsException.class);
        for (int[] sizes : new int[][] {
            {-8, 1, 1, CELL},
            {0, -1, 1, CELL},
            {0, 1, -1, CELL},
            {0, 2, 1, -CELL},
            {0, 1 << 25, 1, CELL},
            {0, 1, 1 << 25, 0}
        }) {
            assertThatThrownBy(() -> new Matrix(MatrixMemory.of(bytes), sizes[0], sizes[1], sizes[2], sizes[3]))
                    .isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    @Test
    void sizesThatDoNotFitAreRefusedBeforeANativeCall() {
        assumeTrue(!nativeMethods().isEmpty());
        Algorithm product = nativeMethods().getLast().arrange(VECTORS, new Bits(List.of(new byte[2]), 3, 16));
        for (int[] sizes : new int[][] {{2, 17, 3, 2}, {3, 16, 3, 2}, {2, 16, 2, 2}}) {
            Stripe in = Stripe.of(new Workspace.Area().matrix(sizes[0], sizes[1]));
            Matrix out = new Workspace.Area().matrix(sizes[2], sizes[3]);
            assertThatThrownBy(() -> product.multiply(in, out, Write.REPLACE, USED))
                    .hasMessageContaining("do not fit");
        }
        product.close();
        assertThatThrownBy(() -> product.multiply(
                        Stripe.of(new Workspace.Area().matrix(1, 16)),
                        new Workspace.Area().matrix(3, 1),
                        Write.REPLACE,
                        USED))
                .hasMessageContaining("freed");
    }

    /** On the scalar loops, since vectors are objects until the JIT has compiled them. */
    @ParameterizedTest
    @CsvSource({"40,0,4", "2048,1,8"})
    void aStripeAfterTheFirstAllocatesNextToNothing(int queries, int halvings, int groupRows) throws IOException {
        var batch = new Batch(
                halved(new Method.Tables(groupRows, 512), halvings),
                new ScalarRowOps(),
                Collections.nCopies(queries, new byte[256]),
                2048);
        Stripe stripe = Stripe.of(new Workspace.Area().matrix(2, 2048));
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = 0;
        for (int i = 0; i < 2; i++) {
            before = threads.getCurrentThreadAllocatedBytes();
            batch.multiply(stripe, USED, (query, at, piece) -> {});
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(2 * 2048 * CELL / 20);
    }
}
