package popcorn.pir.ring;

/**
 * The inner loops. A spectrum is {@link Pages#DEGREE} doubles: a run of points, each a vector of real parts and then one of
 * imaginary parts. {@link Fourier} gives the mathematics.
 */
interface SpectrumOps {
    /** How far apart the spectra of a block lie. A further cache line keeps them out of each other's cache sets. */
    int STRIDE = Pages.DEGREE + 8;

    /** Where the contents of every array but a page begin: on a cache line, if objects are aligned to one. */
    int START = 6;

    static double[] array(int length) {
        return new double[START + length];
    }

    int lanes();

    /** Turns a page into its coefficients. */
    void widen(byte[] page, double[] coefficients);

    /**
     * Makes point j the sum, over each k below {@link #lanes}, of the matrix's point k times one complex number. That has its
     * real part at {@code in[j * pointStep + k * termStep]}, and its imaginary part {@code imaginary} further on.
     */
    void mix(double[] in, int pointStep, int termStep, int imaginary, double[] matrix, double[] out, int at);

    /** Splits each of so many equal blocks in two. */
    void split(double[] spectrum, int at, int blocks, double[] twiddles);

    /** The same as {@link #split} twice. */
    default void splitTwice(double[] spectrum, int at, int blocks, double[] twiddles) {
        split(spectrum, at, blocks, twiddles);
        split(spectrum, at, 2 * blocks, twiddles);
    }

    /** Undoes {@link #split}, and doubles. */
    void join(double[] spectrum, int at, int blocks, double[] twiddles);

    /**
     * Adds to four neighbouring spectra of {@code sums} the products of each row's two multipliers with its two pages, over
     * the points that lie at offsets {@code from} up to {@code to} of a spectrum. The first page's two sums come first.
     *
     * @param first for each point, the multiplier of every row
     * @param second the same, of another column
     * @param pages for each row, two spectra
     */
    void multiplyAdd(
            double[] first, double[] second, double[] pages, int rows, int from, int to, double[] sums, int at);
}
