package popcorn.engine.kernel;

/**
 * Which algorithm multiplies a batch, and with what sizes.
 *
 * @param halvings levels of {@link Winograd} above the rest
 * @param groupRows rows to a table of {@link FourRussians}; 0 for {@link Streaming}
 * @param blockQueries queries that share one filling of the tables
 */
record Method(int halvings, int groupRows, int blockQueries) {
    static final int MAX_HALVINGS = 3;

    Method withHalvings(int levels) {
        return new Method(levels, groupRows, blockQueries);
    }

    Algorithm arrange(RowOps ops, Bits shares) {
        if (halvings > 0) {
            return new Winograd(
                    ops,
                    shares,
                    halvings - 1,
                    half -> withHalvings(halvings - 1).arrange(ops, half));
        }
        return groupRows == 0 ? new Streaming(ops, shares) : new FourRussians(ops, shares, groupRows, blockQueries);
    }

    String describe() {
        String base = groupRows == 0
                ? "streaming"
                : "groups of %d rows, blocks of %d queries".formatted(groupRows, blockQueries);
        return halvings == 0 ? base : "%s, Winograd x %d".formatted(base, halvings);
    }
}
