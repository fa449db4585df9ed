package popcorn.engine.storage;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import popcorn.core.layout.Layout;
import popcorn.engine.kernel.RunningChecksum;
import popcorn.engine.kernel.Stripe;
import popcorn.pir.ring.Pages;

/**
 * A stripe of every volume, as the disk left it in a buffer. The kernel checksums the rows as it reads them, so they come
 * from memory once. What is computed from them must not be used until {@link #verify} has passed.
 */
public final class StoredStripe {
    private final int number;
    private final List<Part> parts;

    /** One volume's stripe. The checksum is of its rows, which begin the stored bytes. */
    record Part(SliceFile file, int rows, int tiles, ByteBuffer stored, RunningChecksum checksum) {}

    StoredStripe(int number, List<Part> parts) {
        this.number = number;
        this.parts = parts;
    }

    public Stripe rows() {
        return new Stripe(parts.stream()
                .map(part -> new Stripe.Part(part.stored, part.rows, part.tiles, part.checksum))
                .toList());
    }

    /** For a kernel that takes rows in any order: checks the whole stripe, and then gives it by pages. */
    public Pages verifiedPages() throws SliceFile.DamagedException {
        verify();
        return (row, page, into) -> {
            int index = 0;
            int local = row;
            while (local >= parts.get(index).rows) {
                local -= parts.get(index++).rows;
            }
            Part volume = parts.get(index);
            int count = Math.min(Layout.PAGE_TILES, volume.tiles - page * Layout.PAGE_TILES);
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

    /** Throws unless every row is what was packed. */
    public void verify() throws SliceFile.DamagedException {
        for (Part each : parts) {
            each.file.verify(number, each.stored, each.checksum.finish());
        }
    }
}
