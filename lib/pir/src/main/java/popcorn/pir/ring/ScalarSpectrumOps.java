package popcorn.pir.ring;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The inner loops with one lane, for a JVM without fast vectors. */
final class ScalarSpectrumOps implements SpectrumOps {
    private static final VarHandle SHORTS =
            MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);

    @Override
    public int lanes() {
        return 1;
    }

    @Override
    public void widen(byte[] page, double[] coefficients) {
        for (int i = 0; i < Pages.DEGREE; i++) {
            coefficients[START + i] = (short) SHORTS.get(page, i * Short.BYTES);
        }
    }

    /** With one lane the matrix is a real number. */
    @Override
    public void mix(double[] in, int pointStep, int termStep, int imaginary, double[] matrix, double[] out, int at) {
        for (int point = 0; point < Pages.DEGREE / 2; point++) {
            out[at + 2 * point] = in[START + point * pointStep] * matrix[START];
            out[at + 2 * point + 1] = in[START + point * pointStep + imaginary] * matrix[START];
        }
    }

    @Override
    public void split(double[] spectrum, int at, int blocks, double[] twiddles) {
        int half = Pages.DEGREE / blocks / 2;
        for (int block = 0; block < blocks; block++) {
            double wr = twiddles[START + 2 * (blocks + block)];
            double wi = twiddles[START + 2 * (blocks + block) + 1];
            for (int low = at + 2 * half * block, end = low + half; low < end; low += 2) {
                int high = low + half;
                double tr = spectrum[high] * wr - spectrum[high + 1] * wi;
                double ti = spectrum[high] * wi + spectrum[high + 1] * wr;
                spectrum[high] = spectrum[low] - tr;
                spectrum[high + 1] = spectrum[low + 1] - ti;
                spectrum[low] += tr;
                spectrum[low + 1] += ti;
            }
        }
    }

    @Override
    public void join(double[] spectrum, int at, int blocks, double[] twiddles) {
        int half = Pages.DEGREE / blocks / 2;
        for (int block = 0; block < blocks; block++) {
            double wr = twiddles[START + 2 * (blocks + block)];
            double wi = twiddles[START + 2 * (blocks + block) + 1];
            for (int low = at + 2 * half * block, end = low + half; low < end; low += 2) {
                int high = low + half;
                double dr = spectrum[low] - spectrum[high];
                double di = spectrum[low + 1] - spectrum[high + 1];
                spectrum[low] += spectrum[high];
                spectrum[low + 1] += spectrum[high + 1];
                spectrum[high] = dr * wr + di * wi;
                spectrum[high + 1] = di * wr - dr * wi;
            }
        }
    }

    @Override
    public void multiplyAdd(
            double[] first, double[] second, double[] pages, int rows, int from, int to, double[] sums, int at) {
        for (int sum = 0; sum < 4; sum++) {
            double[] multipliers = sum % 2 == 0 ? first : second;
            for (int point = from; point < to; point += 2) {
                double re = 0;
                double im = 0;
                for (int row = 0; row < rows; row++) {
                    int m = START + point * rows + 2 * row;
                    int p = START + (2 * row + sum / 2) * STRIDE + point;
                    re += multipliers[m] * pages[p] - multipliers[m + 1] * pages[p + 1];
                    im += multipliers[m] * pages[p + 1] + multipliers[m + 1] * pages[p];
                }
                sums[at + sum * STRIDE + point] += re;
                sums[at + sum * STRIDE + point + 1] += im;
            }
        }
    }
}
