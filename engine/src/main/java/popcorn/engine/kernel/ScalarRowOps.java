package popcorn.engine.kernel;

/** The inner loops on plain longs, for a JVM on which the Vector API would be slower. */
final class ScalarRowOps implements RowOps {
    @Override
    public void add(long[] in, int inAt, long[] out, int outAt, int rows) {
        for (int i = 0; i < rows * ROW; i++) {
            out[outAt + i] ^= in[inAt + i];
        }
    }

    @Override
    public void addPicked(long[] in, int inAt, int[] picks, int from, int to, long[] out, int outAt) {
        for (int i = from; i < to; i++) {
            add(in, inAt + picks[i], out, outAt, 1);
        }
    }

    @Override
    public void tabulate(long[] in, int inAt, int rows, long[] table, int tableAt) {
        for (int entry = 1; entry < 1 << rows; entry++) {
            int at = tableAt + entry * ENTRY;
            System.arraycopy(table, tableAt + (entry & (entry - 1)) * ENTRY, table, at, ROW);
            add(in, inAt + Integer.numberOfTrailingZeros(entry) * ROW, table, at, 1);
        }
    }

    @Override
    public void lookUp(long[] table, long[] indexes, int from, int queries, long[] out, int outAt) {
        for (int query = 0; query < queries; query++) {
            for (int t = 0; t < TABLES; t++) {
                int entry = (int) (indexes[from + query] >>> (8 * t)) & 0xff;
                add(table, Workspace.START + entry * ENTRY + t * ROW, out, outAt + query * ROW, 1);
            }
        }
    }
}
