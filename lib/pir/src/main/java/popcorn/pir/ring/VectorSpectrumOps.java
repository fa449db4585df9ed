package popcorn.pir.ring;

import static jdk.incubator.vector.DoubleVector.fromArray;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;
import popcorn.pir.simd.VectorSupport;

/** The inner loops on the Vector API. No vector passes through a method of ours, which the JIT might leave it boxed for. */
final class VectorSpectrumOps implements SpectrumOps {
    private static final VectorSpecies<Double> S =
            VectorSpecies.of(double.class, VectorShape.forBitSize(VectorSupport.bits()));
    private static final int LANES = S.length();
    private static final int POINT = 2 * LANES;

    /** As many coefficients as there are lanes. No vector is as short as two. */
    private static final VectorSpecies<Byte> NARROW = LANES == 8 ? ByteVector.SPECIES_128 : ByteVector.SPECIES_64;

    private static final SpectrumOps SCALAR = new ScalarSpectrumOps();

    @Override
    public int lanes() {
        return LANES;
    }

    @Override
    public void widen(byte[] page, double[] coefficients) {
        if (LANES == 2) {
            SCALAR.widen(page, coefficients);
            return;
        }
        for (int i = 0; i < Pages.DEGREE; i += LANES) {
            ((DoubleVector) ByteVector.fromArray(NARROW, page, i * Short.BYTES)
                            .reinterpretAsShorts()
                            .convertShape(VectorOperators.S2D, S, 0))
                    .intoArray(coefficients, START + i);
        }
    }

    @Override
    public void mix(double[] in, int pointStep, int termStep, int imaginary, double[] matrix, double[] out, int at) {
        // Two terms at a time, so that their part of the matrix stays in registers.
        for (int term = 0; term < LANES; term += 2) {
            DoubleVector ur = fromArray(S, matrix, START + term * POINT);
            DoubleVector ui = fromArray(S, matrix, START + term * POINT + LANES);
            DoubleVector vr = fromArray(S, matrix, START + term * POINT + POINT);
            DoubleVector vi = fromArray(S, matrix, START + term * POINT + POINT + LANES);
            DoubleVector minusUi = ui.neg();
            DoubleVector minusVi = vi.neg();
            for (int to = at, from = START + term * termStep; to < at + Pages.DEGREE; to += POINT, from += pointStep) {
                DoubleVector ar = DoubleVector.broadcast(S, in[from]);
                DoubleVector ai = DoubleVector.broadcast(S, in[from + imaginary]);
                DoubleVector br = DoubleVector.broadcast(S, in[from + termStep]);
                DoubleVector bi = DoubleVector.broadcast(S, in[from + termStep + imaginary]);
                DoubleVector re = ar.fma(ur, ai.fma(minusUi, br.fma(vr, bi.mul(minusVi))));
                DoubleVector im = ar.fma(ui, ai.fma(ur, br.fma(vi, bi.mul(vr))));
                if (term == 0) {
                    re.intoArray(out, to);
                    im.intoArray(out, to + LANES);
                } else {
                    re.add(fromArray(S, out, to)).intoArray(out, to);
                    im.add(fromArray(S, out, to + LANES)).intoArray(out, to + LANES);
                }
            }
        }
    }

    @Override
    public void split(double[] x, int at, int blocks, double[] twiddles) {
        int half = Pages.DEGREE / blocks / 2;
        for (int block = 0; block < blocks; block++) {
            DoubleVector wr = fromArray(S, twiddles, START + (blocks + block) * POINT);
            DoubleVector wi = fromArray(S, twiddles, START + (blocks + block) * POINT + LANES);
            for (int a = at + 2 * half * block, end = a + half; a < end; a += POINT) {
                DoubleVector br = fromArray(S, x, a + half);
                DoubleVector bi = fromArray(S, x, a + half + LANES);
                DoubleVector tr = br.mul(wr).sub(bi.mul(wi));
                DoubleVector ti = br.fma(wi, bi.mul(wr));
                DoubleVector ar = fromArray(S, x, a);
                DoubleVector ai = fromArray(S, x, a + LANES);
                ar.add(tr).intoArray(x, a);
                ai.add(ti).intoArray(x, a + LANES);
                ar.sub(tr).intoArray(x, a + half);
                ai.sub(ti).intoArray(x, a + half + LANES);
            }
        }
    }

    /** Of a block's quarters a, b, c and d. Its second half's twiddle is i times its first's. */
    @Override
    public void splitTwice(double[] x, int at, int blocks, double[] twiddles) {
        int quarter = Pages.DEGREE / blocks / 4;
        int shift = Integer.numberOfTrailingZeros(quarter);
        // One flat loop, since the last stages have one butterfly to a block.
        for (int n = 0; n < Pages.DEGREE / 4; n += POINT) {
            int block = n >> shift;
            int a = at + n + 3 * (block << shift);
            int b = a + quarter;
            int c = b + quarter;
            int d = c + quarter;
            int w = (blocks + block) * POINT;
            DoubleVector wr = fromArray(S, twiddles, START + w);
            DoubleVector wi = fromArray(S, twiddles, START + w + LANES);

            DoubleVector re = fromArray(S, x, d);
            DoubleVector im = fromArray(S, x, d + LANES);
            DoubleVector tr = re.mul(wr).sub(im.mul(wi));
            DoubleVector ti = re.fma(wi, im.mul(wr));
            re = fromArray(S, x, b);
            im = fromArray(S, x, b + LANES);
            DoubleVector br = re.add(tr);
            DoubleVector bi = im.add(ti);
            DoubleVector dr = re.sub(tr);
            DoubleVector di = im.sub(ti);

            re = fromArray(S, x, c);
            im = fromArray(S, x, c + LANES);
            tr = re.mul(wr).sub(im.mul(wi));
            ti = re.fma(wi, im.mul(wr));
            re = fromArray(S, x, a);
            im = fromArray(S, x, a + LANES);
            DoubleVector ar = re.add(tr);
            DoubleVector ai = im.add(ti);
            DoubleVector cr = re.sub(tr);
            DoubleVector ci = im.sub(ti);

            wr = fromArray(S, twiddles, START + 2 * w);
            wi = fromArray(S, twiddles, START + 2 * w + LANES);
            tr = br.mul(wr).sub(bi.mul(wi));
            ti = br.fma(wi, bi.mul(wr));
            ar.add(tr).intoArray(x, a);
            ai.add(ti).intoArray(x, a + LANES);
            ar.sub(tr).intoArray(x, b);
            ai.sub(ti).intoArray(x, b + LANES);
            tr = dr.mul(wr).sub(di.mul(wi));
            ti = dr.fma(wi, di.mul(wr));
            cr.sub(ti).intoArray(x, c);
            ci.add(tr).intoArray(x, c + LANES);
            cr.add(ti).intoArray(x, d);
            ci.sub(tr).intoArray(x, d + LANES);
        }
    }

    @Override
    public void join(double[] x, int at, int blocks, double[] twiddles) {
        int half = Pages.DEGREE / blocks / 2;
        int shift = Integer.numberOfTrailingZeros(half);
        for (int n = 0; n < Pages.DEGREE / 2; n += POINT) {
            int block = n >> shift;
            int a = at + n + (block << shift);
            DoubleVector wr = fromArray(S, twiddles, START + (blocks + block) * POINT);
            DoubleVector wi = fromArray(S, twiddles, START + (blocks + block) * POINT + LANES);
            DoubleVector ar = fromArray(S, x, a);
            DoubleVector ai = fromArray(S, x, a + LANES);
            DoubleVector br = fromArray(S, x, a + half);
            DoubleVector bi = fromArray(S, x, a + half + LANES);
            ar.add(br).intoArray(x, a);
            ai.add(bi).intoArray(x, a + LANES);
            DoubleVector dr = ar.sub(br);
            DoubleVector di = ai.sub(bi);
            dr.fma(wr, di.mul(wi)).intoArray(x, a + half);
            di.mul(wr).sub(dr.mul(wi)).intoArray(x, a + half + LANES);
        }
    }

    @Override
    public void multiplyAdd(
            double[] first, double[] second, double[] pages, int rows, int from, int to, double[] sums, int at) {
        for (int point = from; point < to; point += POINT) {
            DoubleVector re0 = DoubleVector.zero(S);
            DoubleVector im0 = re0;
            DoubleVector re1 = re0;
            DoubleVector im1 = re0;
            DoubleVector re2 = re0;
            DoubleVector im2 = re0;
            DoubleVector re3 = re0;
            DoubleVector im3 = re0;
            for (int row = 0, m = START + point * rows, p = START + point;
                    row < rows;
                    row++, m += POINT, p += 2 * STRIDE) {
                DoubleVector ar = fromArray(S, pages, p);
                DoubleVector ai = fromArray(S, pages, p + LANES);
                DoubleVector br = fromArray(S, pages, p + STRIDE);
                DoubleVector bi = fromArray(S, pages, p + STRIDE + LANES);
                DoubleVector part = fromArray(S, first, m);
                re0 = part.fma(ar, re0);
                im0 = part.fma(ai, im0);
                re2 = part.fma(br, re2);
                im2 = part.fma(bi, im2);
                part = fromArray(S, second, m);
                re1 = part.fma(ar, re1);
                im1 = part.fma(ai, im1);
                re3 = part.fma(br, re3);
                im3 = part.fma(bi, im3);
                ai = ai.neg();
                bi = bi.neg();
                part = fromArray(S, first, m + LANES);
                re0 = part.fma(ai, re0);
                im0 = part.fma(ar, im0);
                re2 = part.fma(bi, re2);
                im2 = part.fma(br, im2);
                part = fromArray(S, second, m + LANES);
                re1 = part.fma(ai, re1);
                im1 = part.fma(ar, im1);
                re3 = part.fma(bi, re3);
                im3 = part.fma(br, im3);
            }
            int s = at + point;
            re0.add(fromArray(S, sums, s)).intoArray(sums, s);
            im0.add(fromArray(S, sums, s + LANES)).intoArray(sums, s + LANES);
            s += STRIDE;
            re1.add(fromArray(S, sums, s)).intoArray(sums, s);
            im1.add(fromArray(S, sums, s + LANES)).intoArray(sums, s + LANES);
            s += STRIDE;
            re2.add(fromArray(S, sums, s)).intoArray(sums, s);
            im2.add(fromArray(S, sums, s + LANES)).intoArray(sums, s + LANES);
            s += STRIDE;
            re3.add(fromArray(S, sums, s)).intoArray(sums, s);
            im3.add(fromArray(S, sums, s + LANES)).intoArray(sums, s + LANES);
        }
    }
}
