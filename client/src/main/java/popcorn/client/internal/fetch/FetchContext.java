package popcorn.client.internal.fetch;

import java.security.SecureRandom;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import popcorn.base.concurrent.Clock;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.transport.Outages;
import popcorn.client.internal.transport.Replicas;
import popcorn.client.internal.transport.Request;
import popcorn.client.internal.transport.ServerPool;
import popcorn.client.internal.wall.Arrival;
import popcorn.client.internal.wall.Queries;
import popcorn.client.internal.wall.ReplyKeeper;
import popcorn.core.layout.CollectionId;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.manifest.Peering;
import popcorn.core.manifest.SignedManifest;
import popcorn.core.protocol.Routes;
import popcorn.core.protocol.SliceNumbers;
import popcorn.core.schedule.Pace;
import popcorn.core.scheme.Access;

/**
 * All that the fetching side is given.
 *
 * @param signed the manifest, which is the same for every viewer
 * @param id of the collection to fetch from
 * @param peering nothing unless the library has peers, and the viewer allows them
 * @param arrivals takes what comes, and gives nothing back
 * @param random for lanes, secrets and masks
 * @param state what earlier fetchers of this download have done
 * @param startNanos where the timetable begins
 */
public record FetchContext(
        SignedManifest signed,
        CollectionId id,
        Optional<Peering> peering,
        ServerPool servers,
        Queries queries,
        Consumer<Arrival> arrivals,
        ReplyKeeper keeper,
        Pace pace,
        Purpose purpose,
        SecureRandom random,
        FetchState state,
        Outages outages,
        long startNanos) {
    Manifest manifest() {
        return signed.manifest();
    }

    PackedCollection collection() {
        return manifest().collection(id);
    }

    Clock clock() {
        return servers.clock();
    }

    Request request(String method, String leaf) {
        return Request.of(method, Routes.under(manifest().generation(), leaf))
                .withHeader(Routes.COLLECTION_HEADER, Integer.toString(id.number()));
    }

    /** A request for one slice's reply, which also acknowledges those that have come. */
    Request replyRequest(int slice, BitSet received) {
        return request("POST", Routes.REPLY)
                .withBody(SliceNumbers.toWire(IntStream.concat(IntStream.of(slice), received.stream())))
                .expecting(collection().shape().replyBytes(slice));
    }

    /** Gets the keys of so many parts, if the library has keys. A retry repeats the same bytes, so it is not counted again. */
    void fetchKeys(int firstPart, int count) throws ClientFailure, InterruptedException {
        switch (manifest().access()) {
            case Access.Public open -> {}
            case Access.Keyed keyed -> {
                Replicas server = servers.keyServers(manifest().keyservers());
                Queries.KeyQuery query = queries.keys(firstPart, count);
                Request request = request("POST", Routes.KEYS)
                        .withHeader(Routes.BATCH_HEADER, query.header())
                        .withHeader(
                                Routes.VIEWING_HEADER,
                                Integer.toString(firstPart == 0 && purpose == Purpose.VIEWING ? queries.parts() : 0))
                        .withBody(query.body().bytes())
                        .expecting(query.answerBytes());
                arrivals.accept(new Arrival.Key(firstPart, server.insist(server.authorised(request), outages.retry())));
            }
        }
    }
}
