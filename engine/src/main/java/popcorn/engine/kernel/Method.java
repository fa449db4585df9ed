package popcorn.engine.kernel;

import popcorn.pir.simd.Form;
import popcorn.pir.simd.NativeKernel;

/** Which {@link Algorithm} multiplies a batch, and with what sizes. */
sealed interface Method {
    int MAX_HALVINGS = 3;

    Algorithm arrange(RowOps ops, Bits shares);

    String describe();

    /** Levels of {@link Winograd}. */
    default int halvings() {
        return 0;
    }

    /** For one query. */
    record Picking() implements Method {
        @Override
        public Algorithm arrange(RowOps ops, Bits shares) {
            return new Streaming(ops, shares);
        }

        @Override
        public String describe() {
            return "streaming";
        }
    }

    /**
     * By {@link FourRussians}.
     *
     * @param groupRows rows to a table
     * @param blockQueries queries that share one filling of the tables
     */
    record Tables(int groupRows, int blockQueries) implements Method {
        @Override
        public Algorithm arrange(RowOps ops, Bits shares) {
            return new FourRussians(ops, shares, groupRows, blockQueries);
        }

        @Override
        public String describe() {
            return "groups of %d rows, blocks of %d queries".formatted(groupRows, blockQueries);
        }
    }

    record Native(NativeKernel.Loaded kernel, Form form) implements Method {
        @Override
        public Algorithm arrange(RowOps ops, Bits shares) {
            return new NativeProduct(kernel, form, shares);
        }

        @Override
        public String describe() {
            return "native, " + form.description();
        }
    }

    record Halved(Method half) implements Method {
        @Override
        public Algorithm arrange(RowOps ops, Bits shares) {
            return new Winograd(ops, shares, half.halvings(), quarter -> half.arrange(ops, quarter));
        }

        @Override
        public int halvings() {
            return half.halvings() + 1;
        }

        @Override
        public String describe() {
            return base().describe() + ", Winograd x " + halvings();
        }

        private Method base() {
            return half instanceof Halved halved ? halved.base() : half;
        }
    }
}
