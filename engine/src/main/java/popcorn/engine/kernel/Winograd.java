package popcorn.engine.kernel;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * One level of Strassen-Winograd: halve the queries, the rows and the tiles, and do seven products in place of eight.
 * The sums on the shares' side are made once a batch. Those on the stripe's and the replies' are small beside the products.
 */
final class Winograd implements Algorithm {
    /**
     * For each product, in the order of use, the quarters of the shares that are summed into it. Bit 0 is top left, bit 1 top
     * right, bit 2 bottom left and bit 3 bottom right.
     */
    private static final int[] SHARES = {0b0001, 0b1100, 0b1101, 0b0101, 0b1000, 0b1111, 0b0010};

    static final int PRODUCTS = SHARES.length;

    /** How many sums of a quarter there are, on the stripe's side and on the replies' alike. */
    static final int SUMS = 4;

    private final Sums sums;
    private final int depth;
    private final int halfRows;
    private final List<Algorithm> products;

    /** The queries are even in number. Levels that nest must differ in {@code depth}, which names their scratch memory. */
    Winograd(RowOps ops, Bits shares, int depth, Function<Bits, Algorithm> below) {
        this.depth = depth;
        sums = new Sums(ops);
        halfRows = Bits.half(shares.columns());
        products =
                Arrays.stream(SHARES).mapToObj(shares::sumOfQuarters).map(below).toList();
    }

    @Override
    public void multiply(Stripe in, Matrix out, Write write, Workspace workspace) {
        switch (write) {
            case REPLACE -> replace(in, out, workspace);
            case ADD -> {
                Matrix product = workspace.products.get(depth).matrix(out.lines(), out.cells());
                replace(in, product, workspace);
                sums.xor(out, out, product);
            }
        }
    }

    /** The quarters of the stripe are b11 to b22, by row and then tile, and those of the replies c11 to c22, by query and then tile. */
    private void replace(Stripe in, Matrix out, Workspace workspace) {
        int tiles = out.cells() / 2;
        int queries = out.lines() / 2;
        Stripe b11 = in.clip(0, tiles, 0, halfRows);
        Stripe b12 = in.clip(tiles, tiles, 0, halfRows);
        Stripe b21 = in.clip(0, tiles, halfRows, halfRows);
        Stripe b22 = in.clip(tiles, tiles, halfRows, halfRows);
        Matrix c11 = out.clip(0, queries, 0, tiles);
        Matrix c12 = out.clip(0, queries, tiles, tiles);
        Matrix c21 = out.clip(queries, queries, 0, tiles);
        Matrix c22 = out.clip(queries, queries, tiles, tiles);
        Matrix both = workspace.operands.get(depth).matrix(2 * tiles, halfRows);
        Matrix growing = both.clip(0, tiles, 0, halfRows);
        Matrix right = both.clip(tiles, tiles, 0, halfRows);

        product(0, b11, c11, Write.REPLACE, workspace);
        sums.sum(growing, b11, b12);
        product(1, Stripe.of(growing), c22, Write.REPLACE, workspace);
        sums.add(growing, b22);
        product(2, Stripe.of(growing), c21, Write.REPLACE, workspace);
        sums.xor(c21, c21, c11);
        sums.xor(c12, c21, c22);
        sums.sum(right, b12, b22);
        product(3, Stripe.of(right), c21, Write.ADD, workspace);
        sums.xor(c22, c22, c21);
        sums.add(growing, b21);
        product(4, Stripe.of(growing), c21, Write.ADD, workspace);
        product(5, b22, c12, Write.ADD, workspace);
        product(6, b21, c11, Write.ADD, workspace);
    }

    /** A quarter at the stripe's edge may have fewer tiles than the replies, or none. */
    private void product(int number, Stripe in, Matrix out, Write write, Workspace workspace) {
        if (write == Write.REPLACE && in.tiles < out.cells()) {
            sums.clear(out);
        }
        if (in.tiles > 0) {
            products.get(number).multiply(in, out, write, workspace);
        }
    }

    @Override
    public void close() {
        products.forEach(Algorithm::close);
    }
}
