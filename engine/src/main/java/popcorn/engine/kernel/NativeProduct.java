package popcorn.engine.kernel;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import popcorn.pir.simd.Form;
import popcorn.pir.simd.NativeKernel;
import popcorn.pir.simd.NativeMemory;

/** The product by one form of the native kernel, which also checksums the rows as it transposes them. */
final class NativeProduct implements Algorithm {
    // As in kernel.h: the queries that are multiplied together, and the size of a Part and where its checksum lies.
    private static final int BAND = 8;
    private static final int PART_BYTES = 24;
    private static final int CHECKSUM_AT = 20;

    private final NativeKernel.Loaded kernel;
    private final Form form;
    private final int queries;
    private final int rows;
    private final int bands;
    private final NativeMemory arranged;

    NativeProduct(NativeKernel.Loaded kernel, Form form, Bits shares) {
        if (!kernel.forms().contains(form)) {
            throw new IllegalArgumentException("this processor has no " + form.description());
        }
        this.kernel = kernel;
        this.form = form;
        queries = shares.queries();
        rows = shares.columns();
        bands = Math.ceilDiv(queries, BAND);
        int blockRows = kernel.exports().popcorn_block_rows(form.code());
        int blocks = Math.ceilDiv(rows, blockRows);
        int words = blocks * blockRows / Long.SIZE;
        int bandBytes = BAND * words * Long.BYTES;
        arranged = new NativeMemory(kernel, (long) bands * bandBytes);
        try (var staging = new NativeMemory(kernel, bandBytes)) {
            LongBuffer bits = staging.view(0, bandBytes).asLongBuffer();
            long[] row = shares.newRow();
            for (int band = 0; band < bands; band++) {
                for (int i = 0; i < BAND; i++) {
                    bits.put(i * words, shares.row(band * BAND + i, row), 0, words);
                }
                kernel.exports()
                        .popcorn_arrange(form.code(), staging.address(), blocks, band, bands, arranged.address());
            }
        }
    }

    @Override
    public void multiply(Stripe in, Matrix out, Write write, Workspace workspace) {
        if (in.rows > rows || in.tiles > out.cells() || out.lines() != queries) {
            throw new IllegalArgumentException("the stripe, the shares and the replies do not fit together");
        }
        int count = in.parts.size();
        Matrix table = workspace.parts.matrix(1, Math.ceilDiv(count * PART_BYTES, Matrix.CELL_BYTES));
        ByteBuffer parts = table.memory().bytes().duplicate().order(ByteOrder.LITTLE_ENDIAN);
        for (Stripe.Part part : in.parts) {
            parts.putLong(address(part.cells))
                    .putLong(part.cells.stride())
                    .putInt(part.cells.cells())
                    .putInt(part.checksum.value());
        }
        try {
            kernel.exports()
                    .popcorn_multiply(
                            form.code(),
                            address(table),
                            count,
                            in.tiles,
                            arranged.address(),
                            queries,
                            address(workspace.tileSums.matrix(bands * BAND, 1)),
                            address(out),
                            out.stride(),
                            write == Write.ADD ? 1 : 0);
        } finally {
            // Or the collector could free their memory during the call.
            Reference.reachabilityFence(this);
            Reference.reachabilityFence(in);
            Reference.reachabilityFence(out);
            Reference.reachabilityFence(workspace);
        }
        for (int i = 0; i < count; i++) {
            in.parts.get(i).checksum.offer(in.parts.get(i).cells, parts.getInt(i * PART_BYTES + CHECKSUM_AT));
        }
    }

    private long address(Matrix matrix) {
        return kernel.address(matrix.memory().bytes(), matrix.offset(), matrix.span());
    }

    @Override
    public void close() {
        arranged.close();
    }
}
