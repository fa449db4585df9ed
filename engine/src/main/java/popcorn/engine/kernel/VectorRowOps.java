package popcorn.engine.kernel;

import static jdk.incubator.vector.LongVector.fromArray;
import static jdk.incubator.vector.VectorOperators.XOR;
import static popcorn.core.layout.Layout.TILE_BYTES;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteOrder;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * The inner loops on the Vector API. Loaded only when {@link Kernel} has found that it will be fast.
 *
 * <p>No vector passes through a method of ours. The JIT always inlines the API's own methods, but may stop short of a
 * helper in a long loop, and the vectors then become objects, a hundred times slower.
 */
final class VectorRowOps implements RowOps {
    /** A constant, or the JIT would box every vector. */
    private static final VectorSpecies<Long> SPECIES = VectorSpecies.of(
            long.class,
            VectorShape.forBitSize(Integer.getInteger(Kernel.BITS_PROPERTY, Math.min(512, hardwareBits()))));

    private static final int LANES = SPECIES.length();

    /** Loads a vector from an offset into a {@link BufferRows#segment}. */
    private static final MethodHandle LOAD = loadFromSegment();

    private static MethodHandle loadFromSegment() {
        try {
            MethodHandle load = MethodHandles.publicLookup()
                    .findStatic(
                            LongVector.class,
                            "fromMemorySegment",
                            MethodType.methodType(
                                    LongVector.class,
                                    VectorSpecies.class,
                                    BufferRows.SEGMENT,
                                    long.class,
                                    ByteOrder.class));
            return MethodHandles.insertArguments(load.bindTo(SPECIES), 2, ByteOrder.LITTLE_ENDIAN)
                    .asType(MethodType.methodType(LongVector.class, Object.class, long.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java's vectors do not load from memory segments", e);
        }
    }

    static int hardwareBits() {
        return LongVector.SPECIES_PREFERRED.vectorBitSize();
    }

    static int bits() {
        return SPECIES.vectorBitSize();
    }

    @Override
    public void add(long[] in, int inAt, long[] out, int outAt, int rows) {
        for (int i = 0; i < rows * ROW; i += LANES) {
            fromArray(SPECIES, in, inAt + i)
                    .lanewise(XOR, fromArray(SPECIES, out, outAt + i))
                    .intoArray(out, outAt + i);
        }
    }

    @Override
    public void addPicked(long[] in, int inAt, long picks, long[] out, int outAt) {
        for (int c = 0; c < ROW; c += 2 * LANES) {
            LongVector low = fromArray(SPECIES, out, outAt + c);
            LongVector high = fromArray(SPECIES, out, outAt + c + LANES);
            for (long left = picks; left != 0; left &= left - 1) {
                int at = inAt + c + Long.numberOfTrailingZeros(left) * ROW;
                low = low.lanewise(XOR, fromArray(SPECIES, in, at));
                high = high.lanewise(XOR, fromArray(SPECIES, in, at + LANES));
            }
            low.intoArray(out, outAt + c);
            high.intoArray(out, outAt + c + LANES);
        }
    }

    /** The sums of the first two rows stay in registers, and a Gray code walks the rest, so nothing is read back. */
    @Override
    public void tabulate(long[] in, int inAt, int rows, int groupRows, long[] tables) {
        for (int row = 0, tableAt = Workspace.START; row < rows; row += groupRows, tableAt += ROW) {
            int count = Math.min(groupRows, rows - row);
            int toSecond = Math.min(1, count - 1) * ROW;
            int quads = 1 << Math.max(0, count - 2);
            for (int c = 0; c < ROW; c += LANES) {
                int from = inAt + row * ROW + c;
                LongVector first = fromArray(SPECIES, in, from);
                LongVector second = fromArray(SPECIES, in, from + toSecond);
                LongVector both = first.lanewise(XOR, second);
                first.intoArray(tables, tableAt + c + ENTRY);
                second.intoArray(tables, tableAt + c + 2 * ENTRY);
                both.intoArray(tables, tableAt + c + 3 * ENTRY);
                LongVector rest = LongVector.zero(SPECIES);
                for (int i = 1; i < quads; i++) {
                    int toNext = (2 + Integer.numberOfTrailingZeros(i)) * ROW;
                    rest = rest.lanewise(XOR, fromArray(SPECIES, in, from + toNext));
                    int at = tableAt + c + (i ^ i >> 1) * 4 * ENTRY;
                    rest.intoArray(tables, at);
                    rest.lanewise(XOR, first).intoArray(tables, at + ENTRY);
                    rest.lanewise(XOR, second).intoArray(tables, at + 2 * ENTRY);
                    rest.lanewise(XOR, both).intoArray(tables, at + 3 * ENTRY);
                }
            }
        }
    }

    /** The same loop again, since a helper for its loads would pass vectors. */
    @Override
    public void tabulate(BufferRows in, int byteAt, int rows, int groupRows, long[] tables) {
        Object memory = in.segment();
        try {
            for (int row = 0, tableAt = Workspace.START; row < rows; row += groupRows, tableAt += ROW) {
                int count = Math.min(groupRows, rows - row);
                int toSecond = Math.min(1, count - 1) * TILE_BYTES;
                int quads = 1 << Math.max(0, count - 2);
                for (int c = 0; c < ROW; c += LANES) {
                    long from = byteAt + ((long) row * ROW + c) * Long.BYTES;
                    LongVector first = (LongVector) LOAD.invokeExact(memory, from);
                    LongVector second = (LongVector) LOAD.invokeExact(memory, from + toSecond);
                    LongVector both = first.lanewise(XOR, second);
                    first.intoArray(tables, tableAt + c + ENTRY);
                    second.intoArray(tables, tableAt + c + 2 * ENTRY);
                    both.intoArray(tables, tableAt + c + 3 * ENTRY);
                    LongVector rest = LongVector.zero(SPECIES);
                    for (int i = 1; i < quads; i++) {
                        int toNext = (2 + Integer.numberOfTrailingZeros(i)) * TILE_BYTES;
                        rest = rest.lanewise(XOR, (LongVector) LOAD.invokeExact(memory, from + toNext));
                        int at = tableAt + c + (i ^ i >> 1) * 4 * ENTRY;
                        rest.intoArray(tables, at);
                        rest.lanewise(XOR, first).intoArray(tables, at + ENTRY);
                        rest.lanewise(XOR, second).intoArray(tables, at + 2 * ENTRY);
                        rest.lanewise(XOR, both).intoArray(tables, at + 3 * ENTRY);
                    }
                }
            }
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** One chain of XORs, which on AVX-512 the JIT turns into four instructions of ternary logic. */
    @Override
    public void lookUp(long[] table, long[] indexes, int from, int queries, long[] out, int outAt) {
        for (int query = 0; query < queries; query++) {
            long index = indexes[from + query];
            int low = (int) index;
            int high = (int) (index >>> 32);
            int at = outAt + query * ROW;
            // Each is a byte of the index times ENTRY, in one shift and one mask.
            int t0 = (low & 0xff) << 7;
            int t1 = low >>> 1 & 0x7f80;
            int t2 = low >>> 9 & 0x7f80;
            int t3 = low >>> 17 & 0x7f80;
            int t4 = (high & 0xff) << 7;
            int t5 = high >>> 1 & 0x7f80;
            int t6 = high >>> 9 & 0x7f80;
            int t7 = high >>> 17 & 0x7f80;
            for (int c = 0; c < ROW; c += LANES) {
                int b = Workspace.START + c;
                fromArray(SPECIES, out, at + c)
                        .lanewise(XOR, fromArray(SPECIES, table, t0 + b))
                        .lanewise(XOR, fromArray(SPECIES, table, t1 + b + ROW))
                        .lanewise(XOR, fromArray(SPECIES, table, t2 + b + 2 * ROW))
                        .lanewise(XOR, fromArray(SPECIES, table, t3 + b + 3 * ROW))
                        .lanewise(XOR, fromArray(SPECIES, table, t4 + b + 4 * ROW))
                        .lanewise(XOR, fromArray(SPECIES, table, t5 + b + 5 * ROW))
                        .lanewise(XOR, fromArray(SPECIES, table, t6 + b + 6 * ROW))
                        .lanewise(XOR, fromArray(SPECIES, table, t7 + b + 7 * ROW))
                        .intoArray(out, at + c);
            }
        }
    }
}
