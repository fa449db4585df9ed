package popcorn.engine.kernel;

import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** The inner loops on the Vector API. Loaded only when {@link Kernel} has found that it will be fast. */
final class VectorRowOps implements RowOps {
    /** A constant, or the JIT would box every vector. */
    private static final VectorSpecies<Long> SPECIES = VectorSpecies.of(
            long.class,
            VectorShape.forBitSize(Integer.getInteger(Kernel.BITS_PROPERTY, Math.min(512, hardwareBits()))));

    private static final int LANES = SPECIES.length();

    static int hardwareBits() {
        return LongVector.SPECIES_PREFERRED.vectorBitSize();
    }

    static int bits() {
        return SPECIES.vectorBitSize();
    }

    private static LongVector load(long[] array, int at) {
        return LongVector.fromArray(SPECIES, array, at);
    }

    private static LongVector xor(LongVector first, LongVector second) {
        return first.lanewise(VectorOperators.XOR, second);
    }

    @Override
    public void add(long[] in, int inAt, long[] out, int outAt, int rows) {
        for (int i = 0; i < rows * ROW; i += LANES) {
            xor(load(in, inAt + i), load(out, outAt + i)).intoArray(out, outAt + i);
        }
    }

    @Override
    public void addPicked(long[] in, int inAt, int[] picks, int from, int to, long[] out, int outAt) {
        if (4 * LANES <= ROW) {
            addPickedByFours(in, inAt, picks, from, to, out, outAt);
            return;
        }
        for (int c = 0; c < ROW; c += 2 * LANES) {
            LongVector low = load(out, outAt + c);
            LongVector high = load(out, outAt + c + LANES);
            for (int i = from; i < to; i++) {
                int at = inAt + c + picks[i];
                low = xor(low, load(in, at));
                high = xor(high, load(in, at + LANES));
            }
            low.intoArray(out, outAt + c);
            high.intoArray(out, outAt + c + LANES);
        }
    }

    /** With narrower vectors, so that both cache lines of a row are asked for together. */
    private static void addPickedByFours(long[] in, int inAt, int[] picks, int from, int to, long[] out, int outAt) {
        for (int c = 0; c < ROW; c += 4 * LANES) {
            LongVector first = load(out, outAt + c);
            LongVector second = load(out, outAt + c + LANES);
            LongVector third = load(out, outAt + c + 2 * LANES);
            LongVector fourth = load(out, outAt + c + 3 * LANES);
            for (int i = from; i < to; i++) {
                int at = inAt + c + picks[i];
                first = xor(first, load(in, at));
                second = xor(second, load(in, at + LANES));
                third = xor(third, load(in, at + 2 * LANES));
                fourth = xor(fourth, load(in, at + 3 * LANES));
            }
            first.intoArray(out, outAt + c);
            second.intoArray(out, outAt + c + LANES);
            third.intoArray(out, outAt + c + 2 * LANES);
            fourth.intoArray(out, outAt + c + 3 * LANES);
        }
    }

    @Override
    public void tabulate(long[] in, int inAt, int rows, long[] table, int tableAt) {
        for (int c = 0; c < ROW; c += 2 * LANES) {
            for (int row = 0; row < rows; row++) {
                LongVector low = load(in, inAt + row * ROW + c);
                LongVector high = load(in, inAt + row * ROW + c + LANES);
                int known = ENTRY << row;
                for (int entry = 0; entry < 1 << row; entry++) {
                    int at = tableAt + c + entry * ENTRY;
                    xor(low, load(table, at)).intoArray(table, at + known);
                    xor(high, load(table, at + LANES)).intoArray(table, at + known + LANES);
                }
            }
        }
    }

    @Override
    public void lookUp(long[] table, long[] indexes, int from, int queries, long[] out, int outAt) {
        for (int query = 0; query < queries; query++) {
            long index = indexes[from + query];
            int at = outAt + query * ROW;
            // Each is a byte of the index times ENTRY, in one shift and one mask.
            int t0 = ((int) index & 0xff) << 7;
            int t1 = (int) (index >>> 1) & 0x7f80;
            int t2 = (int) (index >>> 9) & 0x7f80;
            int t3 = (int) (index >>> 17) & 0x7f80;
            int t4 = (int) (index >>> 25) & 0x7f80;
            int t5 = (int) (index >>> 33) & 0x7f80;
            int t6 = (int) (index >>> 41) & 0x7f80;
            int t7 = (int) (index >>> 49) & 0x7f80;
            for (int c = 0; c < ROW; c += LANES) {
                int b = Workspace.START + c;
                LongVector first = xor(
                        xor(load(table, t0 + b), load(table, t1 + b + ROW)),
                        xor(load(table, t2 + b + 2 * ROW), load(table, t3 + b + 3 * ROW)));
                LongVector second = xor(
                        xor(load(table, t4 + b + 4 * ROW), load(table, t5 + b + 5 * ROW)),
                        xor(load(table, t6 + b + 6 * ROW), load(table, t7 + b + 7 * ROW)));
                xor(xor(first, second), load(out, at + c)).intoArray(out, at + c);
            }
        }
    }
}
