package popcorn.client.internal.decode;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import popcorn.client.internal.ClientFailure;
import popcorn.client.internal.wall.Arrival;
import popcorn.core.Generation;
import popcorn.core.crypto.Sha256;
import popcorn.core.crypto.VerifyingKey;
import popcorn.core.protocol.Receipt;

/** What the mirrors of one download have signed. One thread adds, and any may ask. */
final class Receipts {
    private final Generation generation;
    private final List<Receipt> receipts = new CopyOnWriteArrayList<>();

    Receipts(Generation generation) {
        this.generation = generation;
    }

    /** Keeps the receipt for an answer of so many replies, or throws if the mirror did not sign it. */
    void add(Arrival.MirrorAnswer mirror, VerifyingKey key, int replies, int replyBytes) throws IOException {
        var digests = new ArrayList<String>();
        for (int i = 0; i < replies; i++) {
            digests.add(Sha256.hex(mirror.answer().read((long) i * replyBytes, replyBytes)));
        }
        Base64.Encoder base64 = Base64.getEncoder();
        var receipt = new Receipt(
                mirror.domain(),
                mirror.machine(),
                base64.encodeToString(mirror.shares()),
                digests,
                base64.encodeToString(mirror.answer().read((long) replies * replyBytes, VerifyingKey.SIGNATURE_BYTES)));
        if (!receipt.signedBy(key, generation)) {
            throw new ClientFailure(
                    ClientFailure.Kind.VERIFICATION,
                    "machine %s of domain %s did not sign what it sent.".formatted(mirror.machine(), mirror.domain()));
        }
        receipts.add(receipt);
    }

    Receipt.Report report() {
        return new Receipt.Report(Receipt.Report.FORMAT_VERSION, generation, receipts);
    }
}
