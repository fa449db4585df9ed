package popcorn.core.layout;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.stream.IntStream;
import popcorn.base.units.Formats;
import popcorn.core.crypto.ChunkCipher;
import popcorn.core.crypto.HashList;
import popcorn.core.crypto.SealFinder;
import popcorn.pir.BatchScheme;
import popcorn.pir.PirScheme;
import popcorn.pir.batch.BatchCode;
import popcorn.pir.ring.Pages;
import popcorn.pir.seal.SealPir;
import popcorn.pir.xor.XorPir;

/**
 * The geometry of a collection, or of one of its volumes.
 *
 * <p>A slice is a table of a {@link PirScheme}, whose records are the sealed chunks at one position of every object.
 * A slice is stored as tiles: every row's first {@link #TILE_BYTES}, then every row's next, and so on. That is the order
 * in which the kernel reads, and it lets each stripe, a run of tiles, finish its piece of every reply alone.
 *
 * @param pieces how many rows a chunk is cut into
 * @param chunkBytes content in a chunk, before sealing
 */
public record Layout(
        int objects, int domains, @JsonProperty("parts") int pieces, int chunkBytes, int slices, int stripeTiles) {
    public static final int TILE_BYTES = 128;
    /** Every fetch of a key scans the collection's whole table of them, and a share has a bit for each object. */
    public static final int MAX_OBJECTS = 1 << 18;

    public static final int MAX_DOMAINS = 8;
    public static final int MAX_SLICES = 1 << 17;
    public static final int MAX_CHUNK_BYTES = 64 << 20;

    /** A server reads one stripe while it computes another. */
    public static final int STRIPES_IN_FLIGHT_PER_CORE = 2;

    /** The share of a server's reply memory that finished replies may keep; passes in progress need the rest. */
    public static final double WAITING_REPLY_SHARE = 0.75;

    /** A stripe keeps its tiles while volumes are added, and so grows until a compaction. */
    public static final int MAX_STRIPE_GROWTH = 8;

    private static final int STRIPE_BYTES = (8 << 20) - 1;
    public static final int WIDEST_STRIPE_TILES = 512;

    public static final int PAGE_TILES = Pages.BYTES / TILE_BYTES;

    /** The layout for a collusion tolerance of 1. */
    public static Layout of(int objects, int domains, int chunkBytes, int slices) {
        return of(objects, domains, Math.max(1, domains - 1), chunkBytes, slices);
    }

    /** Stripes are 4 to 8 MiB where the library allows, and a power of two of tiles, which the kernel halves. */
    public static Layout of(int objects, int domains, int pieces, int chunkBytes, int slices) {
        long tileBytes = Math.max(1, (long) objects * pieces * TILE_BYTES);
        return new Layout(
                objects,
                domains,
                pieces,
                chunkBytes,
                slices,
                Integer.highestOneBit(Math.clamp(
                        STRIPE_BYTES / tileBytes, PirKind.of(domains).narrowestStripeTiles, WIDEST_STRIPE_TILES)));
    }

    /** Throws {@link IllegalArgumentException} if a figure read from a file is out of range. */
    public void check() {
        within("domains", domains, 1, MAX_DOMAINS);
        within("objects", objects, 1, pirKind().maxObjects());
        if (pieces != 1) {
            within("parts", pieces, Math.max(1, domains - 1), Math.max(1, domains - 1));
        }
        within("chunk_bytes", chunkBytes, 1, MAX_CHUNK_BYTES);
        within("slices", slices, 1, MAX_SLICES);
        within(
                "stripe_tiles",
                stripeTiles,
                1,
                Math.min(
                        WIDEST_STRIPE_TILES,
                        MAX_STRIPE_GROWTH * of(objects, domains, pieces, chunkBytes, slices).stripeTiles));
        if (stripeTiles % PirKind.of(domains).narrowestStripeTiles != 0) {
            throw new IllegalArgumentException(
                    "stripe_tiles must be a multiple of " + PirKind.of(domains).narrowestStripeTiles);
        }
    }

    private static void within(String key, int value, int least, int most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException("%s must be from %d to %d, not %d".formatted(key, least, most, value));
        }
    }

    /** Why slices packed under this layout are of no use under another; empty if they are. */
    public List<String> changesTo(Layout other) {
        List<String> names =
                List.of("objects", "domains", "rows of a chunk", "bytes in a chunk", "chunks in an object");
        int[] before = {objects, domains, pieces, chunkBytes, slices};
        int[] after = {other.objects, other.domains, other.pieces, other.chunkBytes, other.slices};
        return IntStream.range(0, names.size())
                .filter(i -> before[i] != after[i])
                .mapToObj(i -> "the %s go from %s to %s"
                        .formatted(names.get(i), Formats.count(before[i]), Formats.count(after[i])))
                .toList();
    }

    /** The same stripes, over another number of objects. */
    public Layout withObjects(int count) {
        return new Layout(count, domains, pieces, chunkBytes, slices, stripeTiles);
    }

    /** That of the table of its objects' hash lists. A list is stored as a chunk is, with zeros for a tag, so one query serves both. */
    public Layout ofHashLists() {
        return new Layout(objects, domains, pieces, HashList.bytesFor(slices), 1, stripeTiles);
    }

    /** With each row widened by that of another table, both being rounded up as their replies are. */
    Layout beside(Layout other) {
        int unit = pirKind().replyUnitBytes;
        int row = (Math.ceilDiv(rowBytes(), unit) + Math.ceilDiv(other.rowBytes(), unit)) * unit;
        return new Layout(objects, domains, pieces, row * pieces - ChunkCipher.TAG_BYTES, slices, stripeTiles);
    }

    public PirKind pirKind() {
        return PirKind.of(domains);
    }

    /** How one object is retrieved. */
    public PirScheme pir() {
        return pirKind().scheme(this);
    }

    /** How several are retrieved in one round. */
    public BatchScheme pir(BatchCode code) {
        return pirKind().scheme(this, code);
    }

    public XorPir xor() {
        return new XorPir(objects, sealedBytes(), domains, collusionTolerance());
    }

    public SealPir homomorphic(BatchCode code) {
        return SealPir.ofRows(SealFinder::get, code, sealedBytes());
    }

    /** How many domains may pool what they see. One domain is all there are. */
    public int collusionTolerance() {
        return Math.max(1, domains - pieces);
    }

    public int rows() {
        return objects * pieces;
    }

    public int row(int object, int piece) {
        return object * pieces + piece;
    }

    public int sealedBytes() {
        return chunkBytes + ChunkCipher.TAG_BYTES;
    }

    /** The length of a row. */
    public int rowBytes() {
        return Math.ceilDiv(sealedBytes(), pieces);
    }

    /** The length of one domain's reply. */
    public int replyBytes() {
        return pirKind().replyBytes(this);
    }

    /** The length of one domain's query for one object. */
    public int queryBytes() {
        return pirKind().queryBytes(this);
    }

    /** The memory that a machine needs for a viewer's query, beyond its length, for as long as it owes that viewer a reply. */
    public long expandedQueryBytes() {
        return pirKind().expandedQueryBytes(this);
    }

    public int tiles() {
        return Math.ceilDiv(rowBytes(), TILE_BYTES);
    }

    public int stripes() {
        return Math.ceilDiv(tiles(), stripeTiles);
    }

    public int tilesIn(int stripe) {
        return Math.min(stripeTiles, tiles() - stripe * stripeTiles);
    }

    public long sliceBytes() {
        return (long) rows() * tiles() * TILE_BYTES;
    }

    public long objectBytes() {
        return (long) slices * chunkBytes;
    }
}
