package popcorn.core.wire;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import popcorn.core.library.Layout;

/** The query vector that one domain sees: a bit for each row, lowest first. Alone it is uniformly random. */
public final class Share {
    private final byte[] bits;

    private Share(byte[] bits) {
        this.bits = bits;
    }

    /**
     * Splits a request for an object into a share for each domain. Domain 0 gets a random vector, and domain j the same
     * with the row of the object's j-th part flipped. Any two shares together give the object away.
     */
    public static List<Share> split(Layout layout, int object, SecureRandom random) {
        Objects.checkIndex(object, layout.objects());
        byte[] base = new byte[layout.shareBytes()];
        random.nextBytes(base);
        base[base.length - 1] &= (byte) lastByteMask(layout);
        var shares = new ArrayList<Share>();
        shares.add(new Share(base));
        for (int part = 0; part < layout.parts(); part++) {
            int row = layout.row(object, part);
            byte[] flipped = base.clone();
            flipped[row / 8] ^= (byte) (1 << (row % 8));
            shares.add(new Share(flipped));
        }
        return List.copyOf(shares);
    }

    /** The sealed chunk that the domains' replies, in their order, add up to. */
    public static byte[] combine(Layout layout, List<byte[]> replies) {
        byte[] sealed = new byte[layout.sealedBytes()];
        byte[] base = replies.getFirst();
        for (int part = 0; part < layout.parts(); part++) {
            byte[] reply = replies.get(part + 1);
            int start = part * layout.replyBytes();
            int length = Math.min(layout.replyBytes(), sealed.length - start);
            for (int i = 0; i < length; i++) {
                sealed[start + i] = (byte) (base[i] ^ reply[i]);
            }
        }
        return sealed;
    }

    static Share read(Layout layout, ByteBuffer in) {
        byte[] bits = new byte[layout.shareBytes()];
        in.get(bits);
        if ((bits[bits.length - 1] & 0xff) > lastByteMask(layout)) {
            throw new IllegalArgumentException("the share selects a row past the last");
        }
        return new Share(bits);
    }

    private static int lastByteMask(Layout layout) {
        return 0xff >>> (8 * layout.shareBytes() - layout.rows());
    }

    public byte[] bits() {
        return bits.clone();
    }

    public boolean sameAs(Share other) {
        return MessageDigest.isEqual(bits, other.bits);
    }

    @Override
    public String toString() {
        return "Share";
    }
}
