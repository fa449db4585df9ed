package popcorn.core.manifest;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.core.ObjectId;
import popcorn.core.VolumeId;
import popcorn.core.crypto.Sha256;
import popcorn.core.layout.Layout;
import popcorn.core.layout.SliceShape;
import popcorn.core.layout.StripeFormat;

/**
 * An immutable run of a collection's objects, stored together in one file for each slice.
 *
 * @param aligned see {@link StripeFormat}
 * @param runs whose objects it holds, in order: its own if it was sealed, and other volumes' if it was compacted from them
 * @param hashListsSha256 that of its file of hash lists; null in a library of blocks, or one that has no hashes
 */
public record Volume(
        VolumeId id,
        Layout layout,
        boolean aligned,
        List<Run> runs,
        List<String> sliceSha256,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String hashListsSha256) {
    /** Objects that were sealed one after another. */
    public record Run(@JsonProperty("origin") VolumeId home, int first, int objects) {
        /** The fewest runs that list these objects. */
        public static List<Run> of(List<ObjectId> objects) {
            var runs = new ArrayList<Run>();
            for (ObjectId object : objects) {
                Run last = runs.isEmpty() ? null : runs.getLast();
                if (last != null && last.home.equals(object.home()) && last.first + last.objects == object.index()) {
                    runs.set(runs.size() - 1, new Run(last.home, last.first, last.objects + 1));
                } else {
                    runs.add(new Run(object.home(), object.index(), 1));
                }
            }
            return runs;
        }
    }

    /** One of a volume's files: a table with a row for each of its objects. */
    public sealed interface File {
        Volume volume();

        /** The slice whose machines hold it. */
        int slice();

        /** What its stripes' checksums call it. */
        int number();

        /** Its name in the volume's folder. */
        String name();

        StripeFormat format();

        String sha256();

        /** The file of another volume that holds the same part of its objects. */
        File in(Volume other);

        default long bytes() {
            return format().fileBytes();
        }
    }

    /** The sealed chunks at one position. */
    public record Chunks(Volume volume, int slice) implements File {
        public static String nameOf(int slice) {
            return String.format(Locale.ROOT, "%06d.slice", slice);
        }

        @Override
        public int number() {
            return slice;
        }

        @Override
        public String name() {
            return nameOf(slice);
        }

        @Override
        public StripeFormat format() {
            return volume.format();
        }

        @Override
        public String sha256() {
            return volume.sliceSha256.get(slice);
        }

        @Override
        public File in(Volume other) {
            return new Chunks(other, slice);
        }
    }

    /** The objects' hash lists. */
    public record HashLists(Volume volume) implements File {
        @Override
        public int slice() {
            return SliceShape.FIRST;
        }

        @Override
        public int number() {
            return -1;
        }

        @Override
        public String name() {
            return "hashes.slice";
        }

        @Override
        public StripeFormat format() {
            return new StripeFormat(volume.layout.ofHashLists(), volume.id, volume.aligned);
        }

        @Override
        public String sha256() {
            return requireNonNull(volume.hashListsSha256);
        }

        @Override
        public File in(Volume other) {
            return new HashLists(other);
        }
    }

    public Optional<File> hashLists() {
        return Optional.ofNullable(hashListsSha256).map(present -> new HashLists(this));
    }

    public Volume withHashLists(String sha256) {
        return new Volume(id, layout, aligned, runs, sliceSha256, sha256);
    }

    public StripeFormat format() {
        return new StripeFormat(layout, id, aligned);
    }

    /** Whether it was made from other volumes' ciphertext, as anyone who holds that can do again. */
    public boolean compacted() {
        return !runs.getFirst().home().equals(id);
    }

    public List<ObjectId> objects() {
        return runs.stream()
                .flatMap(run ->
                        IntStream.range(0, run.objects()).mapToObj(i -> new ObjectId(run.home(), run.first() + i)))
                .toList();
    }

    public List<File> chunkFiles() {
        return IntStream.range(0, layout.slices())
                .<File>mapToObj(slice -> new Chunks(this, slice))
                .toList();
    }

    public List<File> files() {
        return Stream.concat(chunkFiles().stream(), hashLists().stream()).toList();
    }

    /** Throws {@link IllegalArgumentException} if figures that were read from a file do not agree. */
    public void check() {
        layout.check();
        if (runs.stream()
                        .anyMatch(run -> run.first() < 0
                                || run.objects() < 1
                                || (long) run.first() + run.objects() > Layout.MAX_OBJECTS)
                || runs.stream().mapToLong(Run::objects).sum() != layout.objects()) {
            throw new IllegalArgumentException("a volume's runs do not add up to its objects");
        }
        if (sliceSha256.size() != layout.slices()
                || !files().stream().map(File::sha256).allMatch(Sha256::isHex)) {
            throw new IllegalArgumentException("it needs a SHA-256 for each slice");
        }
    }
}
