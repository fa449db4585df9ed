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
    public void addPicked(long[] in, int inAt, long picks, long[] out, int outAt) {
        for (long left = picks; left != 0; left &= left - 1) {
            add(in, inAt + Long.numberOfTrailingZeros(left) * ROW, out, outAt, 1);
        }
    }

    @Override
    public void tabulate(long[] in, int inAt, int rows, int groupRows, long[] tables) {
        for (int row = 0, tableAt = Workspace.START; row < rows; row += groupRows, tableAt += ROW) {
            for (int entry = 1; entry < 1 << Math.min(groupRows, rows - row); entry++) {
                int at = tableAt + entry * ENTRY;
                System.arraycopy(tables, tableAt + (entry & (entry - 1)) * ENTRY, tables, at, ROW);
                add(in, inAt + (row + Integer.numberOfTrailingZeros(entry)) * ROW, tables, at, 1);
            }
        }
    }

    @Override
    public void tabulate(BufferRows in, int byteAt, int rows, int groupRows, long[] tables) {
        for (int row = 0, tableAt = Workspace.START; row < rows; row += groupRows, tableAt += ROW) {
            for (int entry = 1; entry < 1 << Math.min(groupRows, rows - row); entry++) {
                int at = tableAt + entry * ENTRY;
                int restAt = tableAt + (entry & (entry - 1)) * ENTRY;
                int rowAt = byteAt + (row + Integer.numberOfTrailingZeros(entry)) * ROW * Long.BYTES;
                for (int i = 0; i < ROW; i++) {
                    tables[at + i] = tables[restAt + i] ^ in.bytes().getLong(rowAt + i * Long.BYTES);
                }
            }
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
