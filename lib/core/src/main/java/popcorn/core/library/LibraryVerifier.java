package popcorn.core.library;

import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.base.BadInputException;
import popcorn.base.concurrent.Tasks;
import popcorn.base.io.InputFiles;
import popcorn.core.ObjectId;
import popcorn.core.crypto.ChunkCipher;
import popcorn.core.crypto.ContentKey;
import popcorn.core.crypto.HashList;
import popcorn.core.crypto.KeyRing;
import popcorn.core.crypto.Sha256;
import popcorn.core.layout.Layout;
import popcorn.core.layout.PirKind;
import popcorn.core.layout.StripeFormat;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.manifest.Volume;
import popcorn.core.protocol.Receipt;
import popcorn.pir.PirQuery;
import popcorn.pir.xor.XorPir;
import popcorn.pir.xor.XorTable;

/** Checks a library against its signed manifest, and a mirror's receipt against the library. */
public final class LibraryVerifier {
    private static final int BAND_BYTES = 64 << 20;

    private LibraryVerifier() {}

    /** What is wrong with these files, in order. */
    public static List<String> faults(LibraryFolder library, List<Volume.File> files, DoubleConsumer progress)
            throws IOException, InterruptedException {
        var faults = new ConcurrentSkipListMap<Integer, String>();
        Tasks.limited(
                IntStream.range(0, files.size()).boxed().toList(),
                Runtime.getRuntime().availableProcessors(),
                progress,
                index -> faultOf(library, files.get(index)).ifPresent(fault -> faults.put(index, fault)));
        return List.copyOf(faults.values());
    }

    public static Optional<String> faultOf(LibraryFolder library, Volume.File file) {
        Path path = library.path(file);
        try {
            return Sha256.hex(path).equals(file.sha256())
                    ? Optional.empty()
                    : Optional.of(path + " does not match the manifest");
        } catch (IOException e) {
            return Optional.of(InputFiles.describe(e));
        }
    }

    /** Checks that the key server's files belong to the manifest and, where a first slice is here, that each listed object's key opens its chunk. */
    public static Optional<String> faultOfKeys(LibraryFolder library, Manifest manifest) throws IOException {
        KeyRing ring;
        try {
            ring = library.readKeys(manifest);
            manifest.details().ifPresent(library::readDetails);
        } catch (BadInputException e) {
            return Optional.of(String.valueOf(e.getMessage()).replaceFirst("\\.$", ""));
        }
        for (int number = 0; number < manifest.collections().size(); number++) {
            PackedCollection collection = manifest.collections().get(number);
            List<ContentKey> keys = ring.contentKeys(number);
            BitSet listed = collection.listedObjects();
            int first = 0;
            for (Volume.File file : collection.tablesOf(0).getFirst()) {
                int end = first + file.volume().layout().objects();
                if (faultOf(library, file).isEmpty()) {
                    BitSet shut = unopened(library.path(file), file.volume(), keys.subList(first, end));
                    shut.and(listed.get(first, end));
                    if (!shut.isEmpty()) {
                        return Optional.of("the key of object %d of collection %d does not open it"
                                .formatted(first + shut.nextSetBit(0), number));
                    }
                }
                first = end;
            }
        }
        return Optional.empty();
    }

    /** Checks that every listed object's hash list, where its file is here and sound, is the one that its title names. */
    public static Optional<String> faultOfHashLists(LibraryFolder library, PackedCollection collection)
            throws IOException {
        var digests = new HashMap<Integer, String>();
        int first = 0;
        for (Volume volume : collection.volumes()) {
            Optional<Volume.File> file =
                    volume.hashLists().filter(lists -> faultOf(library, lists).isEmpty());
            if (file.isPresent()) {
                byte[] hashes = RowHasher.hash(
                        file.get(),
                        library.path(file.get()),
                        file.get().format().layout().chunkBytes());
                for (int object = 0; object < volume.layout().objects(); object++) {
                    digests.put(
                            first + object,
                            HexFormat.of().formatHex(hashes, HashList.bytesFor(object), HashList.bytesFor(object + 1)));
                }
            }
            first += volume.layout().objects();
        }
        return collection.titles().stream()
                .filter(title -> IntStream.range(0, title.hashLists().size())
                        .anyMatch(part -> !digests.getOrDefault(
                                        title.object() + part, title.hashLists().get(part))
                                .equals(title.hashLists().get(part))))
                .findFirst()
                .map(title ->
                        "the hash list of object %d is not the one that the manifest names".formatted(title.object()));
    }

    /** The volume's objects whose chunk in its first slice the key does not open. */
    private static BitSet unopened(Path firstSlice, Volume volume, List<ContentKey> keys) throws IOException {
        var shut = new BitSet();
        List<ObjectId> objects = volume.objects();
        int band = Math.max(1, BAND_BYTES / volume.layout().sealedBytes());
        try (var slice = new RandomAccessFile(firstSlice.toFile(), "r")) {
            for (int first = 0; first < objects.size(); first += band) {
                byte[][] chunks = sealedChunks(slice, volume.format(), first, Math.min(band, objects.size() - first));
                for (int object = first; object < first + chunks.length; object++) {
                    shut.set(
                            object,
                            new ChunkCipher(objects.get(object), keys.get(object))
                                    .open(0, chunks[object - first])
                                    .isEmpty());
                }
            }
        }
        return shut;
    }

    /** Those of so many objects, from one of a volume's files. */
    public static byte[][] sealedChunks(RandomAccessFile slice, StripeFormat format, int first, int count)
            throws IOException {
        Layout layout = format.layout();
        byte[][] chunks = new byte[count][layout.sealedBytes()];
        byte[] rows = new byte[count * layout.pieces() * Layout.TILE_BYTES];
        for (int tile = 0; tile < layout.tiles(); tile++) {
            slice.seek(format.offset(tile, layout.row(first, 0)));
            slice.readFully(rows);
            int column = tile * Layout.TILE_BYTES;
            for (int row = 0; row < count * layout.pieces(); row++) {
                int at = Math.min(layout.sealedBytes(), row % layout.pieces() * layout.rowBytes() + column);
                System.arraycopy(
                        rows,
                        row * Layout.TILE_BYTES,
                        chunks[row / layout.pieces()],
                        at,
                        Math.min(Layout.TILE_BYTES, Math.min(layout.rowBytes() - column, layout.sealedBytes() - at)));
            }
        }
        return chunks;
    }

    /** Whether the replies are those that the shares call for. It works them out row by row, and owes nothing to the kernel. */
    public static boolean truthful(LibraryFolder library, Manifest manifest, Receipt receipt) throws IOException {
        Volume.File file = manifest.files().getFirst();
        Layout layout = file.volume().layout();
        StripeFormat format = file.volume().format();
        if (layout.pirKind() == PirKind.HOMOMORPHIC) {
            throw new BadInputException(
                    "this library has one domain, so a wrong file is that domain's doing, and there is nobody to choose between.");
        }
        faultOf(library, file).ifPresent(fault -> {
            throw new BadInputException(fault + ", so no mirror can be judged by it.");
        });
        ByteBuffer in = ByteBuffer.wrap(Base64.getDecoder().decode(receipt.shares()));
        if (in.remaining() != (long) receipt.replySha256().size() * layout.queryBytes()) {
            return false;
        }
        List<PirQuery> shares = receipt.replySha256().stream()
                .map(digest -> layout.pir().readQuery(in))
                .toList();
        var tiles = new XorPir(layout.rows(), Layout.TILE_BYTES, 2, 1);
        List<MessageDigest> digests =
                Stream.generate(Sha256::digest).limit(shares.size()).toList();
        try (InputStream slice = Files.newInputStream(library.path(file))) {
            for (int stripe = 0; stripe < layout.stripes(); stripe++) {
                byte[] stored = slice.readNBytes(format.storedBytes(stripe));
                for (int tile = 0; tile < layout.tilesIn(stripe); tile++) {
                    int start = tile * layout.rows() * Layout.TILE_BYTES;
                    int length = Math.min(
                            Layout.TILE_BYTES,
                            layout.rowBytes() - (stripe * layout.stripeTiles() + tile) * Layout.TILE_BYTES);
                    List<byte[]> sums = new XorTable(
                                    tiles, Arrays.copyOfRange(stored, start, start + layout.rows() * Layout.TILE_BYTES))
                            .answer(shares);
                    for (int query = 0; query < shares.size(); query++) {
                        digests.get(query).update(sums.get(query), 0, length);
                    }
                }
            }
        }
        return digests.stream()
                .map(digest -> HexFormat.of().formatHex(digest.digest()))
                .toList()
                .equals(receipt.replySha256());
    }
}
