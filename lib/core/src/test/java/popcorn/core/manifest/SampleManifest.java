package popcorn.core.manifest;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.core.Generation;
import popcorn.core.VolumeId;
import popcorn.core.crypto.SigningKey;
import popcorn.core.layout.Layout;
import popcorn.core.schedule.Timetable;
import popcorn.pir.voprf.Voprf;

/** A small sound manifest: four objects of 20 s on two domains, and a title of one part and one of two. */
public final class SampleManifest {
    public static final SigningKey KEY = SigningKey.fresh();

    private static final String DIGEST = "0".repeat(64);

    private SampleManifest() {}

    public static SignedManifest of(int number, Instant packedAt) {
        return signed(number, packedAt, 1, List.of(collection(new VolumeId("%032x".formatted(number)))));
    }

    /** Two length classes at two rungs, of which the last collection has two volumes. */
    public static SignedManifest withCollections() {
        List<PackedCollection> collections = IntStream.range(0, 4)
                .mapToObj(number -> collection(new VolumeId("%032x".formatted(number))))
                .collect(Collectors.toCollection(ArrayList::new));
        PackedCollection last = collections.removeLast();
        collections.add(new PackedCollection(
                last.layout().withObjects(8),
                last.timetable(),
                last.domains(),
                List.of(
                        last.volumes().getFirst(),
                        collection(new VolumeId("f".repeat(32))).volumes().getFirst()),
                last.titles()));
        return signed(1, Instant.EPOCH, 2, collections);
    }

    private static PackedCollection collection(VolumeId volume) {
        Layout layout = Layout.of(4, 2, 100, 2);
        return new PackedCollection(
                layout,
                new Timetable(10, 5, 1, List.of(new Timetable.Cycle(0, 2, 3, 8))),
                Stream.of("a", "b")
                        .map(name -> new DomainPlacement(name, Collections.nCopies(2, List.of(name + "-1")), null))
                        .toList(),
                List.of(new Volume(
                        volume,
                        layout,
                        true,
                        List.of(new Volume.Run(volume, 0, 4)),
                        Collections.nCopies(2, DIGEST),
                        DIGEST)),
                List.of(
                        new Listing("short", 150, 0, 0, 1, null, null, List.of(DIGEST)),
                        new Listing("long", 350, 1, 0, 2, null, null, List.of(DIGEST, DIGEST))));
    }

    private static SignedManifest signed(int number, Instant packedAt, int rungs, List<PackedCollection> collections) {
        return SignedManifest.sign(
                Manifest.ofStreams(
                        new Generation("%032x".formatted(number)),
                        packedAt,
                        new Voprf.Key(new byte[] {7}),
                        KEY.verifyingKey(),
                        rungs,
                        collections),
                KEY);
    }
}
