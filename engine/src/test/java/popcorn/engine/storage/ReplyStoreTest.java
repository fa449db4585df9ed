package popcorn.engine.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplyStoreTest {
    @TempDir
    Path folder;

    private static byte[] content(int seed) {
        byte[] bytes = new byte[1000];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    private static ReplyStore.Reply filled(ReplyStore store, int seed) throws IOException {
        ReplyStore.Reply reply = store.allocate();
        reply.write(512, ByteBuffer.wrap(Arrays.copyOfRange(content(seed), 512, 1024)));
        reply.write(0, ByteBuffer.wrap(content(seed), 0, 512));
        return reply;
    }

    @Test
    void repliesPastTheBudgetWaitOnDiskAndAllAreFreed() throws IOException {
        var memory = new ReplyMemory(4000);
        try (var store = new ReplyStore(1000, memory, folder)) {
            var replies = new ArrayList<ReplyStore.Reply>();
            for (int i = 0; i < 10; i++) {
                replies.add(filled(store, i));
            }
            assertThat(memory.usedBytes()).isEqualTo(4000);
            for (ReplyStore.Reply reply : replies) {
                reply.finish(0);
            }
            assertThat(memory.usedBytes()).isEqualTo(3000);
            assertThat(store.diskBytes()).isEqualTo(7 * 4096);
            for (int i = 0; i < 10; i++) {
                assertThat(replies.get(i).read(0, 1000)).isEqualTo(ByteBuffer.wrap(content(i)));
                replies.get(i).release();
            }
            assertThat(memory.usedBytes() + store.diskBytes()).isZero();
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void memoryIsNotGivenToAnotherViewerWhileADownloadHoldsIt() throws IOException {
        try (var store = new ReplyStore(1000, new ReplyMemory(4000), folder)) {
            ReplyStore.Reply downloading = filled(store, 1).retain();
            ByteBuffer inFlight = downloading.read(0, 1000);
            downloading.release();
            filled(store, 2);
            assertThat(inFlight).isEqualTo(ByteBuffer.wrap(content(1)));

            downloading.release();
            filled(store, 3);
            assertThat(inFlight).as("once released, it is used again").isEqualTo(ByteBuffer.wrap(content(3)));
        }
    }

    @Test
    void idleMemoryMakesWayForRepliesOfAnotherLength() {
        var memory = new ReplyMemory(4000);
        ByteBuffer first = memory.take(3000);
        assertThat(memory.take(2000)).isNull();
        memory.giveBack(first);
        memory.giveBack(memory.take(2000));
        assertThat(memory.take(3000)).isNotSameAs(first).returns(3000, ByteBuffer::capacity);
    }

    /** A bundle from before replies were direct has a limit of 15% of the machine, and a budget of 50%. */
    @ParameterizedTest
    @CsvSource({"6500,true,1500", "1500,false,1500"})
    void repliesAreInDirectMemoryOnlyIfItsLimitHasRoomForThem(long limit, boolean direct, long left)
            throws IOException {
        var memory = new ReplyMemory(5000, limit);
        assertThat(memory.otherDirectBytes()).isEqualTo(left);
        try (var store = new ReplyStore(1000, memory, folder)) {
            assertThat(filled(store, 1).read(0, 1000))
                    .isEqualTo(ByteBuffer.wrap(content(1)))
                    .returns(direct, ByteBuffer::isDirect);
        }
    }

    @Test
    void aSlotIsNotGivenToAnotherViewerWhileADownloadHoldsIt() throws IOException {
        try (var store = new ReplyStore(1000, new ReplyMemory(0), folder)) {
            ReplyStore.Reply downloading = filled(store, 1).retain();
            downloading.release();
            filled(store, 2);
            assertThat(downloading.read(0, 1000)).isEqualTo(ByteBuffer.wrap(content(1)));
        }
    }

    @Test
    void aReplyThatIsBeingCollectedStaysInMemoryWhileOthersGoToDisk() throws IOException {
        var memory = new ReplyMemory(4000);
        try (var store = new ReplyStore(1000, memory, folder)) {
            ReplyStore.Reply collected = filled(store, 0);
            collected.finish(1000);
            collected.pin();
            for (int i = 1; i < 10; i++) {
                filled(store, i).finish(i);
            }
            assertThat(collected.onDisk()).isFalse();
            assertThat(memory.spilledBytes()).isEqualTo(7000);

            collected.unpin();
            filled(store, 10).finish(0);

            assertThat(collected.onDisk()).as("it is due last").isTrue();
            assertThat(collected.read(0, 1000)).isEqualTo(ByteBuffer.wrap(content(0)));
        }
    }
}
