package popcorn.calibrate;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import popcorn.base.io.OutputFiles;
import popcorn.core.Generation;
import popcorn.core.VolumeId;
import popcorn.core.crypto.Sha256;
import popcorn.core.crypto.SigningKey;
import popcorn.core.layout.Layout;
import popcorn.core.layout.StripeFormat;
import popcorn.core.library.LibraryFolder;
import popcorn.core.manifest.DomainPlacement;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.manifest.SignedManifest;
import popcorn.core.manifest.Volume;
import popcorn.core.schedule.Timetable;
import popcorn.pir.voprf.Voprf;

/** A library of random bytes, which a server cannot tell from ciphertext. A slice may be read as often as it is asked for. */
public record NoiseLibrary(LibraryFolder folder, Manifest manifest, SigningKey tokenKey) {
    /** It holds every slice. */
    public static final String MACHINE = "a-1";

    public static NoiseLibrary write(Path root, int rows, int chunkBytes, int slices) throws IOException {
        return write(root, Layout.of(rows, 2, chunkBytes, slices));
    }

    public static NoiseLibrary write(Path root, Layout layout) throws IOException {
        var random = new SecureRandom();
        var folder = new LibraryFolder(root);
        int slices = layout.slices();
        VolumeId id = VolumeId.fresh(random);
        Path files = Files.createDirectories(folder.folderOf(id));
        var digests = new ArrayList<String>();
        for (int slice = 0; slice < slices; slice++) {
            digests.add(
                    writeSlice(files.resolve(Volume.Chunks.nameOf(slice)), new StripeFormat(layout, id, true), slice));
        }
        var collection = new PackedCollection(
                layout,
                new Timetable(1, 15, 1, List.of(new Timetable.Cycle(0, slices, 1e-3, null))),
                Stream.of("a", "b")
                        .limit(layout.domains())
                        .map(name -> new DomainPlacement(name, Collections.nCopies(slices, List.of(name + "-1")), null))
                        .toList(),
                List.of(new Volume(id, layout, true, List.of(new Volume.Run(id, 0, layout.objects())), digests, null)),
                List.of());
        return publish(folder, collection);
    }

    /** The same files under another timetable, as a new generation with new keys. */
    public NoiseLibrary withTimetable(Timetable timetable) throws IOException {
        PackedCollection before = collection();
        return publish(
                folder,
                new PackedCollection(before.layout(), timetable, before.domains(), before.volumes(), List.of()));
    }

    private static NoiseLibrary publish(LibraryFolder folder, PackedCollection collection) throws IOException {
        var random = new SecureRandom();
        SigningKey key = SigningKey.fresh();
        SigningKey tokenKey = SigningKey.fresh();
        var manifest = Manifest.ofStreams(
                Generation.fresh(random),
                Instant.now(),
                Voprf.Key.fresh(random),
                tokenKey.verifyingKey(),
                1,
                List.of(collection));
        folder.writeManifest(SignedManifest.sign(manifest, key));
        return new NoiseLibrary(folder, manifest, tokenKey);
    }

    private static String writeSlice(Path file, StripeFormat format, int slice) throws IOException {
        var noise = new SplittableRandom(slice);
        try (var plain = new FileOutputStream(file.toFile());
                var out = new DigestOutputStream(plain, Sha256.digest())) {
            for (int stripe = 0; stripe < format.layout().stripes(); stripe++) {
                byte[] stored = new byte[format.storedBytes(stripe)];
                noise.nextBytes(stored);
                format.stamp(ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN), slice, stripe);
                out.write(stored);
            }
            plain.getFD().sync();
            return HexFormat.of().formatHex(out.getMessageDigest().digest());
        } catch (IOException e) {
            throw OutputFiles.failure(file, e);
        }
    }

    public PackedCollection collection() {
        return manifest.collections().getFirst();
    }
}
