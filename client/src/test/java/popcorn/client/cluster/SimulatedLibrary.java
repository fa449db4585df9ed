package popcorn.client.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import popcorn.core.Generation;
import popcorn.core.ObjectId;
import popcorn.core.VolumeId;
import popcorn.core.crypto.ChunkCipher;
import popcorn.core.crypto.ContentKey;
import popcorn.core.crypto.KeyRing;
import popcorn.core.crypto.Sealing;
import popcorn.core.crypto.Sha256;
import popcorn.core.crypto.SigningKey;
import popcorn.core.layout.Layout;
import popcorn.core.manifest.Listing;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.manifest.SignedManifest;
import popcorn.core.manifest.Volume;

/** One generation in memory, sealed and signed as the packager would. Its titles are named by their numbers. */
final class SimulatedLibrary {
    /** Enough that no two random shares are alike by chance. */
    static final int OBJECTS = 64;

    static final int CHUNK_BYTES = 48;
    static final String KEY_SERVER = "keyserver-1";
    static final SigningKey DISTRIBUTOR = SigningKey.fresh();
    static final SigningKey RECEIPT_KEY = SigningKey.fresh();

    /** Titles before this one have one part, and range from empty to a whole object. */
    static final int FIRST_OF_TWO_PARTS = 24;

    /** From this one on they have four parts, and fill three objects. */
    static final int FIRST_OF_FOUR_PARTS = 32;

    static final int TITLES = 36;

    /** The first class's titles, if there are two, are named from this number on, and have one slice. */
    static final int FIRST_OF_OTHER_CLASS = 100;

    private static final int FIRST_IN_SECOND_VOLUME = 12;
    private static final List<List<ContentKey>> SECRET_KEYS = Stream.generate(
                    () -> Stream.generate(() -> ContentKey.fresh(new SecureRandom()))
                            .limit(OBJECTS)
                            .toList())
            .limit(4)
            .toList();

    /** Wrapping keys and sealing chunks would take longer than all the rest of a run. */
    private static final Map<List<Object>, KeyRing> RINGS = new HashMap<>();

    private static final Map<List<Object>, List<List<byte[]>>> SEALED = new HashMap<>();

    final Topology topology;
    final SignedManifest signed;
    final KeyRing keys;
    /** By collection, slice and object. */
    final List<List<List<byte[]>>> chunks = new ArrayList<>();

    /** What a distributor may do to a generation. */
    record Edition(int number, Instant packedAt, UnaryOperator<Listing> relist, int spoiledObject) {
        static Edition honest(int number) {
            return new Edition(number, VirtualClock.START.minusSeconds(1000 - number), title -> title, -1);
        }

        Edition dated(Instant date) {
            return new Edition(number, date, relist, spoiledObject);
        }

        Edition spoiling(int object) {
            return new Edition(number, packedAt, relist, object);
        }

        /** Gives one title a class of its own. */
        Edition marking(int id) {
            return relisting(
                    id, title -> new Listing(title.name(), title.bytes(), title.object(), 0, 5, null, title.sha256()));
        }

        /** Lists a title in the other length class, in the place of one of that. */
        Edition moving(int id) {
            String name = Integer.toString(id);
            return new Edition(
                    number,
                    packedAt,
                    title -> title.name().equals(name)
                            ? null
                            : title.name().equals(Integer.toString(FIRST_OF_OTHER_CLASS + id))
                                    ? new Listing(name, title.bytes(), title.object(), 0, title.parts(), null, null)
                                    : title,
                    spoiledObject);
        }

        Edition withdrawing(int id) {
            return relisting(id, title -> null);
        }

        Edition relisting(int id, UnaryOperator<Listing> change) {
            return new Edition(
                    number,
                    packedAt,
                    title -> title.name().equals(Integer.toString(id)) ? change.apply(title) : title,
                    spoiledObject);
        }
    }

    SimulatedLibrary(Topology topology, Edition edition) {
        this.topology = topology;
        Topology.Extras extras = topology.extras();
        int count = extras.classes() * extras.rungs();
        var generation = new Generation("%032x".formatted(edition.number()));
        keys = RINGS.computeIfAbsent(
                List.of(generation, count),
                id -> KeyRing.wrap(generation, SECRET_KEYS.subList(0, count), new SecureRandom()));
        List<PackedCollection> collections = IntStream.range(0, count)
                .mapToObj(number -> collection(number, edition))
                .toList();
        signed = SignedManifest.sign(
                new Manifest(
                        extras.equals(Topology.Extras.NONE) && topology.domains() > 1 ? 1 : 2,
                        generation,
                        edition.packedAt().toEpochMilli(),
                        topology.scheme(),
                        topology.lanes(),
                        topology.keyed() ? keys.evaluationKey().publicHex() : null,
                        DISTRIBUTOR.verifyingKey().base64(),
                        IntStream.rangeClosed(1, topology.keyed() ? extras.keyServers() : 0)
                                .mapToObj(number -> "keyserver-" + number)
                                .toList(),
                        null,
                        extras.rungs(),
                        collections,
                        extras.peering(),
                        null,
                        null),
                DISTRIBUTOR);
    }

    private PackedCollection collection(int number, Edition edition) {
        Topology.Extras extras = topology.extras();
        int firstTitle = number / extras.rungs() + 1 < extras.classes() ? FIRST_OF_OTHER_CLASS : 0;
        Topology own = topologyOf(firstTitle);
        Layout layout = own.layout();
        List<Volume> volumes = (extras.volumes() == 1
                        ? Stream.of(OBJECTS)
                        : Stream.of(FIRST_IN_SECOND_VOLUME, OBJECTS - FIRST_IN_SECOND_VOLUME))
                .map(objects -> {
                    var id = new VolumeId("%016x%016x".formatted(number, objects));
                    return new Volume(
                            id,
                            layout.withObjects(objects),
                            true,
                            List.of(new Volume.Run(id, 0, objects)),
                            Collections.nCopies(layout.slices(), "0".repeat(64)));
                })
                .toList();
        var collection = new PackedCollection(
                layout,
                own.timetable(number % extras.rungs()),
                own.placement(),
                volumes,
                IntStream.range(firstTitle, firstTitle + TITLES)
                        .mapToObj(this::listing)
                        .map(edition.relist())
                        .filter(Objects::nonNull)
                        .toList());
        List<List<byte[]>> all = SEALED.computeIfAbsent(
                List.of(layout.slices(), topology.keyed(), number, firstTitle, extras.volumes()),
                shape -> seal(collection, SECRET_KEYS.get(number), firstTitle));
        chunks.add(IntStream.range(0, layout.slices())
                .mapToObj(slice -> {
                    List<byte[]> rows = new ArrayList<>(all.get(slice));
                    if (edition.spoiledObject() >= 0 && slice == edition.spoiledObject() % layout.slices()) {
                        rows.set(edition.spoiledObject(), new byte[layout.sealedBytes()]);
                    }
                    return rows;
                })
                .toList());
        return collection;
    }

    private Topology topologyOf(int title) {
        return title < FIRST_OF_OTHER_CLASS ? topology : topology.withSlices(1);
    }

    Manifest manifest() {
        return signed.manifest();
    }

    static int firstObjectOf(int title) {
        return title + Math.max(0, title - FIRST_OF_TWO_PARTS) + Math.max(0, title - FIRST_OF_FOUR_PARTS);
    }

    private Listing listing(int name) {
        byte[] content = content(name);
        int title = name % FIRST_OF_OTHER_CLASS;
        return new Listing(
                Integer.toString(name),
                content.length,
                firstObjectOf(title),
                0,
                title < FIRST_OF_TWO_PARTS ? 1 : title < FIRST_OF_FOUR_PARTS ? 2 : 4,
                null,
                topology.keyed() ? null : Sha256.hex(content));
    }

    byte[] content(int name) {
        int title = name % FIRST_OF_OTHER_CLASS;
        int object = topologyOf(name).slices() * CHUNK_BYTES;
        byte[] bytes = new byte
                [title < FIRST_OF_TWO_PARTS
                        ? object * title / (FIRST_OF_TWO_PARTS - 1)
                        : title < FIRST_OF_FOUR_PARTS
                                ? 2
                                        * object
                                        * (title - FIRST_OF_TWO_PARTS + 1)
                                        / (FIRST_OF_FOUR_PARTS - FIRST_OF_TWO_PARTS)
                                : 3 * object - (title - FIRST_OF_FOUR_PARTS)];
        new Random(name).nextBytes(bytes);
        return bytes;
    }

    private List<List<byte[]>> seal(PackedCollection collection, List<ContentKey> secret, int firstTitle) {
        int objectBytes = (int) collection.layout().objectBytes();
        ByteBuffer all = ByteBuffer.allocate(OBJECTS * objectBytes);
        IntStream.range(0, TITLES)
                .forEach(title -> all.put(firstObjectOf(title) * objectBytes, content(firstTitle + title)));
        List<ObjectId> ids = collection.objects();
        return IntStream.range(0, collection.layout().slices())
                .mapToObj(slice -> IntStream.range(0, OBJECTS)
                        .mapToObj(object -> {
                            int at = object * objectBytes + slice * CHUNK_BYTES;
                            return sealed(
                                    new ChunkCipher(
                                            ids.get(object),
                                            topology.keyed()
                                                    ? secret.get(object)
                                                    : ContentKey.ofPublic(ids.get(object))),
                                    slice,
                                    Arrays.copyOfRange(all.array(), at, at + CHUNK_BYTES));
                        })
                        .toList())
                .toList();
    }

    private static byte[] sealed(ChunkCipher cipher, int slice, byte[] content) {
        int length = content.length + ChunkCipher.TAG_BYTES;
        byte[] sealed = new byte[length + Sealing.SLACK_BYTES];
        try {
            cipher.seal(
                            slice,
                            content.length,
                            (offset, into, count) -> System.arraycopy(content, offset, into, 0, count))
                    .read(sealed, length, sealed.clone());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Arrays.copyOf(sealed, length);
    }
}
