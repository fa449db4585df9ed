package popcorn.client;

import java.net.http.HttpRequest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import popcorn.core.library.ContentKey;
import popcorn.core.library.KeyRing;
import popcorn.core.library.Manifest;
import popcorn.core.library.Voprf;
import popcorn.core.wire.Routes;
import popcorn.cpir.KeyFetch;
import popcorn.cpir.KeyScheme;

/** The private retrieval of one object's wrapped key, and the blind evaluation that unwraps it. */
final class KeyRequest {
    private KeyRequest() {}

    /** A retry repeats the same bytes, so it is not counted again. */
    static ContentKey fetch(Service service, Directory directory, int object)
            throws PopcornException, InterruptedException {
        Manifest manifest = directory.manifest;
        String evaluationKey = manifest.evaluationKey();
        if (evaluationKey == null) {
            return ContentKey.ofPublic(manifest.content(), object);
        }
        var random = new SecureRandom();
        KeyScheme scheme = service.scheme(manifest);
        Remote server = service.keyServer(manifest.keyservers());
        var evaluation = new Voprf.Request(KeyRing.input(manifest.generation(), object), random);
        try (var fetch = new KeyFetch(scheme, object)) {
            byte[] reply = server.insist(
                    () -> service.authorised(server.request(directory.path(Routes.KEY)), Routes.KEY_AUDIENCE)
                            .header(Routes.BLINDED_HEADER, HexFormat.of().formatHex(evaluation.blinded()))
                            .POST(HttpRequest.BodyPublishers.ofByteArray(fetch.query())),
                    Voprf.ANSWER_BYTES + scheme.replyBytes(),
                    Remote.PATIENCE);
            int cut = Math.min(reply.length, Voprf.ANSWER_BYTES);
            Optional<byte[]> pad = evaluation.finish(evaluationKey, Arrays.copyOf(reply, cut));
            // Whether a reply decodes can depend on the title, so a bad one goes the way of any wrong key.
            return fetch.decode(Arrays.copyOfRange(reply, cut, reply.length))
                    .flatMap(record -> pad.map(bytes -> KeyRing.unwrap(record, bytes)))
                    .orElseGet(() -> ContentKey.fresh(random));
        }
    }
}
