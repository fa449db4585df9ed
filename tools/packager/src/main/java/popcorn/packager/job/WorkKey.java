package popcorn.packager.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Collection;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import popcorn.base.io.FileVersion;
import popcorn.core.ObjectId;
import popcorn.core.crypto.Sha256;
import popcorn.core.layout.Layout;

/** Names a piece of resumable work by the values that it depends on, so that no change to a class discards hours of it. */
public final class WorkKey {
    private final MessageDigest digest = Sha256.digest();

    public WorkKey with(long value) {
        digest.update(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
        return this;
    }

    public WorkKey with(double value) {
        return with(Double.doubleToLongBits(value));
    }

    public WorkKey with(boolean value) {
        return with(value ? 1L : 0L);
    }

    public WorkKey with(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        with((long) bytes.length).digest.update(bytes);
        return this;
    }

    public WorkKey with(Layout layout) {
        return with(layout.objects())
                .with(layout.domains())
                .with(layout.pieces())
                .with(layout.chunkBytes())
                .with(layout.slices())
                .with(layout.stripeTiles());
    }

    public WorkKey with(FileVersion file) {
        return with(file.path().toString())
                .with(file.bytes())
                .with(file.modified().to(TimeUnit.NANOSECONDS))
                .with(file.changed().to(TimeUnit.NANOSECONDS));
    }

    public WorkKey with(ObjectId object) {
        return with(object.home().id()).with(object.index());
    }

    public <T> WorkKey withEach(Collection<T> items, BiConsumer<WorkKey, T> each) {
        with(items.size());
        items.forEach(item -> each.accept(this, item));
        return this;
    }

    /** Ends it. */
    public String hex() {
        return HexFormat.of().formatHex(digest.digest());
    }
}
