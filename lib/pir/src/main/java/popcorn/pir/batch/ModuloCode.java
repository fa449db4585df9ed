package popcorn.pir.batch;

/** For consecutive records, which need no hashing and no copies: a record's bucket is its index modulo the batch's size. */
public record ModuloCode(int records, int size) implements BatchCode {
    public ModuloCode {
        if (records < 1 || size < 1) {
            throw new IllegalArgumentException("a batch has at least one record");
        }
    }

    @Override
    public int buckets() {
        return Math.min(size, records);
    }

    @Override
    public int copies() {
        return 1;
    }

    @Override
    public int[] choices() {
        int[] choices = new int[records];
        for (int record = 0, bucket = 0; record < records; record++, bucket = bucket + 1 == size ? 0 : bucket + 1) {
            choices[record] = bucket;
        }
        return choices;
    }
}
