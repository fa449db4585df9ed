package popcorn.engine.kernel;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Shares as a matrix of bits, with a row for each query; or a sum of parts of that matrix. Rows are made as they are asked
 * for, since a large batch's shares are megabytes, and each pass has new ones.
 */
final class Bits {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final List<byte[]> shares;
    private final int queries;
    private final int columns;
    private final List<Term> terms;

    /** A part of the shares. It begins on a word, and has zeros after so many columns. */
    private record Term(int firstQuery, int firstWord, int columns) {}

    /** Any queries beyond the shares select nothing. */
    Bits(List<byte[]> shares, int queries, int columns) {
        this(shares, queries, columns, List.of(new Term(0, 0, columns)));
    }

    private Bits(List<byte[]> shares, int queries, int columns, List<Term> terms) {
        this.shares = shares;
        this.queries = queries;
        this.columns = columns;
        this.terms = terms;
    }

    int queries() {
        return queries;
    }

    int columns() {
        return columns;
    }

    /** Room for a row, and for zeros after it, so that no read near its end needs a branch. */
    long[] newRow() {
        return new long[columns / Long.SIZE + 3];
    }

    /** Fills a {@link #newRow}. */
    long[] row(int query, long[] row) {
        Arrays.fill(row, 0);
        for (Term term : terms) {
            if (query < queries && term.firstQuery + query < shares.size()) {
                add(shares.get(term.firstQuery + query), term.firstWord * Long.BYTES, term.columns, row);
            }
        }
        return row;
    }

    private static void add(byte[] share, int start, int columns, long[] row) {
        int whole = columns / Long.SIZE;
        for (int word = 0; word < whole; word++) {
            row[word] ^= (long) WORDS.get(share, start + word * Long.BYTES);
        }
        long last = 0;
        for (int at = Math.ceilDiv(columns, Byte.SIZE) - 1; at >= whole * Long.BYTES; at--) {
            last = last << Byte.SIZE | Byte.toUnsignedLong(share[start + at]);
        }
        row[whole] ^= last & ((1L << columns) - 1);
    }

    /** 64 bits of a row, from a column on. */
    static long take(long[] row, int column) {
        return row[column >>> 6] >>> column | row[(column >>> 6) + 1] << 1 << ~column;
    }

    /** Of so many columns, those in a left quarter: half, rounded up to whole words. */
    static int half(int columns) {
        return Math.ceilDiv(columns, 2 * Long.SIZE) * Long.SIZE;
    }

    /** The XOR of the quarters whose bits are set in {@code mask}: top left, top right, bottom left, bottom right. */
    Bits sumOfQuarters(int mask) {
        int half = half(columns);
        var summed = new ArrayList<Term>();
        for (int quarter = 0; quarter < 4; quarter++) {
            int skipped = quarter % 2 * half;
            for (Term term : terms) {
                if ((mask >> quarter & 1) != 0 && term.columns > skipped) {
                    summed.add(new Term(
                            term.firstQuery + quarter / 2 * (queries / 2),
                            term.firstWord + skipped / Long.SIZE,
                            Math.min(half, term.columns - skipped)));
                }
            }
        }
        return new Bits(shares, queries / 2, half, summed);
    }
}
