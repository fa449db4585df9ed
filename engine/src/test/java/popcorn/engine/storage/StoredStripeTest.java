package popcorn.engine.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import popcorn.base.io.DirectIo;
import popcorn.core.VolumeId;
import popcorn.core.layout.Layout;
import popcorn.core.layout.StripeFormat;
import popcorn.engine.kernel.Batch;
import popcorn.engine.kernel.Kernel;
import popcorn.engine.kernel.Workspace;

/** A stripe of one to three volumes, as the kernel reads it. */
class StoredStripeTest {
    private static final int TILES = 2;

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(0, 40);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void volumesRowsFollowEachOtherAndAnyFlippedBitIsFound(int seed) throws IOException {
        var random = new SplittableRandom(seed);
        var formats = new ArrayList<StripeFormat>();
        var stored = new ArrayList<byte[]>();
        for (int left = random.nextInt(1, 4); left > 0; left--) {
            var layout = new Layout(random.nextInt(1, 700), 2, 1, 200, 1, TILES);
            var format = new StripeFormat(layout, VolumeId.fresh(new SecureRandom()), random.nextBoolean());
            byte[] bytes = new byte[format.storedBytes(0)];
            random.nextBytes(bytes);
            format.stamp(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN), 0, 0);
            formats.add(format);
            stored.add(bytes);
        }
        int volume = random.nextInt(formats.size());
        int height = formats.get(volume).layout().rows();
        int row = random.nextInt(height);
        ByteBuffer expected = ByteBuffer.allocate(TILES * Layout.TILE_BYTES);
        for (int tile = 0; tile < TILES; tile++) {
            expected.put(stored.get(volume), (tile * height + row) * Layout.TILE_BYTES, Layout.TILE_BYTES);
        }
        StoredStripe whole = load(formats, stored);
        assertThat(select(whole, rowsOf(formats.subList(0, volume)) + row, rowsOf(formats)))
                .isEqualTo(expected.array());
        whole.verify();

        stored.get(volume)[random.nextInt(formats.get(volume).dataBytes(0))] ^= (byte) (1 << random.nextInt(8));
        StoredStripe damaged = load(formats, stored);
        select(damaged, 0, rowsOf(formats));
        assertThatThrownBy(damaged::verify)
                .hasMessageContaining("volume-" + volume)
                .hasMessageContaining("checksum");
    }

    private StoredStripe load(List<StripeFormat> formats, List<byte[]> stored) throws IOException {
        var parts = new ArrayList<StoredStripe.Part>();
        for (int volume = 0; volume < formats.size(); volume++) {
            Path path = Files.write(folder.resolve("volume-" + volume), stored.get(volume));
            try (var file = new SliceFile(path, formats.get(volume), 0)) {
                parts.add(file.read(0, DirectIo.buffer(file.landingBytes(0))));
            }
        }
        return new StoredStripe(0, parts);
    }

    private static int rowsOf(List<StripeFormat> formats) {
        return formats.stream().mapToInt(format -> format.layout().rows()).sum();
    }

    private static byte[] select(StoredStripe stripe, int row, int rows) throws IOException {
        byte[] share = new byte[Math.ceilDiv(rows, 8)];
        share[row / 8] = (byte) (1 << row % 8);
        byte[] reply = new byte[TILES * Layout.TILE_BYTES];
        try (Batch batch = Kernel.best().prepare(List.of(share), new Layout(rows, 2, 1, 200, 1, TILES))) {
            batch.multiply(
                    stripe.rows(), new Workspace(), (query, at, piece) -> piece.get(reply, at, piece.remaining()));
        }
        return reply;
    }
}
