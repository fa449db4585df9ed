package popcorn.system.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.bouncycastle.crypto.hpke.HPKE;
import org.bouncycastle.crypto.hpke.HPKEContextWithEncapsulation;
import org.junit.jupiter.api.Test;
import popcorn.base.io.Json;
import popcorn.cli.Cli;
import popcorn.core.Generation;
import popcorn.core.ObjectId;
import popcorn.core.VolumeId;
import popcorn.core.config.ClientConfig;
import popcorn.core.config.MachineList;
import popcorn.core.config.RevocationList;
import popcorn.core.crypto.ChunkCipher;
import popcorn.core.crypto.ContentKey;
import popcorn.core.crypto.HashList;
import popcorn.core.crypto.KeyRing;
import popcorn.core.crypto.Sealing;
import popcorn.core.crypto.Sha256;
import popcorn.core.crypto.SigningKey;
import popcorn.core.layout.Layout;
import popcorn.core.manifest.DomainPlacement;
import popcorn.core.manifest.Listing;
import popcorn.core.manifest.Manifest;
import popcorn.core.manifest.PackedCollection;
import popcorn.core.manifest.SignedManifest;
import popcorn.core.manifest.Volume;
import popcorn.core.peers.Announcement;
import popcorn.core.peers.PeerAssignment;
import popcorn.core.peers.PeerList;
import popcorn.core.peers.SliceSet;
import popcorn.core.protocol.Batches;
import popcorn.core.protocol.MaskKey;
import popcorn.core.protocol.Query;
import popcorn.core.protocol.Receipt;
import popcorn.core.protocol.ShareKey;
import popcorn.core.protocol.SliceNumbers;
import popcorn.core.protocol.ViewerSecret;
import popcorn.core.schedule.Timetable;
import popcorn.pir.Retrieval;
import popcorn.pir.batch.CuckooCode;
import popcorn.pir.batch.ModuloCode;
import popcorn.pir.seal.SealPir;
import popcorn.pir.voprf.Voprf;
import popcorn.pir.xor.XorTable;
import popcorn.server.auth.Grant;
import popcorn.server.auth.Tickets;

/** Makes docs/reference/vectors.json from seeds, and holds the published file against it. 'make vectors' writes it anew. */
class VectorsTest {
    private static final Generation GENERATION = new Generation("0123456789abcdef".repeat(2));
    private static final VolumeId VOLUME = new VolumeId("fedcba9876543210".repeat(2));
    private static final Instant ISSUED = Instant.parse("2030-01-01T00:00:00Z");
    private static final int OBJECTS = 3;
    private static final int SLICES = 2;
    private static final int CHUNK_BYTES = 20;
    private static final int WANTED = 1;

    private final SigningKey signer = SigningKey.fresh(new Seeded("signing key"));
    private final List<ContentKey> keys = IntStream.range(0, OBJECTS)
            .mapToObj(object -> new ContentKey(bytes("content key " + object, ContentKey.BYTES)))
            .toList();

    /** The SHA-256 of the seed and a 4-byte counter from 0, block after block. */
    private static final class Seeded extends SecureRandom {
        private static final long serialVersionUID = 1;

        private final String seed;
        private int position;

        Seeded(String seed) {
            this.seed = seed;
        }

        @Override
        public void nextBytes(byte[] into) {
            byte[] block = {};
            for (int i = 0; i < into.length; i++, position++) {
                if (i == 0 || position % 32 == 0) {
                    MessageDigest digest = Sha256.digest();
                    digest.update(seed.getBytes(UTF_8));
                    block = digest.digest(
                            ByteBuffer.allocate(4).putInt(position / 32).array());
                }
                into[i] = block[position % 32];
            }
        }
    }

    private static byte[] bytes(String seed, int length) {
        byte[] bytes = new byte[length];
        new Seeded(seed).nextBytes(bytes);
        return bytes;
    }

    /** Keys and values in turn. Bytes become hexadecimal. */
    private static Map<String, Object> vector(Object... fields) {
        var vector = new LinkedHashMap<String, Object>();
        for (int i = 0; i < fields.length; i += 2) {
            vector.put(
                    (String) fields[i],
                    fields[i + 1] instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : fields[i + 1]);
        }
        return vector;
    }

    private static byte[] content(int object, int slice) {
        return bytes("content %d %d".formatted(object, slice), CHUNK_BYTES);
    }

    private byte[] sealed(int object, int slice) {
        byte[] sealed = new byte[CHUNK_BYTES + ChunkCipher.TAG_BYTES + Sealing.SLACK_BYTES];
        try {
            new ChunkCipher(new ObjectId(VOLUME, object), keys.get(object))
                    .seal(
                            slice,
                            CHUNK_BYTES,
                            (offset, into, length) -> System.arraycopy(content(object, slice), offset, into, 0, length))
                    .read(sealed, CHUNK_BYTES + ChunkCipher.TAG_BYTES, sealed.clone());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Arrays.copyOf(sealed, CHUNK_BYTES + ChunkCipher.TAG_BYTES);
    }

    private byte[] hashList(int object) {
        ByteBuffer list = ByteBuffer.allocate(HashList.bytesFor(SLICES));
        IntStream.range(0, SLICES).forEach(slice -> list.put(Sha256.digest().digest(sealed(object, slice))));
        return list.array();
    }

    private Map<String, Object> object(int object) {
        return vector(
                "origin",
                VOLUME,
                "index",
                object,
                "key",
                keys.get(object).reveal(),
                "key_if_public",
                ContentKey.ofPublic(new ObjectId(VOLUME, object)).reveal(),
                "chunks",
                IntStream.range(0, SLICES)
                        .mapToObj(slice -> vector("content", content(object, slice), "sealed", sealed(object, slice)))
                        .toList(),
                "hash_list",
                hashList(object),
                "hash_list_sha256",
                Sha256.hex(hashList(object)));
    }

    /** A query for one object, and each domain's replies to it. */
    private Map<String, Object> stream(int domains) {
        Layout layout = Layout.of(OBJECTS, domains, CHUNK_BYTES, SLICES);
        Layout lists = layout.ofHashLists();
        Retrieval retrieval = layout.pir().retrieve(WANTED, new Seeded("shares " + domains));
        BiFunction<Layout, IntFunction<byte[]>, List<byte[]>> replies = (table, row) -> XorTable.of(
                        table.xor(), IntStream.range(0, OBJECTS).mapToObj(row).toList())
                .answer(retrieval.queries());
        List<byte[]> first = replies.apply(layout, object -> sealed(object, 0));
        List<byte[]> ofLists = replies.apply(lists, object -> Arrays.copyOf(hashList(object), lists.sealedBytes()));
        List<byte[]> second = replies.apply(layout, object -> sealed(object, 1));
        assertThat(retrieval.decode(second)).contains(sealed(WANTED, 1));
        assertThat(retrieval.decode(ofLists, lists.sealedBytes()).orElseThrow()).startsWith(hashList(WANTED));
        return vector(
                "layout",
                layout,
                "object",
                WANTED,
                "position_millis",
                -15_000,
                "domains",
                IntStream.range(0, domains)
                        .mapToObj(domain -> vector(
                                "query",
                                new Query(
                                                -15_000,
                                                BitSet.valueOf(new long[] {0b11}),
                                                retrieval.queries().get(domain))
                                        .toWire(layout),
                                "reply_0",
                                ArrayUtils.addAll(first.get(domain), ofLists.get(domain)),
                                "reply_1",
                                second.get(domain)))
                        .toList());
    }

    private Map<String, Object> key(KeyRing ring) {
        byte[] input = KeyRing.input(GENERATION, 0, WANTED);
        var request = new Voprf.Request(input, new Seeded("blind"));
        byte[] answer = ring.evaluationKey().answer(request.blinded(), new Seeded("proof"));
        byte[] pad = request.finish(ring.evaluationKey().publicHex(), answer).orElseThrow();
        byte[] wrapped =
                Arrays.copyOfRange(ring.wrapped(0), WANTED * ContentKey.BYTES, (WANTED + 1) * ContentKey.BYTES);
        assertThat(KeyRing.unwrap(wrapped, pad).reveal())
                .isEqualTo(keys.get(WANTED).reveal());
        return vector(
                "collection",
                0,
                "object",
                WANTED,
                "input",
                input,
                "evaluation_secret",
                ring.evaluationKey().reveal(),
                "evaluation_key",
                ring.evaluationKey().publicHex(),
                "blinded",
                request.blinded(),
                "answer",
                answer,
                "output",
                pad,
                "wrapped_keys",
                ring.wrapped(0));
    }

    /** Only the sizes. SEAL draws a query itself, and a reply's lowest bits depend on how the server's kernel rounds. */
    private static Map<String, Object> homomorphic() {
        SealPir scheme = Batches.ofKeys(new ModuloCode(OBJECTS, 1));
        return vector(
                "batch_header",
                Batches.header(scheme.code()),
                "query_bytes",
                scheme.queryBytes(),
                "reply_bytes",
                scheme.replyBytes());
    }

    private Map<String, Object> manifest(KeyRing ring) {
        Layout layout = Layout.of(OBJECTS, 2, CHUNK_BYTES, SLICES);
        var volume = new Volume(
                VOLUME,
                layout,
                true,
                List.of(new Volume.Run(VOLUME, 0, OBJECTS)),
                Collections.nCopies(SLICES, "0".repeat(64)),
                "0".repeat(64));
        var collection = new PackedCollection(
                layout,
                new Timetable(1, 15, 1, List.of(new Timetable.Cycle(0, SLICES, 10, 8))),
                Stream.of("a", "b")
                        .map(name -> new DomainPlacement(name, Collections.nCopies(SLICES, List.of(name + "-1")), null))
                        .toList(),
                List.of(volume),
                IntStream.range(0, OBJECTS)
                        .mapToObj(object -> new Listing(
                                "title " + object,
                                (long) SLICES * CHUNK_BYTES,
                                object,
                                0,
                                1,
                                null,
                                null,
                                List.of(Sha256.hex(hashList(object)))))
                        .toList());
        SignedManifest signed = SignedManifest.sign(
                Manifest.ofStreams(
                        GENERATION, ISSUED, ring.evaluationKey(), signer.verifyingKey(), 1, List.of(collection)),
                signer);
        return vector(
                "json", new String(signed.json(), UTF_8), "signature", signed.signature(), "digest", signed.digest());
    }

    private Map<String, Object> blocks() {
        CuckooCode code = CuckooCode.fresh(10, 4, new Seeded("buckets"));
        byte[] shares = bytes("shares", 2);
        List<String> digests = List.of(Sha256.hex(sealed(0, 0)), Sha256.hex(sealed(1, 0)));
        byte[] statement = Receipt.statement(GENERATION, shares, digests);
        return vector(
                "file_in_first_chunks_of_objects",
                List.of(0, 1),
                "hash_list_sha256",
                Sha256.hex(HexFormat.of().parseHex(String.join("", digests))),
                "records",
                code.records(),
                "batch_header",
                Batches.header(code),
                "buckets",
                code.members(),
                "receipt",
                vector(
                        "shares",
                        shares,
                        "statement",
                        new String(statement, UTF_8),
                        "signature",
                        signer.sign(statement)));
    }

    private Map<String, Object> access() {
        byte[] revocations = Json.writeCompact(RevocationList.EMPTY
                        .with(Map.of("ann", ISSUED.getEpochSecond()))
                        .withPseudonyms(List.of("a"), signer))
                .getBytes(UTF_8);
        return vector(
                "pseudonym_at_a",
                signer.pseudonym("ann", "a"),
                "token_file",
                new Grant("ann", 3, 100).tokens(signer, List.of("a"), ISSUED, ISSUED.plusSeconds(3600)),
                "revocations",
                new String(revocations, UTF_8),
                "revocations_signature",
                RevocationList.sign(revocations, signer),
                "machines",
                MachineList.of(new ClientConfig.Endpoints(
                        "a", Map.of("a-1", URI.create("https://192.0.2.1:8443")), null, null)));
    }

    private Map<String, Object> peers() {
        String membership = HexFormat.of().formatHex(bytes("membership", 32));
        String ticket = Tickets.issue(membership, bytes("pseudonym", 16), ISSUED);
        var holding = new Announcement.Holding(GENERATION, List.of(new SliceSet(BitSet.valueOf(new long[] {0b10}))));
        return vector(
                "announcement",
                new Announcement(1, membership, "PEM", 8443, 1000, List.of(holding)),
                "assignment",
                new PeerAssignment(
                        1,
                        membership,
                        ISSUED.getEpochSecond(),
                        signer.verifyingKey().base64(),
                        holding,
                        List.of(GENERATION),
                        "192.0.2.7",
                        PeerAssignment.Standing.LISTED),
                "list",
                new PeerList(
                        1,
                        List.of(new PeerList.Peer(
                                "192.0.2.7",
                                8443,
                                "PEM",
                                ticket,
                                holding.slices().getFirst()))));
    }

    @Test
    void thePublishedVectorsAreWhatTheSeedsGive() throws Exception {
        KeyRing ring = KeyRing.wrap(GENERATION, List.of(keys), new Seeded("evaluation key"));
        ViewerSecret secret = ViewerSecret.fresh(new Seeded("secret"));
        MaskKey mask = MaskKey.fresh(new Seeded("mask"));
        String made = Json.write(vector(
                "format_version",
                1,
                "protocol",
                2,
                "generation",
                GENERATION,
                "signing_seed",
                bytes("signing key", 32),
                "signing_key",
                signer.verifyingKey().base64(),
                "objects",
                IntStream.range(0, OBJECTS).mapToObj(this::object).toList(),
                "manifest",
                manifest(ring),
                "streams",
                List.of(stream(2), stream(3)),
                "collecting",
                vector(
                        "wants_5_has_3_and_4",
                        SliceNumbers.toWire(IntStream.of(5, 3, 4)),
                        "heartbeat_has_5",
                        SliceNumbers.toWire(IntStream.of(5)),
                        "ready_6_and_9_of_12",
                        Query.bitmap(Layout.of(1, 2, 1, 12), BitSet.valueOf(new long[] {1 << 6 | 1 << 9}))),
                "relay",
                vector(
                        "secret",
                        secret.toHeader(),
                        "capability",
                        secret.fingerprint(),
                        "mask",
                        mask.toHeader(),
                        "slice",
                        1,
                        "reply",
                        sealed(0, 1),
                        "masked",
                        mask.stream(GENERATION, 1).apply(ByteBuffer.wrap(sealed(0, 1)))),
                "key",
                key(ring),
                "key_tables",
                keyTables(),
                "encrypted_query",
                encryptedQuery(secret, mask),
                "homomorphic",
                homomorphic(),
                "blocks",
                blocks(),
                "access",
                access(),
                "peers",
                peers()));
        Path published = Cli.ROOT.resolve("docs/reference/vectors.json");
        if (Boolean.getBoolean("popcorn.vectors.renew")) {
            Files.writeString(published, made);
        }

        assertThat(published).as("if the change is meant, run 'make vectors'").hasContent(made);
    }

    private static Object encryptedQuery(ViewerSecret secret, MaskKey mask) throws Exception {
        var key = new ShareKey(bytes("share key", 32));
        byte[] plain = HexFormat.of().parseHex(mask.toHeader() + "ffffc5680302");
        var suite = new HPKE(HPKE.mode_base, HPKE.kem_P256_SHA256, HPKE.kdf_HKDF_SHA256, HPKE.aead_AES_GCM128);
        HPKEContextWithEncapsulation sender = suite.setupBaseS(
                suite.deserializePublicKey(Base64.getDecoder().decode(key.publicKey())),
                "popcorn query 1".getBytes(UTF_8),
                suite.deriveKeyPair(bytes("ephemeral key", 32)));
        byte[] body = ArrayUtils.addAll(
                sender.getEncapsulation(), sender.seal(secret.toHeader().getBytes(UTF_8), plain));
        assertThat(key.decrypt(body, secret).orElseThrow()).isEqualTo(plain);
        assertThat(key.decrypt(body, ViewerSecret.fresh(new Seeded("another")))).isEmpty();
        assertThat(IntStream.range(0, body.length))
                .noneMatch(length ->
                        key.decrypt(Arrays.copyOf(body, length), secret).isPresent());
        var vector = new LinkedHashMap<String, String>();
        vector.put("share_seed", HexFormat.of().formatHex(bytes("share key", 32)));
        vector.put("share_key", key.publicKey());
        vector.put("secret", secret.toHeader());
        vector.put("plain", HexFormat.of().formatHex(plain));
        vector.put("body", HexFormat.of().formatHex(body));
        return vector;
    }

    /** The sizes that the rule for a table's shape gives. */
    private static List<Object> keyTables() {
        return IntStream.of(1, 256, 257, 2_000, 8_192, 40_000, 100_000, Layout.MAX_OBJECTS)
                .<Object>mapToObj(records -> {
                    SealPir table = Batches.ofKeys(new ModuloCode(records, 1));
                    return new TreeMap<>(Map.of(
                            "records", records, "query_bytes", table.queryBytes(), "reply_bytes", table.replyBytes()));
                })
                .toList();
    }
}
