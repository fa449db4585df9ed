package popcorn.engine.role;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SmallWritesTest {
    @Property(seed = "30", tries = 50)
    void everyByteIsWrittenOnceInOrderAndNoWriteButTheLastIsSmall(@ForAll long seed) {
        var random = new SplittableRandom(seed);
        byte[] answer = new byte[500_000];
        random.nextBytes(answer);
        ByteBuffer written = ByteBuffer.allocate(answer.length);
        var writes = new SmallWrites();
        int at = 0;
        for (int length = 1; at + length < answer.length; length = random.nextInt(1 << random.nextInt(18))) {
            ByteBuffer now = writes.next(ByteBuffer.wrap(answer, at, length));
            assertThat(now.remaining()).matches(bytes -> bytes == 0 || bytes >= 32 << 10);
            written.put(now);
            at += length;
        }
        assertThat(written.put(writes.last(ByteBuffer.wrap(answer, at, answer.length - at)))
                        .array())
                .isEqualTo(answer);
    }
}
