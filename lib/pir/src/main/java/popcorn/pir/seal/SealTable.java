package popcorn.pir.seal;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import popcorn.pir.PirQuery;
import popcorn.pir.PirTable;
import popcorn.pir.Retrieval;
import popcorn.pir.batch.ModuloCode;
import popcorn.pir.ring.InnerProducts;
import popcorn.pir.ring.Pages;

/** The server's half, for records that lie end to end in memory. They need no preparation. Safe for concurrent use. */
public final class SealTable implements PirTable {
    private final SealPir scheme;
    private final TableShape shape;
    private final byte[] records;

    /** The array is kept, and not copied. */
    public SealTable(SealPir scheme, byte[] records) {
        this.scheme = scheme;
        this.records = records;
        shape = scheme.shape();
        Objects.checkFromIndexSize(0, (long) scheme.code.records() * shape.recordBytes(), records.length);
    }

    /**
     * Fetches the last record of a table that needs expansion and recursion, and throws unless it comes back right. That
     * proves a release of SEAL before anyone is served, and has the JIT begin on the kernel.
     */
    public static void selfTest(SealContext seal) {
        int recordBytes = 1024;
        int count = 4096;
        byte[] records = new byte[count * recordBytes];
        new SplittableRandom(0).nextBytes(records);
        var table = new SealTable(SealPir.ofTable(() -> seal, new ModuloCode(count, 1), recordBytes), records);
        byte[] last = Arrays.copyOfRange(records, records.length - recordBytes, records.length);
        try (Retrieval trial = table.scheme.retrieve(count - 1, new SecureRandom())) {
            if (!Arrays.equals(trial.decode(table.answer(trial.queries())).orElseThrow(), last)) {
                throw new IllegalStateException("a trial query came back wrong under SEAL " + seal.version());
            }
        }
    }

    @Override
    public SealPir scheme() {
        return scheme;
    }

    @Override
    public List<byte[]> answer(List<PirQuery> batch) {
        return batch.stream().map(this::answer).toList();
    }

    /** Every bucket's reply, end to end. Only one bucket's selectors are in memory at a time. */
    public byte[] answer(PirQuery query) {
        var kernel = new InnerProducts();
        ByteBuffer replies = ByteBuffer.allocate(Math.multiplyExact(scheme.buckets(), scheme.replyBytes()));
        var dimensions = new ArrayList<Selectors>();
        scheme.expand(query, kernel, selectors -> {
            dimensions.add(selectors);
            if (dimensions.size() == (shape.recursive() ? 2 : 1)) {
                replies.put(reply(replies.position() / scheme.replyBytes(), dimensions, kernel));
                dimensions.clear();
            }
        });
        return replies.array();
    }

    private byte[] reply(int bucket, List<Selectors> dimensions, InnerProducts kernel) {
        // The groups lie side by side, so that each selector is read from memory once for many pages.
        int width = shape.rowPages();
        byte[] rows = select(
                dimensions.getFirst(),
                (row, page, into) ->
                        read(scheme.members[bucket], page / width * shape.height() + row, page % width, into),
                shape.groups(bucket) * width,
                kernel);
        long rowBytes = shape.encryptedRowBytes();
        return shape.recursive()
                ? select(
                        dimensions.getLast(),
                        (group, page, into) -> Pages.copy(rows, group * rowBytes, (group + 1) * rowBytes, page, into),
                        scheme.replyBytes() / ReplyPage.BYTES,
                        kernel)
                : rows;
    }

    private static byte[] select(Selectors selectors, Pages table, int pages, InnerProducts kernel) {
        byte[] row = new byte[Math.multiplyExact(pages, ReplyPage.BYTES)];
        Selectors.select(
                List.of(selectors),
                table,
                pages,
                kernel,
                (query, page, reply) -> reply.pack(row, page * ReplyPage.BYTES));
        return row;
    }

    private void read(int[] members, int row, int page, byte[] into) {
        int recordBytes = shape.recordBytes();
        long start = (long) page * Pages.BYTES;
        long end = Math.min(members.length, (row + 1L) * shape.rowRecords());
        long place = (long) row * shape.rowRecords() + start / recordBytes;
        int filled = 0;
        for (int skipped = (int) (start % recordBytes); place < end && filled < into.length; skipped = 0) {
            // A bucket's records are in order, so they lie together if the first and the last are no further apart than
            // there.
            int first = members[(int) place];
            int count = end - place - 1 == members[(int) end - 1] - first ? (int) (end - place) : 1;
            int length = Math.min(count * recordBytes - skipped, into.length - filled);
            System.arraycopy(records, first * recordBytes + skipped, into, filled, length);
            filled += length;
            place += count;
        }
        Arrays.fill(into, filled, into.length, (byte) 0);
    }
}
