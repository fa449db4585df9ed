package popcorn.packager.volume;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.core.ObjectId;
import popcorn.core.crypto.ChunkCipher;
import popcorn.core.layout.Layout;
import popcorn.core.layout.StripeFormat;
import popcorn.core.manifest.Listing;
import popcorn.core.manifest.Volume;
import popcorn.packager.job.Arrangement;
import popcorn.packager.job.Provenance;
import popcorn.packager.job.Source;
import popcorn.packager.job.WorkKey;
import popcorn.plan.Plan;

/** Seals titles into a new volume of one collection. */
public record VolumeSealer(Plan plan, int collection, Layout layout, boolean aligned) {
    /** {@code first} is the identity of the first object, if that is not of the volume itself. */
    public SealedObjects seal(
            List<Source> all, VolumeAttempt.Place place, @Nullable ObjectId first, DoubleConsumer progress)
            throws IOException, InterruptedException {
        KeyPolicy policy = KeyPolicy.of(plan.library().access());
        Contents contents = Contents.of(
                all.stream().filter(source -> source.collection() == collection).toList(),
                Arrangement.of(plan, layout));
        var attempt = new VolumeAttempt(
                place,
                new WorkKey()
                        .with(layout)
                        .with(aligned)
                        .with(policy.needsKeyServer())
                        .withEach(Stream.ofNullable(first).toList(), WorkKey::with)
                        .withEach(contents.sources, (key, source) -> key.with(source.file())),
                null,
                layout.objects());
        ObjectId start = first == null ? new ObjectId(attempt.volume, 0) : first;
        List<ChunkCipher> ciphers = IntStream.range(0, layout.objects())
                .mapToObj(index -> {
                    var object = new ObjectId(start.home(), start.index() + index);
                    return new ChunkCipher(object, policy.keyOf(object, attempt.keys.get(index)));
                })
                .toList();
        var format = new StripeFormat(layout, attempt.volume, aligned);
        Volume volume = attempt.complete(
                format,
                ciphers.stream().map(ChunkCipher::object).toList(),
                new SliceWriter(format, contents, ciphers)::write,
                progress);
        Vouching vouching = Vouching.of(plan.delivery(), volume, attempt::chunkHashes, attempt.folder());
        List<Listing> titles = Vouching.vouchFor(contents.listings(layout, policy), plan.delivery(), List.of(vouching));
        var sources = new HashMap<String, Provenance>();
        for (int title = 0; title < titles.size(); title++) {
            contents.sources.get(title).file().requireCurrent();
            sources.put(
                    Provenance.keyOf(titles.get(title)),
                    contents.sources.get(title).provenance());
        }
        return SealedObjects.of(
                        List.of(vouching.volume()),
                        titles,
                        ciphers.stream().map(ChunkCipher::key).toList())
                .from(sources);
    }
}
