package popcorn.pir.ring;

import java.util.Arrays;

/** Rows of bytes, read a page at a time. A page is one polynomial, of signed 16-bit little-endian coefficients. */
public interface Pages {
    int DEGREE = 4096;
    int BYTES = DEGREE * Short.BYTES;

    /** Fills {@code into} with a page, and with zeros where the row has ended. */
    void read(int row, int page, byte[] into);

    /** The same, given where a row's bytes lie in an array. */
    static void copy(byte[] from, long rowStart, long rowEnd, int page, byte[] into) {
        long start = rowStart + (long) page * BYTES;
        int length = Math.clamp(rowEnd - start, 0, BYTES);
        if (length > 0) {
            System.arraycopy(from, (int) start, into, 0, length);
        }
        Arrays.fill(into, length, BYTES, (byte) 0);
    }
}
