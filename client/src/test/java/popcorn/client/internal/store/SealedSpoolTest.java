package popcorn.client.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SealedSpoolTest {
    @Property(seed = "1", tries = 30)
    void chunksWrittenInAnyOrderAreReadFromAnywhereAndAFlippedBitIsFound(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        int chunkBytes = random.nextInt(4) == 0 ? 4096 * random.nextInt(1, 3) : random.nextInt(1, 10_000);
        var order =
                new ArrayList<>(IntStream.range(0, random.nextInt(1, 5)).boxed().toList());
        Collections.shuffle(order, random);
        byte[] title = new byte[order.size() * chunkBytes];
        random.nextBytes(title);
        byte[] key = Sealer.freshKey();
        Path file = Files.createTempFile("spool", "");
        try {
            try (var spool = new SealedSpool(file, key, chunkBytes)) {
                order.forEach(chunk -> assertThat(
                                spool.write((long) chunk * chunkBytes, title, chunk * chunkBytes, chunkBytes))
                        .isTrue());
            }
            assertThat(file).hasSize(order.size() * SealedSpool.sealedBytes(chunkBytes));
            try (var spool = new SealedSpool(file, key, chunkBytes)) {
                for (int read = 0; read < 20; read++) {
                    int from = random.nextInt(title.length);
                    int until = random.nextInt(from, title.length + 1);
                    assertThat(spool.read(from, until - from)).isEqualTo(Arrays.copyOfRange(title, from, until));
                }
                byte[] sealed = Files.readAllBytes(file);
                int at = random.nextInt(sealed.length);
                sealed[at] = (byte) (sealed[at] ^ 1);
                Files.write(file, sealed);
                assertThatThrownBy(() -> spool.read(0, title.length)).hasMessageContaining("damaged");
            }
        } finally {
            Files.delete(file);
        }
    }
}
