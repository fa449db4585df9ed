package popcorn.engine.kernel;

import java.util.function.BiConsumer;

/** Sums of whole matrices. A term that is smaller than the sum is padded with zeros. */
record Sums(RowOps ops) {
    /** Any of the three may be the same. */
    void xor(Matrix out, Matrix a, Matrix b) {
        if (a.lines() != out.lines()
                || b.lines() != out.lines()
                || a.cells() != out.cells()
                || b.cells() != out.cells()) {
            throw new IllegalArgumentException("the matrices differ in size");
        }
        ops.xor(out, a, b);
    }

    void clear(Matrix out) {
        xor(out, out, out);
    }

    void copy(Matrix out, Stripe term) {
        if (term.tiles < out.lines() || term.rows < out.cells()) {
            clear(out);
        }
        forEachPart(out, term, (to, from) -> {
            for (int line = 0; line < from.lines(); line++) {
                to.memory()
                        .bytes()
                        .put(to.offsetOf(line, 0), from.memory().bytes(), from.offsetOf(line, 0), to.lineBytes());
            }
        });
    }

    void add(Matrix out, Stripe term) {
        forEachPart(out, term, (to, from) -> xor(to, to, from));
    }

    void sum(Matrix out, Stripe a, Stripe b) {
        if (a.lies(out.lines(), out.cells()) && b.lies(out.lines(), out.cells())) {
            xor(out, a.parts.getFirst().cells, b.parts.getFirst().cells);
        } else {
            copy(out, a);
            add(out, b);
        }
    }

    /** So many rows of one tile as one matrix: where they lie if they can be, and otherwise copied. */
    Matrix together(Stripe piece, int rows, Workspace workspace) {
        if (piece.lies(1, rows)) {
            return piece.parts.getFirst().cells;
        }
        Matrix gathered = workspace.gathered.matrix(1, rows);
        copy(gathered, piece);
        return gathered;
    }

    private static void forEachPart(Matrix out, Stripe term, BiConsumer<Matrix, Matrix> action) {
        int row = 0;
        for (Stripe.Part part : term.parts) {
            action.accept(out.clip(0, term.tiles, row, part.cells.cells()), part.cells);
            row += part.cells.cells();
        }
    }
}
