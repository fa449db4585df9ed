package popcorn.engine.kernel;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Shares as a matrix of bits, with a row for each query. Past its last column, and for one more query, it reads as zero. */
final class Bits {
    /** Zero words after each row, so that no read near its end needs a branch. */
    private static final int SPARE_WORDS = 3;

    private final int queries;
    private final int columns;
    private final int stride;
    private final long[] words;

    private Bits(int queries, int columns) {
        this.queries = queries;
        this.columns = columns;
        stride = columns / 64 + SPARE_WORDS;
        words = new long[Math.multiplyExact(queries + 1, stride)];
    }

    static Bits of(List<byte[]> shares, int columns) {
        var bits = new Bits(shares.size(), columns);
        for (int query = 0; query < shares.size(); query++) {
            byte[] share = Arrays.copyOf(shares.get(query), Long.BYTES * (columns / 64 + 1));
            ByteBuffer.wrap(share)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asLongBuffer()
                    .get(bits.words, query * bits.stride, columns / 64 + 1);
            bits.words[query * bits.stride + columns / 64] &= (1L << columns) - 1;
        }
        return bits;
    }

    int queries() {
        return queries;
    }

    int columns() {
        return columns;
    }

    /** 64 bits of a query, from a column on. */
    long take(int query, int column) {
        int word = query * stride + (column >>> 6);
        return words[word] >>> column | words[word + 1] << 1 << ~column;
    }

    Bits firstColumns(int count) {
        var first = new Bits(queries, count);
        for (int query = 0; query < queries; query++) {
            first.add(query, this, query, 0);
        }
        return first;
    }

    /** The XOR of the quarters whose bits are set in {@code mask}: top left, top right, bottom left, bottom right. */
    Bits sumOfQuarters(int mask) {
        var sum = new Bits(Math.ceilDiv(queries, 2), Math.ceilDiv(columns, 2));
        for (int query = 0; query < sum.queries; query++) {
            for (int quarter = 0; quarter < 4; quarter++) {
                if ((mask >> quarter & 1) != 0) {
                    sum.add(query, this, query + quarter / 2 * sum.queries, quarter % 2 * sum.columns);
                }
            }
        }
        return sum;
    }

    private void add(int query, Bits from, int fromQuery, int fromColumn) {
        for (int column = 0; column < columns; column += 64) {
            words[query * stride + column / 64] ^=
                    from.take(fromQuery, fromColumn + column) & (-1L >>> Math.max(0, column + 64 - columns));
        }
    }
}
