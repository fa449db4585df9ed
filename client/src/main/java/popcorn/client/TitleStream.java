package popcorn.client;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import popcorn.base.io.Json;
import popcorn.base.units.Durations;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.download.Download;
import popcorn.client.internal.transport.Outages;

/**
 * A title's bytes, verified and decrypted, as they arrive. A fitted video comes as a plain fragmented MP4.
 *
 * <p>The download keeps its own pace and is spooled to disk, so reading slowly, or not at all, changes nothing on
 * the wire. If a chunk fails its check, reading waits there until the whole schedule has run, and then throws. The end
 * of the stream comes before the end of the download, which goes on through the padding.
 */
public final class TitleStream extends InputStream {
    private final Download download;
    private final InputStream content;
    private volatile boolean closed;

    TitleStream(Download download) {
        this.download = download;
        content = download.content(0);
    }

    /** {@return the share of the download, padding included, that has arrived: from 0 to 1} */
    public double progress() {
        return download.progress();
    }

    /** {@return an estimate of the time until the download ends, padding included} */
    public Duration timeLeft() {
        return Durations.ofSeconds(download.secondsLeft());
    }

    /** {@return the bitrate that was picked for this download, in bits a second} */
    public long bitrate() {
        return Math.round(download.collection().bitrateBps());
    }

    /**
     * Waits for the download to end, and throws if any of it failed. It may be called after {@link #close}.
     *
     * @return how it went
     * @throws IOException if any of it failed, as a {@link PopcornException}
     * @throws InterruptedException if this thread is interrupted
     */
    public Delivery await() throws IOException, InterruptedException {
        return new Delivery(PopcornException.translating(download::result), download.decoder());
    }

    /**
     * As {@link #await()}, and tells how it goes meanwhile, on the calling thread.
     *
     * @param progress hears how it goes
     * @return how it went
     * @throws IOException if any of it failed, as a {@link PopcornException}
     * @throws InterruptedException if this thread is interrupted
     */
    public Delivery await(PopcornClient.Progress progress) throws IOException, InterruptedException {
        var told = new AtomicInteger();
        var out = new AtomicBoolean();
        while (download.await(() -> download.decoder().arrived() > told.get()
                || (!out.get() && download.outage().isPresent()))) {
            boolean arrived = download.decoder().arrived() > told.get();
            Optional<ClientFailure> outage = download.outage();
            boolean failing = outage.isPresent();
            // Requests also stop failing when the download gives up, so only a chunk shows that it goes on.
            if (failing != out.get() && (failing || arrived)) {
                out.set(failing);
                progress.outage(failing);
                outage.map(Outages::describe).ifPresent(progress::waiting);
            }
            if (arrived) {
                progress.update(
                        told.incrementAndGet(),
                        Math.toIntExact(download.decoder().chunks()));
            }
        }
        return await();
    }

    /** Stops the download. Servers see when you stop, which can hint at what you were watching. */
    public void cancel() {
        download.cancel();
    }

    /**
     * {@return what the mirrors of a library of blocks have signed, as JSON for {@code popcorn audit}} It shows which
     * file was fetched, so send it only to someone whom you will let know that.
     */
    public Optional<String> receipts() {
        return Optional.of(download.decoder().report())
                .filter(report -> !report.receipts().isEmpty())
                .map(Json::write);
    }

    @Override
    public int read() throws IOException {
        return PopcornException.translating(() -> open().read());
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        return PopcornException.translating(() -> open().read(into, offset, length));
    }

    @Override
    public int available() throws IOException {
        return open().available();
    }

    private InputStream open() throws IOException {
        if (closed) {
            throw new IOException("the stream is closed");
        }
        return content;
    }

    /** Ends the reading. The download goes on to its end, unless it is {@linkplain #cancel cancelled}. */
    @Override
    public void close() {
        closed = true;
        download.discard();
    }
}
