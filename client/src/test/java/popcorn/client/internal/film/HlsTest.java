package popcorn.client.internal.film;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import popcorn.mp4.Cue;
import popcorn.mp4.Encryptor;
import popcorn.mp4.Movie;
import popcorn.mp4.Muxer;
import popcorn.mp4.TrackLabel;

/** On films that are put together here, box by box. ffmpeg plays real ones in the end-to-end tests. */
class HlsTest {
    private static final int PICTURE = 1;
    private static final int TEXT = 2;
    private static final int NOT_A_KEYFRAME = 0x10000;

    private static byte[] box(String type, byte[]... parts) {
        var content = new ByteArrayOutputStream();
        Stream.of(parts).forEach(content::writeBytes);
        return ByteBuffer.allocate(8 + content.size())
                .putInt(8 + content.size())
                .put(type.getBytes(UTF_8))
                .put(content.toByteArray())
                .array();
    }

    private static byte[] ints(int... values) {
        ByteBuffer bytes = ByteBuffer.allocate(4 * values.length);
        bytes.asIntBuffer().put(values);
        return bytes.array();
    }

    /** One picture, which lasts from one millisecond until another and whose bytes say when. */
    private static byte[] fragment(int start, int end, boolean keyframe) {
        byte[] words = "[from %d]".formatted(start).getBytes(UTF_8);
        byte[] sample = ByteBuffer.allocate(5 + words.length)
                .putInt(1 + words.length)
                .put((byte) 5)
                .put(words)
                .array();
        IntFunction<byte[]> moof = offset -> box(
                "moof",
                box("mfhd", ints(0, 1)),
                box(
                        "traf",
                        box("tfhd", ints(0x20028, PICTURE, end - start, keyframe ? 0 : NOT_A_KEYFRAME)),
                        box("tfdt", ints(0, start)),
                        box("trun", ints(0x201, 1, offset, sample.length))));
        return ArrayUtils.addAll(moof.apply(moof.apply(0).length + 8), box("mdat", sample));
    }

    /** Its fragments lie between these times. */
    private static byte[] film(int[] times, Random random, Cue... cues) {
        byte[] key = new byte[Movie.KEY_BYTES];
        random.nextBytes(key);
        byte[] samples = box(
                "stbl", box("stsd", ints(0, 1), box("avc1", new byte[78], box("avcC", ints(0x0164001f, 0xffe10000)))));
        byte[] trak = box(
                "trak",
                box("tkhd", ints(0, 0, 0, PICTURE)),
                box("mdia", box("mdhd", ints(0, 0, 0, 1000, 0, 0)), box("minf", samples)));
        var encryptor = new Encryptor(
                ArrayUtils.addAll(box("ftyp"), box("moov", box("mvhd", ints(0, 0)), trak, box("mvex"))), key);
        var muxer = new Muxer(
                encryptor.head(),
                List.of(),
                List.of(new Muxer.Subtitles(new TrackLabel("de", TrackLabel.Role.PLAIN), List.of(cues))));
        var bytes = new ByteArrayOutputStream();
        bytes.writeBytes(key);
        bytes.writeBytes(muxer.head());
        for (int i = 1; i < times.length; i++) {
            bytes.writeBytes(muxer.fragment(
                    encryptor.fragment(fragment(times[i - 1], times[i], i == 1 || random.nextInt(4) == 0))));
        }
        return bytes.toByteArray();
    }

    private static Hls served(byte[] bytes, int arrived) {
        var film = new Film(bytes.length, () -> arrived, (position, length) -> {
            assertThat(position + length).isLessThanOrEqualTo(arrived);
            return Arrays.copyOfRange(bytes, (int) position, (int) position + length);
        });
        Film.Extent extent = film.extend();
        assertThat(extent.fault()).isEqualTo(Film.Fault.NONE);
        return extent.movie().map(movie -> new Hls(film, movie)).orElse(null);
    }

    private static String playlist(Hls hls) {
        return hls.mediaPlaylist(hls.movie().tracks().getFirst(), 0, Integer.MAX_VALUE);
    }

    private static Optional<String> segment(Hls hls, int track, int number) {
        return hls.segment(hls.movie().tracks().get(track - 1), number).map(bytes -> new String(bytes, ISO_8859_1));
    }

    @Property(seed = "1", tries = 60)
    void segmentsHoldEveryPictureOnceInTheClearAndNoneChangesAsMoreArrives(@ForAll long seed) {
        var random = new Random(seed);
        int[] times = IntStream.iterate(0, time -> time + random.nextInt(40, 1500))
                .limit(random.nextInt(2, 60))
                .toArray();
        int end = times[times.length - 1];
        byte[] bytes = film(
                times,
                random,
                random.ints(6, 0, end)
                        .mapToObj(start -> new Cue(start, start + 900, "at " + start))
                        .toArray(Cue[]::new));
        Hls whole = served(bytes, bytes.length);
        String pictures = IntStream.range(0, whole.film().segments().size())
                .mapToObj(number -> segment(whole, PICTURE, number).orElseThrow())
                .collect(Collectors.joining());
        assertThat(Pattern.compile("\\[from (\\d+)]")
                        .matcher(pictures)
                        .results()
                        .mapToInt(found -> Integer.parseInt(found.group(1)))
                        .toArray())
                .isEqualTo(Arrays.copyOf(times, times.length - 1));
        assertThat(Pattern.compile("#EXTINF:([\\d.]+)")
                        .matcher(playlist(whole))
                        .results()
                        .mapToDouble(found -> Double.parseDouble(found.group(1)))
                        .sum())
                .isCloseTo(end / 1000.0, within(0.001));

        Hls part = served(bytes, random.nextInt(bytes.length));
        assertThat(playlist(whole)).endsWith("#EXT-X-ENDLIST\n");
        if (part != null) {
            assertThat(playlist(whole)).startsWith(playlist(part));
            assertThat(IntStream.range(0, part.film().segments().size()))
                    .as("all that is listed has arrived")
                    .allMatch(number -> segment(part, PICTURE, number).isPresent());
        }
        for (HlsSegment segment : whole.film().segments()) {
            double start = segment.startSeconds();
            assertThat(segment.endSeconds() - start).isLessThanOrEqualTo(HlsSegment.MOST_SECONDS);
            assertThat(segment(whole, PICTURE, whole.film().segments().indexOf(segment))
                            .orElseThrow())
                    .contains("[from %d]".formatted(Math.round(1000 * start)));
            boolean forced = whole.film().segments().stream()
                    .anyMatch(before -> before.endPiece() == segment.firstPiece()
                            && start - before.startSeconds() > HlsSegment.MOST_SECONDS - 1.5);
            assertThat(forced || whole.film().pieceAt(start) == segment.firstPiece())
                    .as("it begins with a keyframe")
                    .isTrue();
        }
        for (int number = 0; part != null && number < whole.film().segments().size(); number++) {
            for (int track : List.of(PICTURE, TEXT)) {
                assertThat(segment(part, track, number)).isIn(Optional.empty(), segment(whole, track, number));
            }
        }
    }

    @Test
    void aSubtitleCannotBecomeMarkupOrAnotherCue() {
        byte[] bytes = film(
                new int[] {0, 1000, 2000}, new Random(1), new Cue(500, 1500, "<b>A & B\n\n00:01.000 --> 00:02.000"));
        assertThat(segment(served(bytes, bytes.length), TEXT, 0).orElseThrow())
                .endsWith("\n\n00:00:00.500 --> 00:00:01.500\n&lt;b&gt;A &amp; B\n00:01.000 --&gt; 00:02.000\n\n");
    }
}
