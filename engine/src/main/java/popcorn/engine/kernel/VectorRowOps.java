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
import popcorn.pir.simd.VectorSupport;

/**
 * The inner loops on the Vector API. Loaded only when {@link Kernel} has found that it will be fast.
 *
 * <p>No vector passes through a method of ours. The JIT always inlines the API's own methods, but may stop short of a
 * helper in a long loop, and the vectors then become objects, a hundred times slower.
 */
final class VectorRowOps implements RowOps {
    /** A constant, or the JIT would box every vector. */
    private static final VectorSpecies<Long> SPECIES =
            VectorSpecies.of(long.class, VectorShape.forBitSize(VectorSupport.bits()));

    private static final int LANES = SPECIES.length();

    private static final int VECTOR_BYTES = LANES * Long.BYTES;

    // These load a vector from an offset into a MatrixMemory's segment, and store one there.
    private static final MethodHandle LOAD;
    private static final MethodHandle STORE;

    static {
        MethodHandles.Lookup lookup = MethodHandles.publicLookup();
        try {
            MethodHandle load = lookup.findStatic(
                    LongVector.class,
                    "fromMemorySegment",
                    MethodType.methodType(
                            LongVector.class, VectorSpecies.class, MatrixMemory.SEGMENT, long.class, ByteOrder.class));
            LOAD = MethodHandles.insertArguments(load.bindTo(SPECIES), 2, ByteOrder.LITTLE_ENDIAN)
                    .asType(MethodType.methodType(LongVector.class, Object.class, long.class));
            MethodHandle store = lookup.findVirtual(
                    LongVector.class,
                    "intoMemorySegment",
                    MethodType.methodType(void.class, MatrixMemory.SEGMENT, long.class, ByteOrder.class));
            STORE = MethodHandles.insertArguments(store, 3, ByteOrder.LITTLE_ENDIAN)
                    .asType(MethodType.methodType(void.class, LongVector.class, Object.class, long.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this Java's vectors do not load from memory segments", e);
        }
    }

    @Override
    public void xor(Matrix out, Matrix a, Matrix b) {
        Object to = out.memory().segment();
        Object first = a.memory().segment();
        Object second = b.memory().segment();
        try {
            for (int line = 0; line < out.lines(); line++) {
                long toAt = out.offsetOf(line, 0);
                long firstAt = a.offsetOf(line, 0);
                long secondAt = b.offsetOf(line, 0);
                for (int at = 0, end = out.lineBytes(); at < end; at += VECTOR_BYTES) {
                    STORE.invokeExact(
                            ((LongVector) LOAD.invokeExact(first, firstAt + at))
                                    .lanewise(XOR, (LongVector) LOAD.invokeExact(second, secondAt + at)),
                            to,
                            toAt + at);
                }
            }
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void addPicked(MatrixMemory in, int byteAt, long picks, long[] sums) {
        Object memory = in.segment();
        try {
            for (int c = 0; c < ROW; c += 2 * LANES) {
                LongVector low = fromArray(SPECIES, sums, Workspace.START + c);
                LongVector high = fromArray(SPECIES, sums, Workspace.START + c + LANES);
                for (long left = picks; left != 0; left &= left - 1) {
                    long at = byteAt + (long) c * Long.BYTES + (long) Long.numberOfTrailingZeros(left) * TILE_BYTES;
                    low = low.lanewise(XOR, (LongVector) LOAD.invokeExact(memory, at));
                    high = high.lanewise(XOR, (LongVector) LOAD.invokeExact(memory, at + VECTOR_BYTES));
                }
                low.intoArray(sums, Workspace.START + c);
                high.intoArray(sums, Workspace.START + c + LANES);
            }
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * The first row stays in registers, and a Gray code walks the rest, so nothing is read back. Two vectors go together,
     * so that a cache line is written in one visit.
     */
    @Override
    public void tabulate(MatrixMemory in, int byteAt, int rows, int groupRows, long[] tables) {
        Object memory = in.segment();

        try {
            for (int row = 0, tableAt = Workspace.START; row < rows; row += groupRows, tableAt += ROW) {
                int pairs = 1 << (Math.min(groupRows, rows - row) - 1);
                for (int c = 0; c < ROW; c += 2 * LANES) {
                    long from = byteAt + ((long) row * ROW + c) * Long.BYTES;
                    LongVector firstLow = (LongVector) LOAD.invokeExact(memory, from);
                    LongVector firstHigh = (LongVector) LOAD.invokeExact(memory, from + VECTOR_BYTES);
                    firstLow.intoArray(tables, tableAt + c + ENTRY);
                    firstHigh.intoArray(tables, tableAt + c + ENTRY + LANES);
                    LongVector low = LongVector.zero(SPECIES);
                    LongVector high = low;
                    for (int i = 1; i < pairs; i++) {
                        int toNext = (1 + Integer.numberOfTrailingZeros(i)) * TILE_BYTES;
                        low = low.lanewise(XOR, (LongVector) LOAD.invokeExact(memory, from + toNext));
                        high = high.lanewise(XOR, (LongVector) LOAD.invokeExact(memory, from + toNext + VECTOR_BYTES));
                        int at = tableAt + c + (i ^ i >> 1) * 2 * ENTRY;
                        low.intoArray(tables, at);
                        high.intoArray(tables, at + LANES);
                        low.lanewise(XOR, firstLow).intoArray(tables, at + ENTRY);
                        high.lanewise(XOR, firstHigh).intoArray(tables, at + ENTRY + LANES);
                    }
                }
            }
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void lookUp(long[] table, long[] indexes, int from, int queries, long[] out) {
        if (ROW >= 4 * LANES) {
            lookUpByTable(table, indexes, from, queries, out);
        } else {
            lookUpInChains(table, indexes, from, queries, out);
        }
    }

    /** Four sums grow side by side, and only one entry's address is held at a time, so no register is spilled. */
    private static void lookUpByTable(long[] table, long[] indexes, int from, int queries, long[] out) {
        for (int query = 0; query < queries; query++) {
            long index = indexes[from + query];
            int at = Workspace.START + query * ROW;
            for (int c = 0; c < ROW; c += 4 * LANES) {
                LongVector first = fromArray(SPECIES, out, at + c);
                LongVector second = fromArray(SPECIES, out, at + c + LANES);
                LongVector third = fromArray(SPECIES, out, at + c + 2 * LANES);
                LongVector fourth = fromArray(SPECIES, out, at + c + 3 * LANES);
                for (int t = 0; t < TABLES; t++) {
                    int entry = ((int) (index >>> (8 * t)) & 0xff) * ENTRY + Workspace.START + c + ROW * t;
                    first = first.lanewise(XOR, fromArray(SPECIES, table, entry));
                    second = second.lanewise(XOR, fromArray(SPECIES, table, entry + LANES));
                    third = third.lanewise(XOR, fromArray(SPECIES, table, entry + 2 * LANES));
                    fourth = fourth.lanewise(XOR, fromArray(SPECIES, table, entry + 3 * LANES));
                }
                first.intoArray(out, at + c);
                second.intoArray(out, at + c + LANES);
                third.intoArray(out, at + c + 2 * LANES);
                fourth.intoArray(out, at + c + 3 * LANES);
            }
        }
    }

    /** For AVX-512, on which the JIT turns a chain of eight XORs into four instructions of ternary logic. */
    private static void lookUpInChains(long[] table, long[] indexes, int from, int queries, long[] out) {
        for (int query = 0; query < queries; query++) {
            long index = indexes[from + query];
            int low = (int) index;
            int high = (int) (index >>> 32);
            int at = Workspace.START + query * ROW;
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
