package popcorn.pir.seal;

import static popcorn.pir.seal.SealException.check;

import com.sun.jna.Pointer;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.stream.IntStream;
import popcorn.pir.PirQuery;
import popcorn.pir.ring.Pages;

/** A fresh BFV secret key, and what can be made and read with it. Not safe for concurrent use. */
final class Secrets implements AutoCloseable {
    private static final byte SEEDED = 1;

    private final SealContext seal;
    private final Scope scope;
    private final Pointer generator;
    private final Pointer encryptor;
    private final Pointer decryptor;

    Secrets(SealContext seal) {
        this.seal = seal;
        scope = new Scope(seal);
        SealC api = seal.api;
        Pointer keys = scope.own(out -> api.KeyGenerator_Create1(seal.context, out), api::KeyGenerator_Destroy);
        Pointer secret = scope.own(out -> api.KeyGenerator_SecretKey(keys, out), api::SecretKey_Destroy);
        generator = keys;
        encryptor = scope.own(out -> api.Encryptor_Create(seal.context, null, secret, out), api::Encryptor_Destroy);
        decryptor = scope.own(out -> api.Decryptor_Create(seal.context, secret, out), api::Decryptor_Destroy);
    }

    /** A query whose selectors are 1 where the bits are set, and 0 elsewhere. */
    PirQuery query(QueryShape shape, BitSet ones) {
        // Expansion doubles a selector at each level, so it starts as the inverse of that.
        long one = BigInteger.TWO
                .modPow(BigInteger.valueOf(-shape.levels()), BigInteger.valueOf(SealContext.PLAIN_MODULUS))
                .longValue();
        ByteBuffer wire = ByteBuffer.allocate(Math.toIntExact(shape.bytes()));
        for (int i = 0; i < shape.ciphertexts(); i++) {
            long[] plaintext = new long[Pages.DEGREE];
            ones.get(i << shape.levels(), (i + 1) << shape.levels()).stream()
                    .forEach(selector -> plaintext[shape.powerOf(selector)] = one);
            seal.queryForm.toWire(encrypt(plaintext), wire);
        }
        seal.galoisForm(shape.levels()).toWire(galoisKeys(shape.levels()), wire);
        return new PirQuery(wire.array());
    }

    /** Seeded, in SEAL's saved form. */
    byte[] encrypt(long... coefficients) {
        try (Scope work = scope.nested()) {
            Pointer ciphertext = work.ciphertext();
            check(seal.api.Encryptor_EncryptSymmetric(
                    encryptor, work.plaintext(coefficients), SEEDED, ciphertext, null));
            return work.saveCiphertext(ciphertext);
        }
    }

    /** Seeded keys for so many levels of expansion, in SEAL's saved form. */
    byte[] galoisKeys(int levels) {
        int[] elements =
                IntStream.range(0, levels).map(QueryShape::galoisElement).toArray();
        try (Scope work = scope.nested()) {
            return work.saveGaloisKeys(work.own(
                    out -> seal.api.KeyGenerator_CreateGaloisKeysFromElts(generator, levels, elements, SEEDED, out),
                    seal.api::KSwitchKeys_Destroy));
        }
    }

    long[] decrypt(ReplyPage page) {
        return decrypt(seal.replyForm.toSeal(page));
    }

    /** Takes only what a {@link WireForm} made. */
    long[] decrypt(byte[] saved) {
        try (Scope work = scope.nested()) {
            Pointer plaintext = work.plaintext();
            check(seal.api.Decryptor_Decrypt(decryptor, work.loadCiphertext(saved), plaintext));
            return work.coefficientsOf(plaintext);
        }
    }

    @Override
    public void close() {
        scope.close();
    }
}
