package popcorn.engine.kernel;

import java.nio.ByteBuffer;

/** The inner loops on plain longs, for a JVM on which the Vector API would be slower. */
final class ScalarRowOps implements RowOps {
    @Override
    public void xor(Matrix out, Matrix a, Matrix b) {
        ByteBuffer to = out.memory().bytes();
        ByteBuffer first = a.memory().bytes();
        ByteBuffer second = b.memory().bytes();
        for (int line = 0; line < out.lines(); line++) {
            int toAt = out.offsetOf(line, 0);
            int firstAt = a.offsetOf(line, 0);
            int secondAt = b.offsetOf(line, 0);
            for (int at = 0, end = out.lineBytes(); at < end; at += Long.BYTES) {
                to.putLong(toAt + at, first.getLong(firstAt + at) ^ second.getLong(secondAt + at));
            }
        }
    }

    @Override
    public void addPicked(MatrixMemory in, int byteAt, long picks, long[] sums) {
        for (long left = picks; left != 0; left &= left - 1) {
            int at = byteAt + Long.numberOfTrailingZeros(left) * Matrix.CELL_BYTES;
            for (int i = 0; i < ROW; i++) {
                sums[Workspace.START + i] ^= in.bytes().getLong(at + i * Long.BYTES);
            }
        }
    }

    @Override
    public void tabulate(MatrixMemory in, int byteAt, int rows, int groupRows, long[] tables) {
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
    public void lookUp(long[] table, long[] indexes, int from, int queries, long[] out) {
        for (int query = 0; query < queries; query++) {
            for (int t = 0; t < TABLES; t++) {
                int entry = (int) (indexes[from + query] >>> (8 * t)) & 0xff;
                int entryAt = Workspace.START + entry * ENTRY + t * ROW;
                for (int i = 0; i < ROW; i++) {
                    out[Workspace.START + query * ROW + i] ^= table[entryAt + i];
                }
            }
        }
    }
}
