package popcorn.core.layout;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import popcorn.base.io.DirectIo;
import popcorn.core.VolumeId;

/**
 * Where stripes lie in a volume's file for one slice. Each is its tiles, some zeros, and in the last four bytes a CRC-32C
 * that also covers whose stripe it is.
 *
 * @param aligned whether a stripe is whole blocks, as suits direct I/O. An update's stripes are too small to pay for that.
 */
public record StripeFormat(Layout layout, VolumeId volume, boolean aligned) {
    public static final int BLOCK_BYTES = DirectIo.BLOCK_BYTES;

    public int dataBytes(int stripe) {
        return layout.tilesIn(stripe) * layout.rows() * Layout.TILE_BYTES;
    }

    public int storedBytes(int stripe) {
        int unit = aligned ? BLOCK_BYTES : Long.BYTES;
        return Math.ceilDiv(dataBytes(stripe) + Integer.BYTES, unit) * unit;
    }

    public long offset(int stripe) {
        return (long) stripe * storedBytes(0);
    }

    /** Where a row's part of a tile lies. */
    public long offset(int tile, int row) {
        return offset(tile / layout.stripeTiles())
                + ((long) (tile % layout.stripeTiles()) * layout.rows() + row) * Layout.TILE_BYTES;
    }

    public long fileBytes() {
        int last = layout.stripes() - 1;
        return offset(last) + storedBytes(last);
    }

    /** Writes the checksum into a little-endian buffer that holds the stripe from index 0. */
    public void stamp(ByteBuffer stored, int slice, int stripe) {
        stored.putInt(storedBytes(stripe) - Integer.BYTES, checksum(stored, slice, stripe));
    }

    public boolean intact(ByteBuffer stored, int slice, int stripe) {
        return stampedWith(stored, stripe, checksum(stored, slice, stripe));
    }

    /** The checksum before it is extended over the stripe's {@link #dataBytes}. */
    public int startChecksum(int slice, int stripe) {
        return (int) bound(slice, stripe).getValue();
    }

    public boolean stampedWith(ByteBuffer stored, int stripe, int checksum) {
        return stored.getInt(storedBytes(stripe) - Integer.BYTES) == checksum;
    }

    private int checksum(ByteBuffer stored, int slice, int stripe) {
        CRC32C crc = bound(slice, stripe);
        crc.update(stored.slice(0, dataBytes(stripe)));
        return (int) crc.getValue();
    }

    private CRC32C bound(int slice, int stripe) {
        var crc = new CRC32C();
        crc.update(volume.bind(slice, stripe));
        return crc;
    }
}
