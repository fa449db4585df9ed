package popcorn.core.manifest;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;
import popcorn.core.Generation;
import popcorn.core.VolumeId;
import popcorn.core.details.Details;
import popcorn.core.layout.Layout;
import popcorn.core.schedule.Timetable;
import popcorn.core.scheme.DeliveryScheme;

/**
 * A manifest as format 1 stores it, which every client reads. It has one collection of one volume, and no lead.
 *
 * @param content the volume's name
 */
record FormatOneManifest(
        int formatVersion,
        Generation generation,
        VolumeId content,
        long packedAtEpochMillis,
        DeliveryScheme mode,
        Layout layout,
        Timetable timetable,
        int lanes,
        @Nullable String evaluationKey,
        String tokenKey,
        List<String> keyservers,
        List<DomainPlacement> domains,
        List<Listing> titles,
        List<String> sliceSha256,
        @JsonInclude(JsonInclude.Include.NON_NULL) Details.@Nullable Reference details) {
    static FormatOneManifest of(Manifest manifest) {
        PackedCollection only = manifest.collections().getFirst();
        Volume volume = only.volumes().getFirst();
        var stored = new FormatOneManifest(
                1,
                manifest.generation(),
                volume.id(),
                manifest.packedAtEpochMillis(),
                manifest.mode(),
                only.layout(),
                only.timetable(),
                manifest.lanes(),
                manifest.evaluationKey(),
                manifest.tokenKey(),
                manifest.keyservers(),
                only.domains(),
                only.titles(),
                volume.sliceSha256(),
                manifest.details());
        if (!stored.opened().equals(manifest)) {
            throw new IllegalArgumentException("format 1 cannot hold it");
        }
        return stored;
    }

    /** A lead is left out, since older clients would ignore it and so stand apart from newer ones. */
    Manifest opened() {
        var volume =
                new Volume(content, layout, true, List.of(new Volume.Run(content, 0, layout.objects())), sliceSha256);
        var plain = new Timetable(
                timetable.chunkSeconds(),
                timetable.startupDelaySeconds(),
                timetable.playbackBufferSeconds(),
                timetable.segments());
        return new Manifest(
                1,
                generation,
                packedAtEpochMillis,
                mode,
                lanes,
                evaluationKey,
                tokenKey,
                keyservers,
                null,
                1,
                List.of(new PackedCollection(layout, plain, domains, List.of(volume), titles)),
                null,
                details,
                null);
    }
}
