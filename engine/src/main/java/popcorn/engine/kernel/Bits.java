package popcorn.engine.kernel;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Shares as a matrix of bits, with a row for each query. Outside its bounds it reads as zero. */
record Bits(List<long[]> words, int columns) {
    static Bits of(List<byte[]> shares, int columns) {
        return new Bits(
                shares.stream()
                        .map(share -> BitSet.valueOf(share).get(0, columns).toLongArray())
                        .toList(),
                columns);
    }

    int queries() {
        return words.size();
    }

    /** Up to 64 bits of a query, from a column on. */
    long take(int query, int column, int count) {
        if (query >= queries()) {
            return 0;
        }
        long[] row = words.get(query);
        int word = column >>> 6;
        long low = word < row.length ? row[word] >>> column : 0;
        long high = word + 1 < row.length && (column & 63) != 0 ? row[word + 1] << -column : 0;
        return (low | high) & (-1L >>> (64 - count));
    }

    /** The XOR of the quarters whose bits are set in {@code mask}: top left, top right, bottom left, bottom right. */
    Bits sumOfQuarters(int mask) {
        int height = Math.ceilDiv(queries(), 2);
        int width = Math.ceilDiv(columns, 2);
        var sum = new ArrayList<long[]>(height);
        for (int query = 0; query < height; query++) {
            long[] row = new long[Math.ceilDiv(width, 64)];
            for (int quarter = 0; quarter < 4; quarter++) {
                if ((mask >> quarter & 1) != 0) {
                    for (int column = 0; column < width; column += 64) {
                        row[column / 64] ^= take(
                                query + quarter / 2 * height,
                                column + quarter % 2 * width,
                                Math.min(64, width - column));
                    }
                }
            }
            sum.add(row);
        }
        return new Bits(sum, width);
    }
}
