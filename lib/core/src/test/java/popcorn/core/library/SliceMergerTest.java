package popcorn.core.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import popcorn.base.VerificationException;
import popcorn.base.io.Staged;
import popcorn.core.ObjectId;
import popcorn.core.VolumeId;
import popcorn.core.crypto.Sha256;
import popcorn.core.layout.Layout;
import popcorn.core.layout.StripeFormat;
import popcorn.core.manifest.Volume;

class SliceMergerTest {
    /** A volume of one slice, in which each object's rows are drawn from its identity. */
    private static Volume write(Path folder, VolumeId id, Layout layout, boolean aligned, List<ObjectId> objects)
            throws IOException {
        var format = new StripeFormat(layout, id, aligned);
        ByteBuffer file = ByteBuffer.allocate((int) format.fileBytes());
        for (int row = 0; row < layout.rows(); row++) {
            var bytes = new Random(Objects.hash(objects.get(row / layout.pieces()), row % layout.pieces()));
            for (int tile = 0; tile < layout.tiles(); tile++) {
                byte[] piece = new byte[Layout.TILE_BYTES];
                bytes.nextBytes(piece);
                file.put((int) format.offset(tile, row), piece);
            }
        }
        for (int stripe = 0; stripe < layout.stripes(); stripe++) {
            format.stamp(
                    file.slice((int) format.offset(stripe), format.storedBytes(stripe))
                            .order(ByteOrder.LITTLE_ENDIAN),
                    0,
                    stripe);
        }
        return new Volume(
                id,
                layout,
                aligned,
                Volume.Run.of(objects),
                List.of(Sha256.hex(Files.write(folder.resolve(id.id()), file.array()))),
                null);
    }

    @Property(seed = "1", tries = 40)
    void aMergedVolumeIsWhatPackingThoseObjectsTogetherWouldGive(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        int domains = 2 + random.nextInt(3);
        int chunkBytes = 1 + random.nextInt(3000);
        IntFunction<Layout> layout =
                objects -> new Layout(objects, domains, domains - 1, chunkBytes, 1, 1 << random.nextInt(4));
        try (Staged scratch = Staged.scratch(Path.of(System.getProperty("java.io.tmpdir")))) {
            Path folder = scratch.path();
            var sources = new ArrayList<Volume>();
            for (int number = random.nextInt(4); number >= 0; number--) {
                var id = new VolumeId("%032x".formatted(number + 1));
                List<ObjectId> own = IntStream.rangeClosed(0, random.nextInt(9))
                        .mapToObj(index -> new ObjectId(id, index))
                        .toList();
                sources.add(write(folder, id, layout.apply(own.size()), random.nextBoolean(), own));
            }
            List<ObjectId> kept = sources.stream()
                    .flatMap(volume -> volume.objects().stream())
                    .filter(object -> object.index() == 0 || random.nextBoolean())
                    .toList();
            Volume wanted =
                    write(folder, new VolumeId("f".repeat(32)), layout.apply(kept.size()), random.nextBoolean(), kept);
            SliceMerger merger = SliceMerger.of(wanted.layout(), kept, sources).orElseThrow();
            Function<Volume.File, Path> located =
                    file -> folder.resolve(file.volume().id().id());

            assertThat(List.of(
                            merger.write(new Volume.Chunks(wanted, 0), located, folder.resolve("merged")),
                            Sha256.hex(folder.resolve("merged"))))
                    .containsOnly(wanted.sliceSha256().getFirst());
            assertThat(SliceMerger.of(wanted.layout(), kept, sources.subList(1, sources.size())))
                    .isEmpty();

            Path damaged = located.apply(sources.getLast().files().getFirst());
            byte[] bytes = Files.readAllBytes(damaged);
            bytes[random.nextInt(bytes.length)] ^= 1;
            Files.write(damaged, random.nextBoolean() ? bytes : Arrays.copyOf(bytes, bytes.length / 2));
            assertThatThrownBy(() -> merger.write(new Volume.Chunks(wanted, 0), located, folder.resolve("merged")))
                    .isInstanceOf(VerificationException.class)
                    .hasMessageContaining(damaged.toString());
        }
    }
}
