package popcorn.pir.seal;

import static popcorn.pir.seal.SealException.check;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import popcorn.pir.ring.Pages;

/** Microsoft SEAL, set up with the one set of BFV parameters that Popcorn uses. */
public final class SealContext {
    static final long PLAIN_MODULUS = 65537;

    /** SEAL's 128-bit default for this degree, written out because the wire format depends on it. */
    static final List<Long> PRIMES = List.of(0xffffee001L, 0xffffc4001L, 0x1ffffe0001L);

    static final long FIRST_PRIME = PRIMES.getFirst();

    private static final byte BFV = 1;

    final SealC api;
    final Pointer context;
    final Pointer evaluator;
    // A ciphertext as a query has it, as expansion leaves it, and as a reply is decrypted from.
    final WireForm queryForm;
    final WireForm selectorForm;
    final WireForm replyForm;

    private final SealVersion version;
    private final Map<Integer, WireForm> galoisForms = new ConcurrentHashMap<>();

    /**
     * Loads SEAL's C library, by its file or by a name that the system knows.
     *
     * @throws UnsatisfiedLinkError if that is not SEAL
     * @throws IllegalArgumentException if it is a release that is not supported
     */
    public static SealContext load(String library) {
        var seal = new SealContext(Native.load(library, SealC.class));
        // Every other form in which SEAL saves its objects has been checked.
        WireForm unused = seal.galoisForm(1);
        return seal;
    }

    private SealContext(SealC api) {
        this.api = api;
        version = new SealVersion(read(api::Version_Major), read(api::Version_Minor), read(api::Version_Patch));
        if (!version.supported()) {
            throw new IllegalArgumentException(
                    "SEAL %s is not supported. Use 4.1.2 or a later 4.x (docs/reference/seal.md).".formatted(version));
        }
        Pointer parameters = create(out -> api.EncParams_Create1(BFV, out));
        Pointer[] moduli = PRIMES.stream()
                .map(prime -> create(out -> api.Modulus_Create1(prime, out)))
                .toArray(Pointer[]::new);
        check(api.EncParams_SetPolyModulusDegree(parameters, Pages.DEGREE));
        check(api.EncParams_SetCoeffModulus(parameters, moduli.length, moduli));
        check(api.EncParams_SetPlainModulus2(parameters, PLAIN_MODULUS));
        Pointer created = create(out -> api.SEALContext_Create(parameters, (byte) 1, 128, out));
        Arrays.stream(moduli).forEach(api::Modulus_Destroy);
        api.EncParams_Destroy(parameters);
        if (read(out -> api.SEALContext_ParametersSet(created, out)) == 0) {
            throw new IllegalStateException("SEAL " + version + " does not accept our parameters at 128-bit security");
        }
        context = created;
        evaluator = create(out -> api.Evaluator_Create(created, out));
        try (var secrets = new Secrets(this);
                var scope = new Scope(this)) {
            byte[] sample = secrets.encrypt(1);
            queryForm = WireForm.ofCiphertext(sample, 2, true);
            Pointer ciphertext = scope.loadCiphertext(sample);
            selectorForm = WireForm.ofCiphertext(scope.saveCiphertext(ciphertext), 2, false);
            SealException.check(api.Evaluator_ModSwitchToNext1(evaluator, ciphertext, ciphertext, null));
            replyForm = WireForm.ofCiphertext(scope.saveCiphertext(ciphertext), 1, false);
        }
    }

    WireForm galoisForm(int levels) {
        return galoisForms.computeIfAbsent(levels, key -> {
            try (var secrets = new Secrets(this)) {
                return WireForm.ofGaloisKeys(secrets.galoisKeys(levels), true);
            }
        });
    }

    static Pointer create(ToIntFunction<PointerByReference> constructor) {
        var out = new PointerByReference();
        check(constructor.applyAsInt(out));
        return out.getValue();
    }

    private static int read(ToIntFunction<byte[]> getter) {
        byte[] out = new byte[1];
        check(getter.applyAsInt(out));
        return out[0];
    }

    public SealVersion version() {
        return version;
    }
}
