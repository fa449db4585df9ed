package popcorn.pir.seal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import popcorn.pir.PirQuery;
import popcorn.pir.PirScheme;
import popcorn.pir.Retrieval;
import popcorn.pir.ring.InnerProducts;
import popcorn.pir.ring.Pages;

/**
 * Protocol 1's retrieval of a key. Records of 32 bytes lie 256 to a page, and one ciphertext selects a page. A coefficient is
 * an unsigned word plus one, and the reply is a whole ciphertext under the first prime. Safe for concurrent use.
 */
public record PagePir(SealContext seal, int records) implements PirScheme {
    public static final int MAX_RECORDS = 1 << 18;
    public static final int RECORD_BYTES = 32;

    private static final int PAGE_RECORDS = Pages.BYTES / RECORD_BYTES;

    /** A word with its top bit flipped, read as signed, is this much less than its coefficient: 32,769 / 65,537 of the modulus. */
    private static final int OFFSET = (int) Math.round((1.0 - Short.MIN_VALUE) / SealContext.PLAIN_MODULUS * 0x1p32);

    public PagePir {
        if (records < 1 || records > MAX_RECORDS) {
            throw new IllegalArgumentException("a table has 1 to %d records, not %d".formatted(MAX_RECORDS, records));
        }
    }

    private int pages() {
        return Math.ceilDiv(records, PAGE_RECORDS);
    }

    /** A page's number is its selector's power of x. */
    private QueryShape query() {
        int levels = Integer.SIZE - Integer.numberOfLeadingZeros(pages() - 1);
        return new QueryShape(1 << levels, levels);
    }

    @Override
    public int servers() {
        return 1;
    }

    @Override
    public int queryBytes() {
        return (int) query().bytes();
    }

    @Override
    public int replyBytes() {
        return seal.replyForm.wireBytes();
    }

    @Override
    public PirQuery readQuery(ByteBuffer in) {
        PirQuery read = PirQuery.read(in, queryBytes());
        query().check(read.bytes());
        return read;
    }

    /** The reply from these records, laid end to end. */
    public byte[] answer(byte[] table, PirQuery asked) {
        var kernel = new InnerProducts();
        var selectors = new Selectors(pages());
        var next = new AtomicInteger();
        Expansion.run(seal, query(), asked, selector -> {
            int page = query().powerOf(next.getAndIncrement());
            if (page < pages()) {
                selectors.set(page, selector, kernel);
            }
        });
        ByteBuffer wire = ByteBuffer.allocate(replyBytes());
        Pages words = (row, page, into) -> {
            Pages.copy(table, 0, table.length, row, into);
            for (int high = 1; high < into.length; high += 2) {
                into[high] ^= Byte.MIN_VALUE;
            }
        };
        Selectors.select(List.of(selectors), words, 1, kernel, (query, page, reply) -> {
            Arrays.setAll(reply.body(), i -> reply.body()[i] + OFFSET);
            seal.replyForm.toWire(seal.replyForm.toSeal(reply), wire);
        });
        return wire.array();
    }

    @Override
    public Retrieval retrieve(int record, SecureRandom random) {
        var ones = new BitSet();
        // Reversing bits undoes itself.
        ones.set(query().powerOf(Objects.checkIndex(record, records) / PAGE_RECORDS));
        var secrets = new Secrets(seal);
        return new PageRetrieval(this, secrets, List.of(secrets.query(query(), ones)), record % PAGE_RECORDS);
    }

    private record PageRetrieval(PagePir scheme, Secrets secrets, List<PirQuery> queries, int place)
            implements Retrieval {
        @Override
        public Optional<byte[]> decode(List<byte[]> replies) {
            if (replies.size() != 1 || replies.getFirst().length != scheme.replyBytes()) {
                return Optional.empty();
            }
            byte[] saved;
            try {
                saved = scheme.seal.replyForm.toSeal(WireForm.littleEndian(replies.getFirst()));
            } catch (IllegalArgumentException outOfRange) {
                return Optional.empty();
            }
            int words = RECORD_BYTES / Short.BYTES;
            ByteBuffer record = ByteBuffer.allocate(RECORD_BYTES).order(ByteOrder.LITTLE_ENDIAN);
            Arrays.stream(secrets.decrypt(saved), place * words, (place + 1) * words)
                    .forEach(coefficient -> record.putShort((short) (coefficient - 1)));
            return Optional.of(record.array());
        }

        @Override
        public void close() {
            secrets.close();
        }
    }
}
