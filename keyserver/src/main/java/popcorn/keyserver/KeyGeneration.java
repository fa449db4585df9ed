package popcorn.keyserver;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import popcorn.base.concurrent.Clock;
import popcorn.core.crypto.KeyRing;
import popcorn.core.layout.CollectionId;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.manifest.SignedManifest;
import popcorn.core.protocol.Batches;
import popcorn.core.scheme.DeliveryScheme;
import popcorn.pir.voprf.Voprf;
import popcorn.server.generations.ServedGeneration;

/** One generation's wrapped keys and evaluation key, ready to answer. */
public final class KeyGeneration implements ServedGeneration {
    /** Each collection's wrapped keys, end to end. */
    final List<byte[]> tables;

    final Voprf.Key evaluationKey;

    /** The file of descriptions and posters, if the manifest names one. */
    final Optional<byte[]> details;

    /** The most keys that one fetch needs together. A stream asks for them one by one. */
    final int openedTogether;

    final double shortestObjectSeconds;

    /** By collection. */
    final List<Length> lengths;

    private final SignedManifest signed;
    private final Clock clock;
    private volatile long lastUseNanos;
    private volatile boolean used;

    /** Of a length class, as its highest rung has it, since rungs differ by a chunk or so. Files in blocks do not play. */
    record Length(double objectSeconds, int maxParts) {}

    public KeyGeneration(SignedManifest signed, KeyRing keys, Optional<byte[]> details, Clock clock) {
        this.details = details;
        this.signed = signed;
        evaluationKey = keys.evaluationKey();
        tables = IntStream.range(0, keys.collections()).mapToObj(keys::wrapped).toList();
        this.clock = clock;
        List<PackedCollection> collections = signed.manifest().collections();
        openedTogether = switch (signed.manifest().mode()) {
            case DeliveryScheme.Streamed streamed -> 1;
            case DeliveryScheme.Blocks blocks ->
                Batches.maxBlocks(collections.stream()
                        .mapToInt(PackedCollection::maxParts)
                        .max()
                        .orElseThrow());
        };
        lengths = lengthsOf(signed.manifest());
        shortestObjectSeconds = collections.stream()
                .mapToDouble(PackedCollection::downloadSeconds)
                .min()
                .orElseThrow();
        lastUseNanos = clock.nanoTime();
    }

    private static List<Length> lengthsOf(Manifest manifest) {
        List<Length> byClass = manifest.lengthClasses().stream()
                .map(each -> each.rungs().getLast())
                .map(top -> switch (manifest.mode()) {
                    case DeliveryScheme.Streamed streamed -> new Length(top.objectSeconds(), top.maxParts());
                    case DeliveryScheme.Blocks blocks -> new Length(0, 1);
                })
                .toList();
        return IntStream.range(0, manifest.collections().size())
                .mapToObj(number -> byClass.get(
                        CollectionId.numbered(number, manifest.rungs()).lengthClass()))
                .toList();
    }

    void touch() {
        lastUseNanos = clock.nanoTime();
        used = true;
    }

    @Override
    public SignedManifest signed() {
        return signed;
    }

    @Override
    public boolean used() {
        return used;
    }

    @Override
    public Duration idle() {
        return Duration.ofNanos(clock.nanoTime() - lastUseNanos);
    }

    @Override
    public void close() {}
}
