package popcorn.engine.storage;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;
import popcorn.core.layout.Layout;
import popcorn.engine.kernel.RowSource;
import popcorn.pir.ring.Pages;

/**
 * A stripe of every volume, as the disk left it in a buffer. Each piece is checksummed just after the kernel has had it, so
 * it comes from memory once, and in a straight line, which the processor fetches ahead; CRC32C reads in three places at a
 * time. What is computed from it must not be used until {@link #verify} has passed.
 */
public final class StoredStripe implements RowSource {
    private static final int ROW_LONGS = Layout.TILE_BYTES / Long.BYTES;

    /** Where the kernel takes much at once, it is still copied while it is in cache. */
    private static final int MAX_PIECE_ROWS = 256;

    private final int number;
    private final List<Part> parts;
    private int part;

    /** How many rows of the current tile that part has yet to give. */
    private int rowsLeft;

    /** One volume's stripe. The position of {@code longs} is how far it has been taken, and that of {@code stored} how far checked. */
    static final class Part {
        final SliceFile file;
        final int rows;
        final ByteBuffer stored;
        final LongBuffer longs;
        final Checksum checksum;

        Part(SliceFile file, int rows, ByteBuffer stored, Checksum checksum) {
            this.file = file;
            this.rows = rows;
            this.stored = stored;
            this.checksum = checksum;
            longs = stored.asLongBuffer();
        }

        void checkWhatWasTaken() {
            checksum.update(stored.limit(longs.position() * Long.BYTES));
        }
    }

    StoredStripe(int number, List<Part> parts) {
        this.number = number;
        this.parts = parts;
        rowsLeft = parts.getFirst().rows;
    }

    /** A tile is the rows of the first volume, then those of the second, and so on. */
    @Override
    public void read(long[] into, int at, int rows) {
        for (int done = 0; done < rows; ) {
            Part from = parts.get(part);
            int count = Math.min(Math.min(rows - done, rowsLeft), MAX_PIECE_ROWS);
            from.longs.get(into, at + done * ROW_LONGS, count * ROW_LONGS);
            from.checkWhatWasTaken();
            done += count;
            advance(count);
        }
    }

    @Override
    public @Nullable ByteBuffer lend(int rows) {
        if (rows > rowsLeft) {
            return null;
        }
        Part from = parts.get(part);
        from.checkWhatWasTaken();
        int at = from.stored.position();
        int length = rows * Layout.TILE_BYTES;
        from.longs.position((at + length) / Long.BYTES);
        advance(rows);
        return from.stored.limit(at + length).slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    private void advance(int rows) {
        rowsLeft -= rows;
        if (rowsLeft == 0) {
            part = (part + 1) % parts.size();
            rowsLeft = parts.get(part).rows;
        }
    }

    /** For a kernel that takes rows in any order: checks the whole stripe, of so many tiles, and then gives it by pages. */
    public Pages verifiedPages(int tiles) throws SliceFile.DamagedException {
        parts.forEach(each -> each.longs.position(tiles * each.rows * ROW_LONGS));
        verify();
        return (row, page, into) -> {
            int index = 0;
            int local = row;
            while (local >= parts.get(index).rows) {
                local -= parts.get(index++).rows;
            }
            Part volume = parts.get(index);
            int count = Math.min(Layout.PAGE_TILES, tiles - page * Layout.PAGE_TILES);
            for (int i = 0; i < count; i++) {
                int tile = page * Layout.PAGE_TILES + i;
                volume.stored.get(
                        (tile * volume.rows + local) * Layout.TILE_BYTES,
                        into,
                        i * Layout.TILE_BYTES,
                        Layout.TILE_BYTES);
            }
            Arrays.fill(into, count * Layout.TILE_BYTES, into.length, (byte) 0);
        };
    }

    /** Throws unless every row has been read, and was what was packed. */
    public void verify() throws SliceFile.DamagedException {
        for (Part each : parts) {
            each.checkWhatWasTaken();
            each.file.verify(number, each.stored.clear(), each.checksum);
        }
    }
}
