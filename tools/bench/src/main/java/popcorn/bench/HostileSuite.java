package popcorn.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import popcorn.base.io.Installation;
import popcorn.base.text.Table;
import popcorn.base.units.Bytes;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.client.internal.film.Film;
import popcorn.core.protocol.SliceNumbers;
import popcorn.mp4.Box;
import popcorn.mp4.Movie;

/** How long the worst films that are accepted hold up a thread that sends requests, in a JVM like the player's. */
final class HostileSuite {
    private static final int MOST_SAMPLES = 1 << 16;
    private static final int MOST_FRAGMENTS = (1 << 20) - 1;
    private static final int MOST_CUES = 20_000;

    /** A fragment, so many times over. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Case(String name, byte[] fragment, int times) {}

    private HostileSuite() {}

    static void run() throws IOException, InterruptedException {
        byte[] stored = Files.readAllBytes(
                Installation.root().resolve("system/src/test/resources/format-2/videos/languages.film"));
        byte[] key = Arrays.copyOf(stored, Movie.KEY_BYTES);
        byte[] head = Box.readThrough(new ByteArrayInputStream(stored, key.length, stored.length), "moov")
                .orElseThrow();
        var movie = new Movie(head);
        Movie.Track picture = movie.tracks(Movie.Kind.PICTURE).getFirst();
        Movie.Track text = movie.tracks(Movie.Kind.SUBTITLES).getFirst();
        Table table = Table.of("film", "size", "parsed in", "longest delay");
        for (Case each : List.of(
                new Case("like a packed one", fragment(picture, 24, 20_000), 2000),
                new Case("most fragments", fragment(picture, 1, 5), MOST_FRAGMENTS),
                new Case("most samples", fragment(picture, MOST_SAMPLES, 5), 300),
                new Case("most cues", fragment(text, MOST_CUES, 200), 100),
                new Case("largest fragments", fragment(picture, 1, Box.MAX_BYTES - Box.HEADER_BYTES), 128))) {
            byte[] start = ArrayUtils.addAll(key, head);
            long bytes = start.length + (long) each.times() * each.fragment().length;
            var film = new Film(bytes, () -> bytes, (position, length) -> {
                byte[] source = position < start.length ? start : each.fragment();
                int from = (int) (position < start.length ? position : (position - start.length) % source.length);
                return Arrays.copyOfRange(source, from, from + length);
            });
            // Making the cases is not the film's doing.
            System.gc();
            long began = System.nanoTime();
            double delay = longestDelay(() -> play(film, picture, text));
            table.add(
                    each.name(),
                    new Bytes(bytes).toString(),
                    Durations.format((System.nanoTime() - began) / 1e9),
                    Formats.rounded(1000 * delay) + " ms");
        }
        Suites.print(
                "Films that are parsed as fast as they can be, beside a thread that wakes every millisecond", table);
    }

    /** All that the page and a media player can ask of it. */
    private static void play(Film film, Movie.Track picture, Movie.Track text) {
        Film.Extent extent = film.extend();
        for (int piece = 0; extent.behind() || piece < extent.pieces(); extent = film.extend()) {
            for (; piece < extent.pieces(); piece++) {
                film.piece(piece, Set.of(picture.id()), piece % 2 == 0);
            }
            film.cues(text.id(), 0);
        }
        if (extent.fault() != Film.Fault.NONE || !extent.whole()) {
            throw new IllegalStateException("the film was not accepted");
        }
    }

    private static double longestDelay(Runnable work) throws InterruptedException {
        Thread parser = Thread.ofPlatform().unstarted(work);
        var failure = new AtomicReference<Throwable>();
        parser.setUncaughtExceptionHandler((thread, thrown) -> failure.set(thrown));
        long longest = 0;
        for (parser.start(); parser.isAlive(); ) {
            long due = System.nanoTime() + 1_000_000;
            Thread.sleep(1);
            longest = Math.max(longest, System.nanoTime() - due);
        }
        if (failure.get() != null) {
            throw new IllegalStateException(failure.get());
        }
        return longest / 1e9;
    }

    /** So many samples of one size, each of them text or with a record of its encryption. */
    private static byte[] fragment(Movie.Track track, int samples, int sampleBytes) {
        byte[] senc = track.kind() == Movie.Kind.SUBTITLES
                ? new byte[0]
                : box("senc", ints(0, samples), new byte[samples * track.ivBytes()]);
        IntFunction<byte[]> moof = offset -> box(
                "moof",
                box("mfhd", ints(0, 1)),
                box(
                        "traf",
                        box("tfhd", ints(0x20018, track.id(), 1, sampleBytes)),
                        box("tfdt", ints(0, 0)),
                        box("trun", ints(1, samples, offset)),
                        senc));
        byte[] data = new byte[samples * sampleBytes];
        Arrays.fill(data, (byte) 'x');
        return ArrayUtils.addAll(moof.apply(moof.apply(0).length + Box.HEADER_BYTES), box("mdat", data));
    }

    private static byte[] box(String type, byte[]... parts) {
        ByteBuffer box = ByteBuffer.allocate(Box.HEADER_BYTES
                + Stream.of(parts).mapToInt(part -> part.length).sum());
        box.putInt(box.capacity()).put(type.getBytes(UTF_8));
        Stream.of(parts).forEach(box::put);
        return box.array();
    }

    private static byte[] ints(int... values) {
        return SliceNumbers.toWire(IntStream.of(values));
    }
}
